#include "inspector/report/plan/plan.h"

#include "inspector/report/inspection/json_parts.h"
#include "models/base/words.h"
#include "replay/io/json.h"

static json_t *estimate_json(Estimate estimate)
{
    return json_pack("{so so so}", "GBps", json_figure(estimate.GBps), "p10_GBps",
                     json_figure(estimate.low), "p90_GBps", json_figure(estimate.high));
}

static json_t *step_json(const Step *step, const Milestone *milestone)
{
    json_t *closes = json_array();
    FOR_EACH (const FindingItem, closed, step->closes)
        json_array_append_new(closes,
                              json_pack("{ss ss so}", "finding", finding_label(closed->finding),
                                        "rule", closed->finding->rule->check->id, "subject",
                                        json_text(closed->item->subject)));
    return json_pack(
        "{ss so so so so so so so so so so so}", "act", step->act, "action",
        json_text(step->action), "place", json_text(step->place.label), "serial",
        json_text(step->serial), "from", json_text(step->from), "to", json_text(step->to), "verify",
        json_text(step->verify), "hours", json_figure(step->hours), "parts",
        json_figure(step->parts), "closes", closes, "score_after",
        milestone->known ? json_integer(milestone->score.total) : json_null(), "busbw_after_GBps",
        json_figure(milestone->known ? milestone->busbw_GBps : NAN));
}

static json_t *attribution_json(const Attribution *shares)
{
    json_t *blames = json_array();
    FOR_EACH (const Blame, blame, shares->blames)
        json_array_append_new(blames,
                              json_pack("{ss ss so}", "finding", finding_label(blame->finding),
                                        "rule", blame->finding->rule->check->id, "lost_GBps",
                                        json_figure(blame->lost_GBps)));
    return json_pack("{so so sb so}", "now_GBps", json_figure(shares->now_GBps), "mended_GBps",
                     json_figure(shares->repaired_GBps), "sampled", shares->sampled, "findings",
                     blames);
}

static json_t *drain_json(const RepairPlan *plan)
{
    const Drain *drain = &plan->drain;
    return !drain->hosts
               ? json_null()
               : json_pack("{so si si so so}", "exclude", json_text(drain->hosts), "hosts",
                           drain->host_count, "gpus_left",
                           drain->rest->len * plan->planner->job_model.gpus_per_node, "design_GBps",
                           json_figure(drain->design_GBps), "busbw", estimate_json(plan->drained));
}

static json_t *bandwidth_json(const RepairPlan *plan)
{
    unsigned gpus_per_node = plan->planner->job_model.gpus_per_node;
    json_t *jobs = json_array();
    FOR_EACH (const Recovery, row, plan->recoveries)
        json_array_append_new(
            jobs, json_pack("{si so so so so}", "gpus", row->nodes * gpus_per_node, "design_GBps",
                            json_figure(row->design_GBps), "before", estimate_json(row->before),
                            "after", estimate_json(row->after), "gain", estimate_json(row->gain)));
    return json_pack("{ss ss ss si so s{si si} so so}", "collective",
                     COLLECTIVE_NAMES[plan->planner->collective], "origin", "model",
                     "design_origin", planner_design_origin(plan->planner), "gpus",
                     plan->job.nodes * gpus_per_node, "jobs", jobs, "largest_job_gpus", "before",
                     plan->largest_job_before, "after", plan->largest_job_after, "attribution",
                     attribution_json(&plan->attribution), "drain", drain_json(plan));
}

static json_t *target_json(const RepairPlan *plan)
{
    return json_pack("{so so so sb so}", "share", json_figure(plan->goal.share), "budget_hours",
                     json_figure(plan->goal.budget_hours), "met",
                     isnan(plan->goal.share) ? json_null()
                                             : json_boolean(repair_plan_meets_target(plan)),
                     "proven_cheapest", plan->reached.optimality == OPTIMALITY_CHEAPEST,
                     "reachable_GBps", json_figure(plan->reached.reachable_GBps));
}

static json_t *shortfall_json(const Shortfall *shortfall)
{
    const MeasuredRun *run = shortfall->run;
    return json_pack("{so ss si sI so so so so so so so so}", "path",
                     json_text(run->measurement->path), "collective",
                     COLLECTIVE_NAMES[run->measurement->collective], "gpus",
                     run->measurement->ranks, "bytes", (json_int_t)run->bytes, "measured_GBps",
                     json_figure(run->busbw_GBps), "faulty_GBps", json_figure(run->modelled_GBps),
                     "healthy_GBps", json_figure(shortfall->healthy_GBps), "explained_GBps",
                     json_figure(shortfall->explained_GBps), "unexplained_GBps",
                     json_figure(shortfall->unexplained_GBps), "promised_GBps",
                     json_figure(shortfall->promised_GBps), "cautions",
                     json_texts(shortfall->cautions), "premise", json_text(run->premise));
}

static json_t *cost_json(const RepairPlan *plan)
{
    const Effort *effort = &plan->effort;
    return json_pack("{so so so so so so so so}", "hours", json_figure(effort->hours.least),
                     "parts", json_figure(effort->parts.least), "currency",
                     json_text(plan->costs->currency), "expected_hours",
                     json_figure(effort->hours.mean), "p90_hours", json_figure(effort->hours.p90),
                     "expected_parts", json_figure(effort->parts.mean), "p90_parts",
                     json_figure(effort->parts.p90), "one_visit_chance",
                     json_figure(effort->one_visit));
}

static json_t *caveats_json(const GArray *caveats)
{
    json_t *list = json_array();
    FOR_EACH (const Caveat, caveat, caveats)
        json_array_append_new(list,
                              json_pack("{ss ss? so so so}", "kind", CAVEAT_NAMES[caveat->kind],
                                        "rule", caveat->check ? caveat->check->id : NULL, "places",
                                        json_texts(caveat->places), "points",
                                        caveat->points ? json_integer(caveat->points) : json_null(),
                                        "text", json_text(caveat->words)));
    return list;
}

json_t *plan_json(const RepairPlan *plan, const char *title)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < plan->steps->len; i++)
        json_array_append_new(steps, step_json(step_at(plan->steps, i), &plan->milestones[i]));
    json_t *measured = json_array();
    FOR_EACH (Shortfall, shortfall, plan->shortfalls)
        json_array_append_new(measured, shortfall_json(shortfall));
    const Rules *rules = plan->planner->inspection->survey->rules;
    return json_pack("{si so so so so so so so so so so so so}", "schema", JSON_SCHEMA, "name",
                     json_text(title), "rules", rules_json(rules->name, rules->sha256), "before",
                     report_json(plan->planner->inspection, title), "after",
                     report_json(plan->after.inspection, title), "steps", steps, "may_remain",
                     caveats_json(plan->caveats), "cost", cost_json(plan), "target",
                     plan->pursued ? target_json(plan) : json_null(), "bandwidth",
                     plan->planner->modelled ? bandwidth_json(plan) : json_null(), "measured",
                     measured, "premise", json_text(planner_premise(plan->planner)), "notes",
                     json_texts(plan->planner->notes));
}
