/* Jobs in time: each repeats one operation while links fail and slow down. NCCL plans once, at the
 * start, so a job keeps its channels and its algorithm whatever happens to them. */
#pragma once

#include "models/nccl/job_fabric.h"
#include "models/nccl/supply.h"

/* An adapter retries every 4.096 us times 2 to the NCCL_IB_TIMEOUT (20). */
#define RETRY_S (4.096e-6 * (1 << 20))

enum { MOST_LOOPS = 8, MOST_INCIDENTS = 64 };

typedef struct {
    PortId port;
    double at_s;
    double down_s; /* how long the link is out; 0 if it goes on at half its width instead */
} Incident;

typedef enum { PHASE_RUNNING, PHASE_STALLED, PHASE_ENDED } PhaseKind;

/* A stretch of time in which nothing changes for a job. */
typedef struct {
    PhaseKind kind;
    double from_s;
    double to_s;
    double busbw_GBps;
    const char *limit; /* what holds it back or stopped it; interned */
} Phase;

typedef struct {
    const Job *job;
    Predictor predictor; /* as at the start */
    double bytes;

    Prediction chosen; /* this and the rest are results */
    GArray *phases;
    double operations;
} Loop;

typedef struct {
    const JobFabric *fabric;
    double duration_s;
    Loop loops[MOST_LOOPS];
    unsigned loop_count;
    Incident incidents[MOST_INCIDENTS];
    unsigned incident_count;

    double *sent_bytes; /* by PortId */
    double *waited_s;   /* by PortId: with data to send and no credit for it */
} TimedRun;

/* Every job must have two or more nodes. False, with `error` set, if a simulation fails. Either
 * way, free the results with timed_run_clear. */
bool timed_run_run(TimedRun *run, GError **error);
void timed_run_clear(TimedRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedRun, timed_run_clear)

/* Whether NCCL gave up on the job. */
static inline bool loop_has_ended(const Loop *loop)
{
    return g_array_index(loop->phases, Phase, loop->phases->len - 1).kind == PHASE_ENDED;
}

/* How much slower the job's last running phase is than its first: 0.5 for half. */
double loop_drift(const Loop *loop);
