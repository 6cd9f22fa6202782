#include "inspector/repair/planner.h"

#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/layout/infer.h"

static void note_rack_defects(const Survey *survey, GPtrArray *notes)
{
    g_auto(Racks) racks = survey_racks(survey);
    unsigned count = 0;
    FOR_EACH (const RackDefect, defect, racks.defects)
        count += !defect->of_fabric;
    if (count > 0)
        sentences_add(notes,
                      "No step mends the %s inside racks, so the figures after repair still have "
                      "that. `ibtwin accept` lists what to do.",
                      words_count(count, "NVLink defect"));
}

void planner_open(Planner *planner, const Inspection *inspection, const Costs *costs, unsigned gpus)
{
    unsigned sizes = inspection_benchmark_count(inspection);
    *planner = (Planner){inspection, .notes = g_ptr_array_new(), .modelled = sizes > 0};
    planner->steps = steps_for(inspection, costs, planner->notes);
    if (evidence_has_racks(inspection->survey->evidence))
        note_rack_defects(inspection->survey, planner->notes);
    if (!planner->modelled)
        return;
    job_model_open(&planner->job_model, inspection->survey, ROUTES_AS_FOUND);
    planner->design = design_model_open(&planner->job_model);
    gpus = gpus ? gpus : inspection_benchmark_at(inspection, sizes - 1)->gpus;
    planner->nodes = gpus / planner->job_model.gpus_per_node;
    if (platform_has_racks(planner->job_model.platform) &&
        inspection_benchmark_at(inspection, sizes - 1)->alltoall_design_GBps > 0)
        planner->collective = ALLTOALL;
}

void planner_clear(Planner *planner)
{
    design_model_clear(&planner->design);
    job_model_clear(&planner->job_model);
    g_clear_pointer(&planner->steps, g_ptr_array_unref);
    g_clear_pointer(&planner->notes, g_ptr_array_unref);
}

double planner_design_GBps(const Planner *planner, unsigned nodes)
{
    if (planner->collective == ALL_REDUCE)
        return design_GBps(&planner->design, nodes);
    Predictor whole = design_model_job(&planner->design, planner->collective, MAX(nodes, 2));
    return all_reduce_of(&whole).busbw_GBps;
}

const char *planner_design_origin(const Planner *planner)
{
    return planner->collective == ALL_REDUCE && design_is_claim(&planner->design, planner->nodes)
               ? "claim"
               : "model";
}

bool planner_has_design(const Planner *planner)
{
    const Survey *survey = planner->inspection->survey;
    return survey->evidence->papers.site.claims.bandwidth_count > 0 ||
           (survey->comparison && survey->comparison->uncovered_cables == 0);
}

RepairedFabric repaired_open(const Planner *planner, const GPtrArray *steps, int routes)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    RepairedFabric repaired = {
        planner, .snapshot = steps_apply_to_network(planner->inspection, steps ? steps : none)};
    repaired.layout =
        layout_infer(repaired.snapshot, planner->inspection->survey->evidence->papers.site.hosts);
    const Survey *survey = planner->inspection->survey;
    if (survey->comparison) /* for the hosts that the steps bring back */
        layout_adopt_racks(repaired.layout, survey->comparison->layout);
    layout_adopt_racks(repaired.layout, survey->layout);
    job_model_fabric(&planner->job_model, &repaired.fabric, repaired.snapshot, repaired.layout,
                     routes);
    return repaired;
}

void repaired_clear(RepairedFabric *repaired)
{
    job_fabric_clear(&repaired->fabric);
    g_clear_pointer(&repaired->layout, layout_free);
    g_clear_pointer(&repaired->snapshot, snapshot_unref);
}

Yield repaired_yield(const RepairedFabric *repaired, const GArray *hosts, unsigned nodes)
{
    const JobModel *job_model = &repaired->planner->job_model;
    const JobFabric *fabric = &repaired->fabric;
    nodes = MIN(nodes, hosts->len);
    if (nodes < 2 || fabric->refusal)
        return (Yield){0};
    g_auto(Job) job =
        job_on_hosts(fabric->snapshot, fabric->layout, hosts, nodes, job_model->gpus_per_node);
    Settings settings = USUAL_SETTINGS;
    settings.drops_half_rate = repaired->drops_half_rate;
    Predictor predictor = supply_predictor(job_model->platform, settings,
                                           repaired->planner->collective, &job, fabric->network);
    Prediction prediction = predictor_at(&predictor, BENCHMARK_BYTES);
    if (isinf(prediction.time_s))
        return (Yield){0};
    double wire_s = predictor.supplies[prediction.algorithm].wire_s_per_byte * BENCHMARK_BYTES;
    Availability drops = stalls_availability(job_model->stalls, fabric, hosts, nodes);
    return (Yield){availability_apply(
                       drops, supply_busbw_GBps(&predictor, BENCHMARK_BYTES, prediction.time_s)),
                   availability_apply(drops, supply_busbw_GBps(&predictor, BENCHMARK_BYTES,
                                                               fmin(wire_s, prediction.time_s)))};
}

double planner_GBps(const Planner *planner, const GPtrArray *steps)
{
    g_auto(RepairedFabric) repaired = repaired_open(planner, steps, ROUTES_AS_FOUND);
    return repaired_yield(&repaired, repaired.fabric.hosts, planner->nodes).busbw_GBps;
}

bool step_closes(const Step *step, const Finding *finding)
{
    FOR_EACH (const FindingItem, item, step->closes)
        if (item->finding == finding)
            return true;
    return false;
}

GHashTable *steps_as_set(const GPtrArray *steps)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (Step, step, steps)
        g_hash_table_add(set, step);
    return set;
}
