#include "inspector/benchmarks.h"

#include "models/base/words.h"

enum { SMALLEST_JOB_GPUS = 64, JOB_GROWTH = 4 };

static AllReduce result_of(const Predictor *predictor)
{
    Prediction prediction = predictor_at(predictor, BENCHMARK_BYTES);
    bool runs = isfinite(prediction.time_s);
    return (AllReduce){supply_busbw_GBps(predictor, BENCHMARK_BYTES, prediction.time_s),
                       runs ? ALGORITHM_NAMES[prediction.algorithm] : "none",
                       runs ? predictor->supplies[prediction.algorithm].adapters : 0,
                       supply_limit(predictor, &prediction)};
}

AllReduce benchmarks_all_reduce(const Platform *platform, const Job *job, Network *network)
{
    Predictor predictor = supply_predictor(platform, USUAL_SETTINGS, ALL_REDUCE, job, network);
    return result_of(&predictor);
}

/* The figures of a report are SimGrid's, which solves all the job sizes side by side. */
typedef struct {
    Benchmark run;
    Predictor predictor;
    Algorithm algorithm;
    Child simulation;
} Started;

/* A job that was claimed on more nodes than are left runs on those that are. `planned` has no hosts
 * if there is no design. */
static void start_run(const Workbench *bench, const Stage *planned, BandwidthClaim claim,
                      GArray *started)
{
    unsigned nodes = MIN(claim.gpus / bench->gpus_per_node, bench->stage.hosts->len);
    Benchmark run = {nodes * bench->gpus_per_node, .design_GBps = claim.busbw_GBps,
                     .design_is_claim = !isnan(claim.busbw_GBps)};
    if (nodes < 2 || (started->len > 0 &&
                      g_array_index(started, Started, started->len - 1).run.gpus == run.gpus))
        return;
    if (!run.design_is_claim && length_of(planned->hosts) >= nodes) {
        g_auto(Job) job = stage_first_nodes(planned, nodes, bench->gpus_per_node);
        run.design_GBps = benchmarks_all_reduce(bench->platform, &job, planned->network).busbw_GBps;
    }
    g_auto(Job) job = stage_first_nodes(&bench->stage, nodes, bench->gpus_per_node);
    Network *network = bench->stage.network;
    Predictor predictor =
        supply_predictor(bench->platform, USUAL_SETTINGS, ALL_REDUCE, &job, network);
    Algorithm algorithm = predictor_at(&predictor, BENCHMARK_BYTES).algorithm;
    Started one = {run, predictor, algorithm,
                   supply_simulate(&predictor, algorithm, &job, network)};
    g_array_append_val(started, one);
}

/* An array of Started. */
static GArray *start_runs(const Workbench *bench, const Stage *planned)
{
    GArray *started = g_array_new(FALSE, FALSE, sizeof(Started));
    const Claims *claims = &bench->survey->evidence->papers.site.claims;
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        start_run(bench, planned, claims->bandwidth[i], started);
    unsigned all_gpus = bench->stage.hosts->len * bench->gpus_per_node;
    for (unsigned gpus = SMALLEST_JOB_GPUS; claims->bandwidth_count == 0; gpus *= JOB_GROWTH) {
        start_run(bench, planned, (BandwidthClaim){gpus, NAN}, started);
        if (gpus >= all_gpus)
            break;
    }
    return started;
}

/* Waits for the rest even when one has failed, so that no child is left. */
static bool finish_runs(GArray *started, GArray *runs, GError **error)
{
    bool solved = true;
    for (unsigned i = 0; i < started->len; i++) {
        Started *one = &g_array_index(started, Started, i);
        solved &= supply_await(&one->predictor.supplies[one->algorithm], one->simulation,
                               solved ? error : NULL);
        one->run.model = result_of(&one->predictor);
        if (solved)
            g_array_append_val(runs, one->run);
    }
    return solved;
}

bool benchmarks_model(const Survey *survey, Benchmarks *benchmarks, GError **error)
{
    g_auto(Workbench) bench;
    workbench_open(&bench, survey, ROUTES_AS_FOUND);
    const char *why_not = bench.why_not;
    if (survey->whole && (bench.gpus_per_node < 2 || (!why_not && bench.stage.hosts->len < 2)))
        why_not = "the fabric has no two named hosts with several rails";
    benchmarks->runs = g_array_new(FALSE, FALSE, sizeof(Benchmark));
    benchmarks->premise = why_not ? words_intern("Bandwidth was not modelled: %s.", why_not)
                                  : workbench_premise(&bench, bench.gpus_per_node,
                                                      "the first hosts in topology order");
    if (why_not)
        return true;

    g_auto(Stage) planned = workbench_design(&bench);
    g_autoptr(GArray) started = start_runs(&bench, &planned);
    return finish_runs(started, benchmarks->runs, error);
}
