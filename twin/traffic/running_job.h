/* One job as it runs, for the files of this folder: its state, and the account of its time. */
#pragma once

#include "models/nccl/timeline.h"
#include "twin/traffic/job_order.h"
#include "twin/twin.h"

typedef enum {
    JOB_QUEUED,  /* until `starts_s`, and then until it can start */
    JOB_STARTED, /* it runs, but for the stalls that drops cause */
    JOB_BLOCKED, /* it has no path, and has been retrying since `blocked_s` */
    JOB_OVER,
} JobState;

typedef struct {
    PortId port;
    TwinFlow flow;
} PortUse;

typedef struct {
    JobOrder order;
    TwinJobClock *clock;
    JobState state;
    int64_t starts_s;
    int64_t renews_s; /* when it is to be planned afresh, or NEVER */
    Job plan;
    unsigned partition;
    Prediction chosen;
    GArray *uses; /* of PortUse: the flows as last laid, which a blocked job keeps */

    double time_s; /* an operation, now */
    double busbw_GBps;
    const char *limit;

    unsigned waits;   /* for links that are in a drop */
    double resumes_s; /* at the last retry of those that have ended */
    double blocked_s;
    PortId awaited; /* the link that stops it; if NO_ID, `why` says what does */
    const char *why;

    double accounted_s;
    JobTimeline timeline;
    GArray *phases;
} RunningJob;

struct TwinJobs {
    GArray *all;      /* of RunningJob */
    Snapshot *fabric; /* the twin as jobs see it */
    uint64_t solved;  /* the situation that the flows were last laid for */
};

/* Brings the job's clock, timeline and phases up to `now_s`. Call it before its state changes. */
void running_job_account(const Twin *twin, RunningJob *job, double now_s);

/* Sets the clock going at the first time that the job's state and waits allow. */
void running_job_set_clock(RunningJob *job, double now_s);

/* The job has been retrying since `since_s`, and the way is open now. It goes on at its next retry.
 */
void running_job_retry(RunningJob *job, double since_s, double now_s);

/* Counts a drop. With `waits` the job stalls until the link is back, and otherwise for one retry.
 */
void running_job_feel(const Twin *twin, RunningJob *job, PortId port, bool waits);

/* Its record up to now. */
JobTimeline running_job_timeline(const Twin *twin, RunningJob *job);
