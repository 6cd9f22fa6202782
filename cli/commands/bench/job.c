/* From the options to a job and its model. */
#include "cli/commands/bench/bench.h"

#include "models/base/words.h"
#include "replay/io/hostlist.h"
#include "replay/io/scan.h"

#include <string.h>

GArray *bench_hosts_listed(const Bench *bench, const char *list, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!hostlist_expand(list, names, error) ||
        (names->len == 0 && !error_set(error, "the list of hosts is empty")))
        return NULL;
    return job_model_hosts_named(&bench->job_model, names, error);
}

static GArray *hosts_in_file(const Bench *bench, const char *path, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!file || !hostlist_read(file, names, error) ||
        (names->len == 0 && !error_at(error, path, 0, "lists no host")))
        return NULL;
    GArray *hosts = job_model_hosts_named(&bench->job_model, names, error);
    g_prefix_error(error, "%s: ", path);
    return hosts;
}

static GArray *first_hosts(const JobFabric *fabric, uint64_t count, GError **error)
{
    if (count < 1 || count > fabric->hosts->len) {
        error_set(error, "--nodes must be from 1 to %s, the hosts that can take part",
                  words_number(fabric->hosts->len));
        return NULL;
    }
    return g_array_set_size(g_array_copy(fabric->hosts), count);
}

static int compare_hosts(gconstpointer a, gconstpointer b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

GArray *bench_hosts(const Bench *bench, const char **words, GError **error)
{
    const BenchOptions *typed = &bench_options;
    const JobFabric *fabric = &bench->job_model.fabric;
    uint64_t count = fabric->hosts->len;
    bool counted = !typed->hostfile && (!typed->nodes || parse_unsigned(typed->nodes, 10, &count));
    GArray *hosts = counted           ? first_hosts(fabric, count, error)
                    : typed->hostfile ? hosts_in_file(bench, typed->hostfile, error)
                                      : bench_hosts_listed(bench, typed->nodes, error);
    bool shuffled = typed->order && g_ascii_strcasecmp(typed->order, "shuffled") == 0;
    int64_t seed = bench->options->source.seed;
    if (hosts && shuffled)
        job_shuffle_hosts(fabric->layout, hosts, seed == SEED_AS_WRITTEN ? 1 : seed);
    else if (hosts && typed->order)
        g_array_sort(hosts, compare_hosts);
    *words = words_intern("%s hosts in %s order",
                          !counted                     ? "the given"
                          : count < fabric->hosts->len ? "the first"
                                                       : "all",
                          shuffled                  ? "shuffled"
                          : counted || typed->order ? "topology"
                                                    : "their");
    return hosts;
}

GPtrArray *bench_host_names(const Bench *bench, const GArray *hosts)
{
    GPtrArray *names = g_ptr_array_new();
    const Layout *layout = bench->job_model.fabric.layout;
    for (unsigned i = 0; i < length_of(hosts); i++)
        g_ptr_array_add(names, (gpointer)layout->hosts[g_array_index(hosts, uint32_t, i)].name);
    return names;
}

const char *bench_host_list(const Bench *bench, const GArray *hosts)
{
    g_autoptr(GPtrArray) names = bench_host_names(bench, hosts);
    return hostlist_compress(names);
}

unsigned bench_gpus_per_node(const Bench *bench)
{
    return bench_options.gpus_per_node ? (unsigned)bench_options.gpus_per_node
                                       : bench->job_model.gpus_per_node;
}

/* The host of "gpu-007=50%", or NULL if it is not in this job. Without a fabric, any name is. */
static const char *faulty_host(const Bench *bench, const Job *job, const char *fault,
                               GError **error)
{
    if (!fault || *error)
        return NULL;
    const char *name = words_intern("%.*s", (int)(strrchr(fault, '=') - fault), fault);
    if (!job)
        return *name ? name : "one host";
    g_autoptr(GArray) hosts = bench_hosts_listed(bench, name, error);
    g_autoptr(GPtrArray) names = bench_host_names(bench, hosts);
    FOR_EACH_POINTER (const char, host, names)
        for (unsigned node = 0; node < job->node_count; node++)
            if (job->nodes[node].name == host)
                return job->nodes[node].name;
    return NULL;
}

bool bench_predictor(const Bench *bench, Collective collective, const Job *job, unsigned nodes,
                     Predictor *predictor, GError **error)
{
    const BenchRequest *request = &bench->request;
    const JobModel *job_model = &bench->job_model;
    unsigned gpus = bench_gpus_per_node(bench);
    if (nodes * gpus < 2)
        return error_set(error, "a collective needs two GPUs");
    if (request->settings.sharp &&
        (job ? topology_is_ethernet(job_model->survey->topology) : job_model->platform->ethernet))
        return error_set(error, "Ethernet has no SHARP");
    *predictor =
        job ? supply_predictor(job_model->platform, request->settings, collective, job,
                               job_model->fabric.network)
            : predictor_ideal(job_model->platform, request->settings, collective, nodes, gpus);
    predictor->weak_host = faulty_host(bench, job, bench_options.weak_nvlink, error);
    predictor->late_host = faulty_host(bench, job, bench_options.straggler, error);
    predictor->nvlink_share = predictor->weak_host ? request->nvlink_share : 1;
    predictor->straggle_s = predictor->late_host ? request->straggle_s : 0;
    if (*error)
        return false;

    const char *refusal = predictor_refusal(predictor);
    return !refusal ||
           error_set(
               error,
               "NCCL cannot run %s with that algorithm and protocol on %s of %s with %s each: %s",
               COLLECTIVE_NAMES[collective], words_count(nodes, "node"), job_model->platform->name,
               words_count(gpus, "GPU"), refusal);
}
