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

static inline Moment tested_now(const TwinUnderTest *tested)
{
    return tested->twin->state->start + tested->twin->state->now_s;
}

/* The twin's own, for a port of the bench. NULL if its identity is in doubt. */
TwinPort *tested_port(const TwinUnderTest *tested, PortId port);
TwinHost tested_host(const TwinUnderTest *tested, PortId port);

/* Noise between 0 and 1, for a port or another number. */
double tested_draw(const TwinUnderTest *tested, const char *purpose, uint64_t key);

/* Each adds what its tools would have measured now, and what that does to the counters. */
void tested_run_pairs(const TwinUnderTest *tested);
void tested_run_incasts(const TwinUnderTest *tested);
void tested_read_gpus(const TwinUnderTest *tested);
void tested_read_clocks(const TwinUnderTest *tested, double holdover_s);
bool tested_run_collectives(const TwinUnderTest *tested, double loop_s, GError **error);
