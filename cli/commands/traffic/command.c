#include "cli/commands/traffic/fabric.h"
#include "cli/common/progress.h"
#include "cli/common/values.h"
#include "inspector/report/traffic/traffic.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/packet/patterns.h"
#include "replay/designs/flow_list.h"
#include "replay/io/scan.h"
#include "twin/traffic/packets.h"

enum { USUAL_BYTES = 16 << 20, LEAST_PAUSE_BYTES = 32 << 10, MOST_PAUSE_BYTES = 1 << 20 };

static struct {
    char *flows, *pattern, *bytes, *senders, *hosts, *sender, *routing, *control, *dcqcn, *pause_at;
    gboolean all;
} typed;

static const GOptionEntry OPTIONS[] = {
    {"flows", 0, 0, G_OPTION_ARG_FILENAME, &typed.flows,
     "The flows, under from,to,bytes and optionally start_us,class", "CSV"},
    {"pattern", 0, 0, G_OPTION_ARG_STRING, &typed.pattern,
     "Or else incast, victim, permutation, alltoall or loop", "NAME"},
    {"bytes", 0, 0, G_OPTION_ARG_STRING, &typed.bytes,
     "What each adapter of a pattern sends; 16M by default", "SIZE"},
    {"senders", 0, 0, G_OPTION_ARG_STRING, &typed.senders, "Of an incast; 16 by default", "N"},
    {"hosts", 0, 0, G_OPTION_ARG_STRING, &typed.hosts,
     "Only the first so many take part in a pattern", "N"},
    {"send-as", 0, 0, G_OPTION_ARG_STRING, &typed.sender,
     "perftest, or nccl, which is the default for alltoall", "NAME"},
    {"routing", 0, 0, G_OPTION_ARG_STRING, &typed.routing,
     "adaptive, minhop, ftree, recorded or ecmp; as found by default", "NAME"},
    {"congestion-control", 0, 0, G_OPTION_ARG_STRING, &typed.control,
     "As found by default, and off on a recording of InfiniBand", "on|off"},
    {"dcqcn", 0, 0, G_OPTION_ARG_STRING, &typed.dcqcn,
     "Its parameters on Ethernet: mlx5, which is the default, or paper", "NAME"},
    {"pause-at", 0, 0, G_OPTION_ARG_STRING, &typed.pause_at,
     "Ethernet switches pause an input that holds so much", "SIZE"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &typed.all, "List every flow, root and port", NULL},
    G_OPTION_ENTRY_NULL};

typedef struct {
    PatternOrder pattern; /* with --flows, only its sender counts */
    TrafficChoices choices;
} Request;

static bool parse(Request *request, GError **error)
{
    if (!typed.flows == !typed.pattern)
        return error_set(error, "give either --flows CSV or --pattern NAME");
    if (typed.flows && (typed.bytes || typed.senders || typed.hosts))
        return error_set(error, "--bytes, --senders and --hosts go with --pattern");
    PatternOrder *order = &request->pattern;
    order->each.bytes = typed.bytes ? parse_size(typed.bytes) : USUAL_BYTES;
    if (order->each.bytes == 0 || order->each.bytes > MOST_FLOW_BYTES)
        return error_set(error, "--bytes must be from 1 to the limit of %s, such as 4096 or 16M",
                         words_bytes(MOST_FLOW_BYTES));
    uint64_t pause_bytes = typed.pause_at ? parse_size(typed.pause_at) : 0;
    if (typed.pause_at && (pause_bytes < LEAST_PAUSE_BYTES || pause_bytes > MOST_PAUSE_BYTES))
        return error_set(error, "--pause-at must be from %s to %s, such as 60K",
                         words_bytes(LEAST_PAUSE_BYTES), words_bytes(MOST_PAUSE_BYTES));
    request->choices.pause_bytes = pause_bytes;
    GError *causes[6] = {NULL};
    order->pattern = option_choice("--pattern", typed.pattern, PATTERN_NAMES, 0, &causes[0]);
    order->senders =
        option_whole("--senders", typed.senders, USUAL_SENDERS, 1, MOST_FLOWS, &causes[1]);
    order->hosts = option_whole("--hosts", typed.hosts, UINT_MAX, 1, MOST_LISTED_HOSTS, &causes[2]);
    order->each.sender = option_choice(
        "send-as", typed.sender, SENDER_NAMES,
        order->pattern == PATTERN_ALLTOALL ? SENDER_NCCL : SENDER_PERFTEST, &causes[3]);
    request->choices.routing = typed.routing;
    request->choices.dcqcn = option_choice("--dcqcn", typed.dcqcn, DCQCN_NAMES, -1, &causes[4]);
    request->choices.control =
        option_choice("--congestion-control", typed.control,
                      (const char *const[]){"off", "on", NULL}, -1, &causes[5]);
    bool valid = true;
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        valid = valid && (!causes[i] || error_set(error, "%s", causes[i]->message));
        g_clear_error(&causes[i]);
    }
    return valid;
}

static bool classes_exist(const TrafficFabric *fabric, const GArray *flows, GError **error)
{
    FOR_EACH (const FlowOrder, flow, flows)
        if (flow->level >= ETHERNET_PRIORITIES && topology_is_ethernet(fabric->snapshot->topology))
            return error_set(error, "%s has class %u, and on Ethernet a class is from 0 to %u",
                             typed.flows, flow->level, ETHERNET_PRIORITIES - 1);
    return true;
}

static void show_progress(double share)
{
    progress_bar("Simulating packets", share);
}

/* The map is drawn from an inspection, for which a scenario is played again. */
static Doc *build_doc(const Options *options, const TrafficFabric *fabric,
                      const TrafficReport *report, GError **error)
{
    SourceRequest request = options->source;
    request.papers_only = true;
    g_autoptr(Source) played = fabric->source->twin ? source_open(&request, error) : NULL;
    if (fabric->source->twin && !played)
        return NULL;
    const Evidence *evidence = (played ? played : fabric->source)->evidence;
    g_autoptr(Rules) rules = rules_load(NULL, NULL);
    g_autoptr(Inspection) inspection = evidence->latest ? inspect(evidence, rules) : NULL;
    return traffic_doc(doc_new("Traffic report", report->title,
                               "Simulated packet by packet, and not measured.",
                               evidence->simulated),
                       report, inspection);
}

static int run(const Options *options, Output *output, GError **error)
{
    Request request = {0};
    g_auto(TrafficFabric) fabric = {0};
    if (!parse(&request, error) ||
        !traffic_fabric_open(&fabric, &options->source, &request.choices, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GArray) flows =
        typed.flows ? flow_list_read(typed.flows, fabric.snapshot->topology,
                                     request.pattern.each.sender, error)
                    : pattern_flows(fabric.packets, fabric.layout, &request.pattern, error);
    g_autoptr(Experiment) experiment =
        flows && classes_exist(&fabric, flows, error)
            ? experiment_run(fabric.packets, fabric.layout, flows, output_wants_doc(options),
                             show_progress, error)
            : NULL;
    progress_erase();
    if (!experiment)
        return EXIT_BAD_INPUT;
    if (fabric.live) {
        state_lock(fabric.live);
        packets_count(fabric.live, fabric.packets, experiment->sim);
        state_unlock(fabric.live);
        output->done = "the twin's counters have the traffic";
    }
    TrafficReport report = {fabric.source->title, experiment, fabric.premises,
                            request.pattern.pattern == PATTERN_VICTIM, typed.all};
    if (output_wants_doc(options) &&
        !output_doc(options, build_doc(options, &fabric, &report, error), error))
        return EXIT_BAD_INPUT;
    if (options->json) {
        output->json = traffic_json(&report);
    } else {
        traffic_summary(&output->page, &report);
        traffic_details(&output->page, &report);
    }
    return EXIT_DONE;
}

const Command COMMAND_TRAFFIC = {
    .name = "traffic",
    .arguments = "[SOURCE...]",
    .summary = "Run flows packet by packet, and find the roots of congestion",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
