/* Jobs on the twin's clock. Each repeats one collective. NCCL plans once, when a job starts, so the
 * job keeps its adapters and its algorithm until it dies or is started afresh. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/timeline.h"
#include "twin/twin.h"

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

/* Copies the order, and returns the job's index. */
unsigned jobs_submit(Twin *twin, const JobOrder *order);

/* Ends every job now. */
void jobs_end_all(Twin *twin);

/* The job's record up to now. The phases are borrowed, until the twin advances. */
JobTimeline jobs_timeline(const Twin *twin, unsigned index);

/* Starts, ends and re-plans jobs, lays their flows on the fabric as it is, and shares the links.
 * For TIMER_JOBS. False, with `error` set, if the simulation fails. */
bool jobs_solve(Twin *twin, GError **error);

/* A link has begun a drop; or is Active again after it. Each costs next to nothing. */
void jobs_feel_drop(Twin *twin, PortId port);
void jobs_feel_return(Twin *twin, PortId port);

void jobs_free(TwinJobs *jobs);
