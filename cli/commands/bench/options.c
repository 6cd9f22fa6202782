#include "cli/commands/bench/bench.h"

#include "cli/common/values.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <string.h>

enum { MOST_ASKED_CHANNELS = 64, MOST_QUEUE_PAIRS = 16 };

BenchOptions bench_options = {.factor = 2, .cross_nic = CROSS_NIC_IF_FASTER, .queue_pairs = 1};

#define TEXT(name, letter, field, help, what)                                                      \
    {                                                                                              \
        name, letter, 0, G_OPTION_ARG_FILENAME, &bench_options.field, help, what                   \
    }
#define TEXTS(name, field, help, what)                                                             \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &bench_options.field, help, what                  \
    }

const GOptionEntry BENCH_OPTIONS[] = {
    TEXT("collective", 0, collective, "all_reduce, all_gather, reduce_scatter or alltoall", "NAME"),
    TEXT("nodes", 0, nodes, "How many, or a Slurm host list in rank order; all by default",
         "N|LIST"),
    TEXT("hostfile", 0, hostfile, "The hosts, one a line, in rank order", "FILE"),
    TEXT("order", 0, order, "Reorder the ranks: topology or shuffled", "ORDER"),
    {"gpus-per-node", 'g', 0, G_OPTION_ARG_INT, &bench_options.gpus_per_node, "From 1 to 8", "N"},
    TEXT("minbytes", 'b', least, "The first size; 8 by default", "SIZE"),
    TEXT("maxbytes", 'e', most, "The last size; 16G by default", "SIZE"),
    {"stepfactor", 'f', 0, G_OPTION_ARG_DOUBLE, &bench_options.factor, "From one size to the next",
     "N"},
    TEXT("algo", 0, algorithm, "Force Ring, Tree, NVLS, NVLSTree or SHARP", "NAME"),
    TEXT("proto", 0, protocol, "Force LL, LL128 or Simple", "NAME"),
    {"sharp", 0, 0, G_OPTION_ARG_NONE, &bench_options.sharp, "Let the switches reduce", NULL},
    {"no-pxn", 0, 0, G_OPTION_ARG_NONE, &bench_options.no_pxn, "As NCCL_PXN_DISABLE=1", NULL},
    {"cross-nic", 0, 0, G_OPTION_ARG_INT, &bench_options.cross_nic, "As NCCL_CROSS_NIC", "0|1|2"},
    {"channels", 0, 0, G_OPTION_ARG_INT, &bench_options.channels, "As NCCL_MAX_NCHANNELS", "N"},
    {"qps", 0, 0, G_OPTION_ARG_INT, &bench_options.queue_pairs, "As NCCL_IB_QPS_PER_CONNECTION",
     "N"},
    TEXT("routing", 0, routing, "adaptive, ecmp, minhop, ftree or recorded; as found by default",
         "NAME"),
    TEXT("weak-nvlink", 0, weak_nvlink, "One host's GPU has this much of its NVLink bandwidth",
         "HOST=50%"),
    TEXT("straggler", 0, straggler, "One host comes this late to each operation", "HOST=2ms"),
    TEXT("for", 0, duration, "Repeat the last size for this long", "DURATION"),
    TEXTS("with", others, "With --for: another job at the same time", "[COLLECTIVE:]LIST"),
    TEXTS("flap", flaps, "With --for: a link goes down at a time, for a while", "PORT@1m+8s"),
    TEXTS("slow", slowings, "With --for: a link drops to half its width", "PORT@1m"),
    TEXT("record", 0, record, "With --for, on a twin: keep the counters before and after", "TRACE"),
    TEXTS("compare", compared, "Set a nccl-tests log beside the model, and judge its shape", "LOG"),
    TEXTS("calibrate", calibrated, "Fit the site's parameters to a log; -o saves them", "LOG"),
    G_OPTION_ENTRY_NULL};

static bool parse_choices(BenchRequest *request, GError **error)
{
    const BenchOptions *typed = &bench_options;
    const char *algorithms[ALGORITHM_SEND + 1] = {NULL}; /* NCCL_ALGO cannot ask for sends */
    memcpy(algorithms, ALGORITHM_NAMES, ALGORITHM_SEND * sizeof *algorithms);
    static const char *const ORDERS[] = {"topology", "shuffled", NULL};
    int collective =
        option_choice("--collective", typed->collective, COLLECTIVE_NAMES, ALL_REDUCE, error);
    int algorithm = option_choice("--algo", typed->algorithm, algorithms, ALGORITHM_ANY, error);
    int protocol = option_choice("--proto", typed->protocol, PROTOCOL_NAMES, PROTOCOL_ANY, error);
    request->routes =
        option_choice("--routing", typed->routing, ROUTES_NAMES, ROUTES_AS_FOUND, error);
    option_choice("--order", typed->order, ORDERS, 0, error);
    if (*error)
        return false;
    if (collective == ALLTOALL && (typed->algorithm || typed->protocol))
        return error_set(
            error, "--algo and --proto have no effect on alltoall, which is sends and receives");
    request->collective = collective;
    request->settings = (Settings){algorithm,
                                   protocol,
                                   .sharp = typed->sharp || algorithm == ALGORITHM_SHARP,
                                   .pxn = !typed->no_pxn,
                                   .cross_nic = typed->cross_nic,
                                   .channels = typed->channels,
                                   .queue_pairs = typed->queue_pairs};
    return true;
}

static bool check_numbers(const BenchRequest *request, GError **error)
{
    const BenchOptions *typed = &bench_options;
    if (!request->least_bytes || !request->most_bytes)
        return error_set(error, "'%s' is no size, such as 512K or 8G",
                         request->least_bytes ? typed->most : typed->least);
    if (request->least_bytes > request->most_bytes)
        return error_set(error, "the first size (-b) is larger than the last (-e)");
    if (!(typed->factor >= 1.01))
        return error_set(error, "-f must be at least 1.01");
    if (typed->gpus_per_node < 0 || typed->gpus_per_node > MOST_GPUS_PER_NODE)
        return error_set(error, "--gpus-per-node must be from 1 to %d", MOST_GPUS_PER_NODE);
    if (typed->cross_nic < 0 || typed->cross_nic > CROSS_NIC_IF_FASTER)
        return error_set(error, "--cross-nic must be 0, 1 or 2");
    if (typed->channels < 0 || typed->channels > MOST_ASKED_CHANNELS)
        return error_set(error, "--channels must be from 1 to %d", MOST_ASKED_CHANNELS);
    if (typed->queue_pairs < 1 || typed->queue_pairs > MOST_QUEUE_PAIRS)
        return error_set(error, "--qps must be from 1 to %d", MOST_QUEUE_PAIRS);
    return true;
}

/* The number in "gpu-007=2ms", in the first of `units` that it ends with. NaN if there is none. */
static double host_figure(const char *text, const char *const *units, const double *scales)
{
    const char *equals = strrchr(text, '=');
    char *unit = NULL;
    double number = equals ? g_ascii_strtod(equals + 1, &unit) : NAN;
    int index = equals && unit > equals + 1 ? words_index(unit, units) : -1;
    return index < 0 ? NAN : number * scales[index];
}

static bool parse_host_faults(BenchRequest *request, GError **error)
{
    const BenchOptions *typed = &bench_options;
    if (typed->weak_nvlink)
        request->nvlink_share = host_figure(typed->weak_nvlink, (const char *const[]){"%", NULL},
                                            (const double[]){0.01});
    if (typed->straggler)
        request->straggle_s =
            host_figure(typed->straggler, (const char *const[]){"us", "ms", "s", NULL},
                        (const double[]){1e-6, 1e-3, 1});
    if (!(request->nvlink_share > 0 && request->nvlink_share <= 1))
        return error_set(
            error, "--weak-nvlink takes a host and a share up to 100%%, such as gpu-007=50%%");
    return (request->straggle_s >= 0 && request->straggle_s <= HOUR_S) ||
           error_set(error,
                     "--straggler takes a host and a time in us, ms or s, such as gpu-007=2ms");
}

static bool check_combination(GError **error)
{
    const BenchOptions *typed = &bench_options;
    if (typed->nodes && typed->hostfile)
        return error_set(error, "give --nodes or --hostfile, and not both");
    if (!typed->duration && (typed->others || typed->flaps || typed->slowings || typed->record))
        return error_set(error, "--with, --flap, --slow and --record need --for");
    if ((typed->duration != NULL) + (typed->compared != NULL) + (typed->calibrated != NULL) > 1)
        return error_set(error, "give only one of --for, --compare and --calibrate");
    bool of_logs = typed->compared || typed->calibrated;
    if (of_logs && (typed->least || typed->most || typed->weak_nvlink || typed->straggler))
        return error_set(error, "-b, -e, --weak-nvlink and --straggler do not go with a log");
    if (of_logs && typed->order && !typed->nodes && !typed->hostfile)
        return error_set(error, "with a log, --order needs --nodes or --hostfile");
    return true;
}

bool bench_request_parse(BenchRequest *request, GError **error)
{
    const BenchOptions *typed = &bench_options;
    const char *usual_most = typed->duration ? "8G" : "16G";
    *request = (BenchRequest){.least_bytes = parse_size(typed->least ? typed->least : "8"),
                              .most_bytes = parse_size(typed->most ? typed->most : usual_most),
                              .nvlink_share = 1};
    return parse_choices(request, error) && check_numbers(request, error) &&
           parse_host_faults(request, error) && check_combination(error);
}
