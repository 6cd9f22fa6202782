#include "inspector/bandwidth/benchmarks.h"

#include "inspector/bandwidth/measured.h"
#include "models/base/words.h"

enum { SMALLEST_JOB_GPUS = 64, JOB_GROWTH = 4 };

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return (*(const unsigned *)a > *(const unsigned *)b) -
           (*(const unsigned *)a < *(const unsigned *)b);
}

static void add_size(GArray *sizes, unsigned nodes)
{
    FOR_EACH_VALUE (unsigned, size, sizes)
        if (size == nodes)
            return;
    if (nodes >= 2)
        g_array_append_val(sizes, nodes);
}

/* A job that was claimed on more nodes than are left runs on those that are. Where too few are left
 * for any, the sizes are of the jobs that cannot start. */
GArray *benchmarks_sizes(const JobModel *job_model)
{
    const JobFabric *fabric = &job_model->fabric;
    const Claims *claims = &job_model->survey->evidence->papers.site.claims;
    unsigned hosts = fabric->hosts->len + (fabric->hosts->len < 2 ? fabric->left_out->len : 0);
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    unsigned largest = 0;
    for (unsigned i = 0; i < claims->bandwidth_count; i++) {
        add_size(sizes, MIN(claims->bandwidth[i].gpus / job_model->gpus_per_node, hosts));
        largest = MAX(largest, claims->bandwidth[i].gpus / job_model->gpus_per_node);
    }
    const Platform *platform = job_model->platform;
    for (unsigned gpus = platform_has_racks(platform)
                             ? platform->domain_hosts * job_model->gpus_per_node
                             : SMALLEST_JOB_GPUS;
         claims->bandwidth_count == 0 && gpus < hosts * job_model->gpus_per_node;
         gpus *= JOB_GROWTH)
        add_size(sizes, gpus / job_model->gpus_per_node);
    if (largest < LEAST_JOB_SHARE * hosts)
        add_size(sizes, hosts);
    g_array_sort(sizes, compare_sizes);
    return sizes;
}

bool benchmarks_have_alltoall(const JobModel *job_model)
{
    return platform_has_racks(job_model->platform) || network_is_hashed(job_model->fabric.network);
}

static void add_alltoall(const DesignModel *design, unsigned nodes, Benchmark *run)
{
    const JobModel *job_model = design->job_model;
    Predictor whole = design_model_job(design, ALLTOALL, nodes);
    if (whole.domains < 2)
        return;
    g_auto(Job) job = job_fabric_first_nodes(&job_model->fabric, nodes, job_model->gpus_per_node);
    Predictor real = supply_predictor(job_model->platform, USUAL_SETTINGS, ALLTOALL, &job,
                                      job_model->fabric.network);
    run->alltoall = all_reduce_of(&real);
    run->alltoall_design_GBps = all_reduce_of(&whole).busbw_GBps;
}

/* Everything but the all-reduce's result, unless that is that the job cannot start. */
static Benchmark prepare(const DesignModel *design, unsigned nodes)
{
    const JobModel *job_model = design->job_model;
    const JobFabric *fabric = &job_model->fabric;
    Benchmark run = {nodes * job_model->gpus_per_node, .design_GBps = design_GBps(design, nodes),
                     .design_is_claim = design_is_claim(design, nodes)};
    const char *refusal = fabric->refusal              ? fabric->refusal
                          : fabric->hosts->len < nodes ? "fewer than two hosts can take part"
                                                       : NULL;
    if (refusal)
        run.model = (AllReduce){.algorithm = "none",
                                .limit = words_intern("the job cannot start: %s", refusal)};
    else
        run.availability = stalls_availability(job_model->stalls, fabric, fabric->hosts, nodes);
    if (!refusal && benchmarks_have_alltoall(job_model))
        add_alltoall(design, nodes, &run);
    return run;
}

Benchmark benchmarks_estimate(const DesignModel *design, unsigned nodes)
{
    const JobModel *job_model = design->job_model;
    Benchmark run = prepare(design, nodes);
    if (run.model.limit)
        return run;
    g_auto(Job) job = job_fabric_first_nodes(&job_model->fabric, nodes, job_model->gpus_per_node);
    run.model = all_reduce_predict(job_model->platform, &job, job_model->fabric.network);
    return run;
}

/* The figures of a report are SimGrid's, which solves all the job sizes side by side. */
typedef struct {
    Benchmark run;
    Predictor predictor;
    Algorithm algorithm;
    Child simulation;
} PendingRun;

static PendingRun start_run(const DesignModel *design, unsigned nodes)
{
    const JobModel *job_model = design->job_model;
    PendingRun pending = {.run = prepare(design, nodes)};
    if (pending.run.model.limit)
        return pending;
    g_auto(Job) job = job_fabric_first_nodes(&job_model->fabric, nodes, job_model->gpus_per_node);
    Network *network = job_model->fabric.network;
    pending.predictor =
        supply_predictor(job_model->platform, USUAL_SETTINGS, ALL_REDUCE, &job, network);
    pending.algorithm = predictor_at(&pending.predictor, BENCHMARK_BYTES).algorithm;
    pending.simulation = supply_simulate(&pending.predictor, pending.algorithm, &job, network);
    return pending;
}

/* Waits for the rest even when one has failed, so that no child is left. */
static bool finish_runs(GArray *started, GArray *runs, GError **error)
{
    bool solved = true;
    FOR_EACH (PendingRun, pending, started) {
        if (!pending->run.model.limit) {
            solved &= supply_await(&pending->predictor.supplies[pending->algorithm],
                                   pending->simulation, solved ? error : NULL);
            pending->run.model = all_reduce_of(&pending->predictor);
        }
        if (solved)
            g_array_append_val(runs, pending->run);
    }
    return solved;
}

static void state_basis(const JobModel *job_model, Benchmarks *benchmarks)
{
    const JobFabric *fabric = &job_model->fabric;
    benchmarks->premise =
        job_model_premise(job_model, job_model->gpus_per_node, "the first hosts in topology order");
    benchmarks->available_hosts = fabric->refusal ? 0 : fabric->hosts->len;
    benchmarks->gpus_per_host = job_model->gpus_per_node;
    benchmarks->gpus_declared = job_model->gpus_declared;
    benchmarks->left_out = g_ptr_array_new();
    FOR_EACH (const LeftOut, out, fabric->left_out)
        g_ptr_array_add(benchmarks->left_out, (gpointer)fabric->layout->hosts[out->host].name);
    benchmarks->assumed = g_ptr_array_new();
    if (job_model->platform_assumed)
        words_add_once(benchmarks->assumed, "platform");
    if (!job_model->gpus_declared)
        words_add_once(benchmarks->assumed, "gpus_per_host");
    if (fabric->routing_assumed)
        words_add_once(benchmarks->assumed, "routing");
}

bool benchmarks_model(const Survey *survey, bool simulates, Benchmarks *benchmarks, GError **error)
{
    g_auto(JobModel) job_model;
    job_model_open(&job_model, survey, ROUTES_AS_FOUND);
    const char *why_not = job_model_why_not_unasked(&job_model);
    benchmarks->runs = g_array_new(FALSE, FALSE, sizeof(Benchmark));
    if (why_not) {
        benchmarks->premise = words_intern("Bandwidth was not modelled: %s.", why_not);
        return true;
    }
    state_basis(&job_model, benchmarks);
    g_auto(DesignModel) design = design_model_open(&job_model);
    g_autoptr(GArray) sizes = benchmarks_sizes(&job_model);
    g_autoptr(GArray) started = g_array_new(FALSE, FALSE, sizeof(PendingRun));
    for (unsigned i = sizes->len; i-- > 0;) { /* the largest takes longest, so it starts first */
        unsigned nodes = g_array_index(sizes, unsigned, i);
        PendingRun pending = simulates ? start_run(&design, nodes)
                                       : (PendingRun){.run = benchmarks_estimate(&design, nodes)};
        g_array_prepend_val(started, pending);
        if (i + 1 == sizes->len)
            benchmarks->design_words = design_words(&design, nodes);
    }
    return finish_runs(started, benchmarks->runs, error);
}

void benchmarks_clear(Benchmarks *benchmarks)
{
    g_clear_pointer(&benchmarks->runs, g_array_unref);
    g_clear_pointer(&benchmarks->left_out, g_ptr_array_unref);
    g_clear_pointer(&benchmarks->assumed, g_ptr_array_unref);
}
