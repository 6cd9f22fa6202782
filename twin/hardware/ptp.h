/* A host's PTP clock: an oscillator, a servo that steers it once a second, and the delays that its
 * messages meet in the fabric's queues. */
#pragma once

#include "twin/hardware/state.h"

typedef struct {
    uint64_t key;    /* the host's own stream */
    double stamp_ns; /* how far its time stamps stray, beyond those of hardware */
    unsigned hops;   /* switches between it and a grandmaster */
    double gbps;     /* of the links on that way */
    double load;     /* the share of the time that those have data queued */
    unsigned seconds;
    bool satellites_lost;  /* from the start */
    bool grandmaster_dies; /* half way through */
} PtpTest;

/* What ptp4l's log of the test would show, from the servo's first lock on. */
typedef struct {
    unsigned samples;
    double worst_ns; /* without satellites, from the true time; otherwise as the host measured it */
    double longest_gap_s;
    unsigned master_changes;
} PtpLog;

PtpLog ptp_run(const TwinPtp *site, const PtpTest *test);
