#include "inspector/repair/repair_plan.h"

/* Each milestone takes an inspection. */
enum { MOST_SINGLE_MILESTONES = 40 };

static const Finding *first_finding(const Step *step)
{
    return g_array_index(step->closes, FindingItem, 0).finding;
}

static void mark_milestones(RepairPlan *plan, unsigned first_pursued)
{
    const GPtrArray *steps = plan->steps;
    g_autoptr(GPtrArray) so_far = g_ptr_array_new();
    plan->milestones = g_new0(Milestone, steps->len + 1);
    for (unsigned i = 0; i < steps->len; i++) {
        const Step *step = step_at(steps, i);
        g_ptr_array_add(so_far, (gpointer)step);
        if (i + 1 < steps->len && first_finding(step) == first_finding(step_at(steps, i + 1)) &&
            (i + 1 < first_pursued || i >= first_pursued + MOST_SINGLE_MILESTONES))
            continue;
        g_auto(ProjectedInspection) midway = i + 1 < steps->len
                                                 ? projected_inspection_open(plan->planner, so_far)
                                                 : (ProjectedInspection){0};
        plan->milestones[i] =
            (Milestone){true, (midway.inspection ? midway : plan->after).inspection->score,
                        plan->planner->modelled ? planner_GBps(plan->planner, so_far) : NAN};
    }
}

static void model_bandwidth(RepairPlan *plan)
{
    const Planner *planner = plan->planner;
    g_auto(RepairedFabric) before = repaired_open(planner, NULL, ROUTES_AS_FOUND);
    g_auto(RepairedFabric) after = repaired_open(planner, plan->steps, ROUTES_AS_FOUND);
    plan->recoveries = ranges_recoveries(planner, plan->steps);
    FOR_EACH (const Recovery, recovery, plan->recoveries)
        if (recovery->nodes == planner->nodes)
            plan->job = *recovery;
    plan->largest_job_before = repaired_largest_job(&before);
    plan->largest_job_after = repaired_largest_job(&after);
    plan->attribution = attribution_make(planner);
    plan->drain =
        target_drain(&before, isnan(plan->goal.share) ? FULL_SERVICE_SHARE : plan->goal.share);
    if (plan->drain.hosts)
        plan->drained = ranges_on_hosts(planner, plan->drain.rest);
}

void repair_plan_make(RepairPlan *plan, const Planner *planner, const Costs *costs,
                      GPtrArray *steps, Goal goal)
{
    *plan = (RepairPlan){planner, costs, steps, .goal = goal,
                         .pursued =
                             planner->modelled && !(isnan(goal.share) && isnan(goal.budget_hours))};
    unsigned given = steps->len;
    if (plan->pursued)
        plan->reached = target_pursue(planner, goal, steps);
    plan->effort = effort_of(steps);
    plan->after = projected_inspection_open(planner, steps);
    plan->caveats = caveats_of(planner->inspection, plan->after.inspection);
    plan->shortfalls = shortfalls_split(planner->inspection, plan->after.inspection->survey);
    mark_milestones(plan, given);
    if (planner->modelled)
        model_bandwidth(plan);
}

void repair_plan_clear(RepairPlan *plan)
{
    g_clear_pointer(&plan->steps, g_ptr_array_unref);
    g_clear_pointer(&plan->caveats, g_array_unref);
    g_clear_pointer(&plan->shortfalls, g_array_unref);
    g_clear_pointer(&plan->recoveries, g_array_unref);
    g_clear_pointer(&plan->attribution.blames, g_array_unref);
    g_clear_pointer(&plan->drain.rest, g_array_unref);
    g_free(plan->milestones);
    projected_inspection_clear(&plan->after);
}
