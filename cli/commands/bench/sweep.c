/* A curve over message sizes. */
#include "cli/commands/bench/bench.h"

#include "inspector/report/bench/bench.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/formats/nccl_log.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"
#include "twin/traffic/impairments.h"

/* A size too small to divide among the ranks is left out, where nccl-tests prints a row of zeros.
 */
static GArray *sizes_of(const BenchRequest *request, unsigned ranks)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t last = 0;
    for (uint64_t asked = request->least_bytes; asked <= request->most_bytes;
         asked = MAX((uint64_t)fmin((double)asked * bench_options.factor, 0x1p60), asked + 1)) {
        uint64_t size = nccl_log_size(request->collective, ranks, asked);
        if (size > last)
            g_array_append_val(sizes, size);
        last = size;
    }
    return sizes;
}

static bool model_on_fabric(const Bench *bench, Sweep *sweep, GError **error)
{
    const JobFabric *fabric = &bench->job_model.fabric;
    const char *order = NULL;
    g_autoptr(GArray) hosts = bench_hosts(bench, &order, error);
    if (!hosts)
        return false;
    g_auto(Job) job = job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len,
                                   bench_gpus_per_node(bench));
    sweep->premise = job_model_premise(&bench->job_model, job.gpus_per_node, order);
    sweep->hosts = bench_host_list(bench, hosts);
    if (bench->truth)
        impair_network(bench->truth, false, fabric->network);
    if (!bench_predictor(bench, bench->request.collective, &job, job.node_count, &sweep->predictor,
                         error))
        return false;
    if (bench_options.weak_nvlink && !sweep->predictor.weak_host)
        sweep->premise = words_intern("%s The weak NVLink is not in this job.", sweep->premise);
    if (bench_options.straggler && !sweep->predictor.late_host)
        sweep->premise = words_intern("%s The straggler is not in this job.", sweep->premise);
    if (bench->truth)
        impair_predictor(bench->truth, fabric->snapshot->topology, &job, &sweep->predictor);
    return true;
}

static bool model_without_fabric(const Bench *bench, Sweep *sweep, GError **error)
{
    uint64_t nodes = 0;
    if (!bench->job_model.platform || !parse_unsigned(bench_options.nodes, 10, &nodes) ||
        nodes < 1 || nodes > MOST_IDEAL_NODES)
        return error_set(error,
                         "name a SOURCE; or for a healthy fabric, give --platform and a number of "
                         "--nodes up to %d",
                         MOST_IDEAL_NODES);
    sweep->premise =
        job_model_premise(&bench->job_model, bench_gpus_per_node(bench), "healthy hosts");
    return bench_predictor(bench, bench->request.collective, NULL, nodes, &sweep->predictor, error);
}

int bench_sweep(const Bench *bench, GError **error)
{
    Sweep sweep = {.title = bench->title};
    if (!(bench->source ? model_on_fabric : model_without_fabric)(bench, &sweep, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GArray) sizes = sizes_of(&bench->request, predictor_ranks(&sweep.predictor));
    sweep.sizes = sizes;
    if (sizes->len == 0)
        return error_set(error, "no size is large enough to divide among the ranks");
    if (output_wants_doc(bench->options) &&
        !output_doc(bench->options, bench_sweep_doc(bench, &sweep), error))
        return EXIT_BAD_INPUT;
    if (bench->options->json)
        bench_output_json(bench, json_pack("{so so}", "hosts", json_text(sweep.hosts), "benchmarks",
                                           sweep_json(&sweep)));
    else
        sweep_text(&bench->output->page, &sweep);
    return EXIT_DONE;
}
