/* What a job is asked to do. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/platform.h"
#include "models/nccl/terms.h"

/* There is room for so many jobs on every port. */
enum { MOST_SHARING_JOBS = 16 };

typedef struct {
    const char *name; /* interned */
    Platform platform;
    Collective collective;
    Settings settings;
    double bytes;
    double share; /* of its time that it communicates, and does not compute */
    int64_t at_s;
    int64_t until_s; /* or NEVER */

    /* A scheduler's job: it is planned on the hosts as they are, and started again if it dies. */
    GArray *hosts; /* of uint32_t, in the twin's layout; NULL for all that can take part */
    unsigned gpus_per_node;
    unsigned partition; /* 0 for the one that most adapters share */

    /* Or else a benchmark, on these ports of the twin. It runs once, and keeps its phases. */
    const Job *benchmark;
} JobOrder;
