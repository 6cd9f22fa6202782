#include "inspector/plan/planner.h"

void planner_open(Planner *planner, const Inspection *inspection, const Costs *costs, unsigned gpus)
{
    unsigned sizes = inspection_benchmark_count(inspection);
    *planner = (Planner){inspection, .notes = g_ptr_array_new(), .modelled = sizes > 0};
    planner->steps = steps_for(inspection, costs, planner->notes);
    if (!planner->modelled)
        return;
    workbench_open(&planner->bench, inspection->survey, ROUTES_AS_FOUND);
    planner->planned = workbench_design(&planner->bench);
    gpus = gpus ? gpus : inspection_benchmark_at(inspection, sizes - 1)->gpus;
    planner->nodes = gpus / planner->bench.gpus_per_node;
}

void planner_clear(Planner *planner)
{
    stage_clear(&planner->planned);
    workbench_clear(&planner->bench);
    g_clear_pointer(&planner->steps, g_ptr_array_unref);
    g_clear_pointer(&planner->notes, g_ptr_array_unref);
}

static const Claims *claims_of(const Planner *planner)
{
    return &planner->inspection->survey->evidence->papers.site.claims;
}

/* Between two claimed sizes, a straight line over the logarithm of the size. */
static double claimed_GBps(const Claims *claims, unsigned gpus)
{
    const BandwidthClaim *above = claims->bandwidth;
    while (above->gpus < gpus && above + 1 < claims->bandwidth + claims->bandwidth_count)
        above++;
    if (above->gpus <= gpus || above == claims->bandwidth)
        return above->busbw_GBps;
    const BandwidthClaim *below = above - 1;
    return below->busbw_GBps + (above->busbw_GBps - below->busbw_GBps) *
                                   log((double)gpus / below->gpus) /
                                   log((double)above->gpus / below->gpus);
}

static Yield yield_of(const Predictor *predictor)
{
    Prediction prediction = predictor_at(predictor, BENCHMARK_BYTES);
    if (isinf(prediction.time_s))
        return (Yield){0};
    double wire_s = predictor->supplies[prediction.algorithm].wire_s_per_byte * BENCHMARK_BYTES;
    return (Yield){supply_busbw_GBps(predictor, BENCHMARK_BYTES, prediction.time_s),
                   supply_busbw_GBps(predictor, BENCHMARK_BYTES, fmin(wire_s, prediction.time_s))};
}

static Yield yield_on(const Workbench *bench, const Stage *stage, const GArray *hosts,
                      unsigned nodes)
{
    if (MIN(nodes, hosts->len) < 2)
        return (Yield){0};
    g_auto(Job) job = job_on_hosts(stage->snapshot, stage->layout, hosts, MIN(nodes, hosts->len),
                                   bench->gpus_per_node);
    Predictor predictor =
        supply_predictor(bench->platform, USUAL_SETTINGS, ALL_REDUCE, &job, stage->network);
    return yield_of(&predictor);
}

double planner_design_GBps(const Planner *planner, unsigned nodes)
{
    const Workbench *bench = &planner->bench;
    if (claims_of(planner)->bandwidth_count > 0)
        return claimed_GBps(claims_of(planner), nodes * bench->gpus_per_node);
    if (length_of(planner->planned.hosts) >= MAX(nodes, 2))
        return yield_on(bench, &planner->planned, planner->planned.hosts, nodes).busbw_GBps;
    Predictor ideal = predictor_ideal(bench->platform, USUAL_SETTINGS, ALL_REDUCE, MAX(nodes, 2),
                                      bench->gpus_per_node);
    return yield_of(&ideal).busbw_GBps;
}

const char *planner_design_origin(const Planner *planner)
{
    return claims_of(planner)->bandwidth_count > 0 ? "claim" : "model";
}

bool planner_has_design(const Planner *planner)
{
    return claims_of(planner)->bandwidth_count > 0 || length_of(planner->planned.hosts) > 0;
}

Mended mended_open(const Planner *planner, const GPtrArray *steps, int routes)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Mended mended = {planner,
                     .snapshot = steps_apply_to_network(planner->inspection, steps ? steps : none)};
    mended.layout = layout_infer(mended.snapshot->topology);
    stage_open(&mended.stage, mended.snapshot, mended.layout, planner->bench.platform->speed,
               routes);
    return mended;
}

void mended_clear(Mended *mended)
{
    stage_clear(&mended->stage);
    g_clear_pointer(&mended->layout, layout_free);
    g_clear_pointer(&mended->snapshot, snapshot_unref);
}

Yield mended_yield(const Mended *mended, const GArray *hosts, unsigned nodes)
{
    return yield_on(&mended->planner->bench, &mended->stage, hosts, nodes);
}

/* A larger job holds the smaller ones' faults, so the sizes that pass come first. */
unsigned mended_largest_job(const Mended *mended)
{
    const GArray *hosts = mended->stage.hosts;
    unsigned passes = 1;
    unsigned fails = hosts->len + 1;
    for (unsigned nodes = hosts->len; fails > passes + 1; nodes = (passes + fails) / 2) {
        bool full = mended_yield(mended, hosts, nodes).busbw_GBps >=
                    FULL_SERVICE_SHARE * planner_design_GBps(mended->planner, nodes);
        *(full ? &passes : &fails) = nodes;
    }
    return passes < 2 ? 0 : passes * mended->planner->bench.gpus_per_node;
}

double planner_GBps(const Planner *planner, const GPtrArray *steps)
{
    g_auto(Mended) mended = mended_open(planner, steps, ROUTES_AS_FOUND);
    return mended_yield(&mended, mended.stage.hosts, planner->nodes).busbw_GBps;
}

bool step_closes(const Step *step, const Finding *finding)
{
    for (unsigned i = 0; i < step->closes->len; i++)
        if (g_array_index(step->closes, Closure, i).finding == finding)
            return true;
    return false;
}

GHashTable *steps_as_set(const GPtrArray *steps)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < steps->len; i++)
        g_hash_table_add(set, steps->pdata[i]);
    return set;
}
