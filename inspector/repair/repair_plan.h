/* The whole answer to "if we fix these, what do we get back?" */
#pragma once

#include "inspector/repair/attribution.h"
#include "inspector/repair/caveats.h"
#include "inspector/repair/effort.h"
#include "inspector/repair/projection.h"
#include "inspector/repair/ranges.h"
#include "inspector/repair/shortfall.h"
#include "inspector/repair/target.h"

/* Where things stand after a step. */
typedef struct {
    bool known; /* in a long run of steps for one finding, only the last is worked out */
    Score score;
    double busbw_GBps; /* NaN if bandwidth is not modelled */
} Milestone;

typedef struct {
    const Planner *planner; /* borrowed, like the costs */
    const Costs *costs;
    GPtrArray *steps;
    Milestone *milestones; /* one for each step */
    Effort effort;
    ProjectedInspection after;
    GArray *caveats;    /* of Caveat */
    GArray *shortfalls; /* of Shortfall */

    /* The rest is empty unless bandwidth is modelled. */
    Goal goal;
    bool pursued; /* there is a target or a budget */
    TargetResult reached;
    GArray *recoveries; /* of Recovery */
    Recovery job;       /* the planner's own, among those */
    unsigned largest_job_before, largest_job_after;
    Attribution attribution;
    Drain drain;
    Estimate drained;
} RepairPlan;

/* Takes over the array `steps`, and adds what the goal needs. Release the plan with
 * repair_plan_clear. */
void repair_plan_make(RepairPlan *plan, const Planner *planner, const Costs *costs,
                      GPtrArray *steps, Goal goal);
void repair_plan_clear(RepairPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RepairPlan, repair_plan_clear)

/* False if there is no target, too. */
static inline bool repair_plan_meets_target(const RepairPlan *plan)
{
    return plan->job.after.GBps >= plan->goal.share * plan->job.design_GBps;
}
