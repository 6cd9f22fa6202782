/* A twin that is being commissioned, and the tests that its hosts run. */
#pragma once

#include "inspector/bandwidth/job_model.h"
#include "twin/twin.h"

/* What the tests on a twin share. */
typedef struct {
    Twin *twin;
    Evidence *evidence;
    JobModel job_model; /* on the fabric as it was after the soak */
    Match *match;       /* from that to the twin */
} TwinUnderTest;

static inline Moment under_test_now(const TwinUnderTest *under_test)
{
    return under_test->twin->state->start + under_test->twin->state->now_s;
}

/* The twin's port for a port of the job fabric, borrowed. NULL if its identity is in doubt. */
TwinPort *under_test_port(const TwinUnderTest *under_test, PortId port);
TwinHost under_test_host(const TwinUnderTest *under_test, PortId port);

/* Noise between 0 and 1, for a port or another number. */
double under_test_noise(const TwinUnderTest *under_test, const char *purpose, uint64_t key);

/* Each adds what its tools would have measured now, and what that does to the counters. */
void perftest_run_pairs(const TwinUnderTest *under_test);
void perftest_run_incasts(const TwinUnderTest *under_test, ProbePart beside); /* victim or QoS */
void hosts_read_clocks(const TwinUnderTest *under_test, double holdover_s);

/* Likewise, and moves the clock on by the loop. False, with `error` set, if that fails. */
bool collectives_run(const TwinUnderTest *under_test, int64_t loop_s, GError **error);
