/* Asks the NCCL model what a large collective would get once some steps are taken. */
#pragma once

#include "inspector/repair/steps/step.h"
#include "inspector/repair/steps/steps.h"

#define FULL_SERVICE_SHARE 0.95

typedef struct {
    const Inspection *inspection; /* borrowed; it has its benchmarks */
    GPtrArray *steps;             /* all that the findings call for */
    GPtrArray *notes;
    bool modelled; /* if not, nothing below means anything */
    JobModel job_model;
    DesignModel design;
    unsigned nodes;        /* of the job that targets and attribution are about */
    Collective collective; /* all-reduce; but across racks, where that hides faults, alltoall */
} Planner;

/* `gpus` is that job's size, or 0 for the largest benchmark's. Release the planner with
 * planner_clear. */
void planner_open(Planner *planner, const Inspection *inspection, const Costs *costs,
                  unsigned gpus);
void planner_clear(Planner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

/* What a job on so many nodes should get, and on whose word: "claim" or "model". */
double planner_design_GBps(const Planner *planner, unsigned nodes);
const char *planner_design_origin(const Planner *planner);
/* Whether the papers have a claim of bandwidth, or a design of the whole fabric. */
bool planner_has_design(const Planner *planner);

/* The fabric after some steps. */
typedef struct {
    const Planner *planner;
    Snapshot *snapshot;
    Layout *layout;
    JobFabric fabric;
    bool drops_half_rate; /* as in Settings */
} RepairedFabric;

/* `steps` may be NULL; `routes` is as for job_fabric_open. Release the result with repaired_clear.
 */
RepairedFabric repaired_open(const Planner *planner, const GPtrArray *steps, int routes);
void repaired_clear(RepairedFabric *repaired);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RepairedFabric, repaired_clear)

typedef struct {
    double busbw_GBps;   /* sustained through link drops; 0 if the job cannot run */
    double ceiling_GBps; /* what its busiest link allows, whatever the model's error */
} Yield;

/* A job on the first `nodes` of `hosts`, or on all of them if there are fewer. */
Yield repaired_yield(const RepairedFabric *repaired, const GArray *hosts, unsigned nodes);

/* What each available host can send, times the share of the time that its links are up. For g_free.
 */
double *repaired_host_strengths(const RepairedFabric *repaired);

/* The most GPUs that a scheduler can place so that they get FULL_SERVICE_SHARE of design, taking
 * the best hosts first; 0 if none do. */
unsigned repaired_largest_job(const RepairedFabric *repaired);

/* The planner's own job, in topology order. */
double planner_GBps(const Planner *planner, const GPtrArray *steps);

static inline const Step *step_at(const GPtrArray *steps, unsigned index)
{
    return steps->pdata[index];
}

bool step_closes(const Step *step, const Finding *finding);
/* A new set of the steps, which it borrows. */
GHashTable *steps_as_set(const GPtrArray *steps);
