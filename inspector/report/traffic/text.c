#include "inspector/report/doc/page_table.h"
#include "inspector/report/traffic/traffic.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

enum { INDENT = 2, FLOWS_LISTED = 20, PORTS_LISTED = 12, TREES_LISTED = 8 };

static const char *const FAILURES[] = {[FLOW_RUNNING] = "deadlocked for ever",
                                       [FLOW_NO_PATH] = "no path",
                                       [FLOW_NO_PARTITION] = "no partition in common",
                                       [FLOW_OUT_OF_RETRIES] = "out of retries",
                                       [FLOW_NO_GID] = "wrong GID index"};

static const Topology *topology_of(const Experiment *experiment)
{
    return experiment->fabric->snapshot->topology;
}

static bool is_ethernet(const Experiment *experiment)
{
    return topology_is_ethernet(topology_of(experiment));
}

/* A full port's own switch pauses its inputs. A starved port is paused by its neighbour. */
const char *traffic_pause_origin(const Experiment *experiment, const CongestionTree *tree)
{
    const Topology *topology = topology_of(experiment);
    if (!is_ethernet(experiment) || tree->kind == ROOT_LOOP)
        return NULL;
    return topology_node_label(topology, tree->kind == ROOT_FULL
                                             ? topology->ports[tree->root].node
                                             : topology_neighbour(topology, tree->root));
}

const char *traffic_flow_label(const Experiment *experiment, unsigned flow)
{
    const FlowOrder *order = &g_array_index(experiment->flows, FlowOrder, flow);
    return words_intern("%s to %s", topology_port_label(topology_of(experiment), order->from),
                        topology_port_label(topology_of(experiment), order->to));
}

static int compare_ports(gconstpointer a, gconstpointer b, gpointer sim)
{
    PortResult x = packet_sim_port(sim, *(const PortId *)a);
    PortResult y = packet_sim_port(sim, *(const PortId *)b);
    if ((x.rcv_discards > 0) != (y.rcv_discards > 0))
        return x.rcv_discards > 0 ? -1 : 1;
    return x.waited_s != y.waited_s ? (x.waited_s < y.waited_s) - (x.waited_s > y.waited_s)
                                    : (x.peak_queue_bytes < y.peak_queue_bytes) -
                                          (x.peak_queue_bytes > y.peak_queue_bytes);
}

GArray *traffic_notable_ports(const Experiment *experiment)
{
    GArray *ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    for (PortId port = 0; port < topology_of(experiment)->port_count; port++) {
        PortResult result = packet_sim_port(experiment->sim, port);
        uint64_t of_ethernet = result.pauses_sent + result.pauses_received + result.rcv_discards +
                               result.cnps_sent + result.cnps_handled + result.cnps_ignored +
                               result.out_of_sequence;
        if (result.waited_s > 0 ||
            result.discards + result.resends + result.peak_queue_bytes + of_ethernet > 0)
            g_array_append_val(ports, port);
    }
    g_array_sort_with_data(ports, compare_ports, experiment->sim);
    return ports;
}

static const char *time_words(double time_s)
{
    return time_s < 0.01 ? words_intern("%.1f us", 1e6 * time_s)
           : time_s < 1  ? words_intern("%.2f ms", 1e3 * time_s)
                         : words_intern("%.3f s", time_s);
}

static void summarise_ethernet(Page *page, const Experiment *experiment)
{
    PortResult all = {0};
    for (PortId port = 0; port < topology_of(experiment)->port_count; port++) {
        PortResult result = packet_sim_port(experiment->sim, port);
        all.pauses_sent += result.pauses_sent;
        all.marks += result.marks;
        all.cnps_sent += result.cnps_sent;
        all.storms += result.storms;
    }
    page_paragraph(page, 0, INK_PLAIN, "Ports counted %s, %s and %s.",
                   words_count(all.pauses_sent, "pause frame"), words_count(all.marks, "ECN mark"),
                   words_count(all.cnps_sent, "CNP"));
    if (all.storms > 0)
        page_paragraph(page, 0, INK_BAD, "The PFC watchdog caught %s.",
                       words_count(all.storms, "storm"));
}

void traffic_summary(Page *page, const TrafficReport *report)
{
    const Experiment *experiment = report->experiment;
    unsigned count = experiment->flows->len;
    unsigned unfinished = 0;
    for (unsigned flow = 0; flow < count; flow++)
        unfinished += packet_sim_flow(experiment->sim, flow).state != FLOW_DONE;
    PacketCount packets = packet_sim_count(experiment->sim);
    page_paragraph(page, 0, INK_BOLD, "%s: %s, simulated packet by packet", report->title,
                   words_count(count, "flow"));
    if (unfinished < count)
        page_paragraph(page, 0, INK_PLAIN, "The last finished at %s, after %s.",
                       time_words(experiment->last_s), words_count(packets.hops, "packet hop"));
    if (unfinished > 0)
        page_paragraph(page, 0, INK_BAD, "%s did not finish.", words_count(unfinished, "flow"));
    if (is_ethernet(experiment))
        summarise_ethernet(page, experiment);
    if (packets.discarded > 0)
        page_paragraph(page, 0, INK_BAD, "%s %s.",
                       is_ethernet(experiment) ? "Ports dropped" : "Switches discarded",
                       words_count(packets.discarded, "packet"));
    if (report->has_victim && !isnan(experiment_flow_gbps(experiment, count - 1)))
        page_paragraph(page, 0, INK_PLAIN, "The victim, %s, got %.1f Gb/s.",
                       traffic_flow_label(experiment, count - 1),
                       experiment_flow_gbps(experiment, count - 1));
}

/* Those that did not finish come first. */
static int compare_flows(gconstpointer a, gconstpointer b, gpointer experiment)
{
    double x = fmax(experiment_flow_gbps(experiment, *(const unsigned *)a), -1);
    double y = fmax(experiment_flow_gbps(experiment, *(const unsigned *)b), -1);
    return (x > y) - (x < y);
}

static void write_flow(Doc *table, const Experiment *experiment, unsigned flow)
{
    const FlowOrder *order = &g_array_index(experiment->flows, FlowOrder, flow);
    FlowResult result = packet_sim_flow(experiment->sim, flow);
    DOC_CELLS(table, topology_port_label(topology_of(experiment), order->from),
              topology_port_label(topology_of(experiment), order->to), words_bytes(order->bytes));
    if (result.state == FLOW_DONE)
        doc_number_cell(table, 1e6 * result.finish_s);
    else
        doc_cell(table, INK_BAD, "%s",
                 result.state == FLOW_RUNNING && is_ethernet(experiment) ? "paused for ever"
                                                                         : FAILURES[result.state]);
    doc_number_cell(table, experiment_flow_gbps(experiment, flow));
    doc_number_cell(table, 1e6 * result.mean_latency_s);
    doc_number_cell(table, 1e6 * result.worst_latency_s);
}

static void write_flows(Page *page, const TrafficReport *report)
{
    const Experiment *experiment = report->experiment;
    unsigned count = experiment->flows->len;
    bool cut = !report->all && count > FLOWS_LISTED;
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(unsigned), count);
    for (unsigned flow = 0; flow < count; flow++)
        g_array_append_val(order, flow);
    if (cut)
        g_array_sort_with_data(order, compare_flows, (gpointer)experiment);
    page_heading(page, cut ? "The slowest flows, and the fastest" : "Flows");
    Doc *table =
        page_table(page, "From|To|>Size|>Finish (us)|>Gb/s|>Mean latency (us)|>Worst (us)");
    for (unsigned i = 0; i < count; i++)
        if (!cut || i + 1 < FLOWS_LISTED || i + 1 == count)
            write_flow(table, experiment, g_array_index(order, unsigned, i));
    page_end_table(page, INDENT, table);
    if (cut)
        page_paragraph(page, INDENT, INK_DIM, "--all and --json list all %s.", words_number(count));
}

static const char *tree_words(const Experiment *experiment, const CongestionTree *tree)
{
    const Topology *topology = topology_of(experiment);
    const char *origin = traffic_pause_origin(experiment, tree);
    if (!origin)
        return congestion_words(topology, tree);
    const char *root = topology_port_label(topology, tree->root);
    if (tree->kind == ROOT_FULL)
        return words_intern("The pauses start at %s. %s", origin, congestion_words(topology, tree));
    return words_intern("The pauses start at %s, which holds up %s%s", origin, root,
                        tree->victims->len
                            ? words_intern(" and %s", words_count(tree->victims->len, "other port"))
                            : "");
}

static void write_trees(Page *page, const TrafficReport *report)
{
    const GArray *trees = report->experiment->trees;
    unsigned listed = report->all ? trees->len : MIN(trees->len, TREES_LISTED);
    page_heading(page, "Roots of congestion");
    for (unsigned i = 0; i < listed; i++)
        page_bullet(page, INDENT,
                    words_intern("%s.", tree_words(report->experiment,
                                                   &g_array_index(trees, CongestionTree, i))));
    if (listed < trees->len)
        page_paragraph(page, INDENT, INK_DIM, "--all and --json list all %s.",
                       words_number(trees->len));
    if (trees->len == 0)
        page_paragraph(page, INDENT, INK_PLAIN, "None: no port %s for long.",
                       is_ethernet(report->experiment) ? "was paused" : "waited");
}

static void write_ports(Page *page, const TrafficReport *report)
{
    const Experiment *experiment = report->experiment;
    const Topology *topology = topology_of(experiment);
    g_autoptr(GArray) ports = traffic_notable_ports(experiment);
    g_autofree bool *roots = g_new0(bool, topology->port_count);
    if (ports->len == 0)
        return;
    FOR_EACH (const CongestionTree, tree, experiment->trees)
        roots[tree->root] = tree - (const CongestionTree *)experiment->trees->data < TREES_LISTED;
    bool ethernet = is_ethernet(experiment);
    page_heading(page,
                 ethernet ? "Ports that paused, queued or dropped" : "Ports that waited or queued");
    Doc *table = page_table(
        page, ethernet ? "Port|Towards|>Paused (us)|>Peak queue|>Marked|>Dropped|>Pauses sent"
                       : "Port|Towards|>Waited (us)|>Peak queue|>Marked|>Discarded");
    unsigned listed = 0;
    /* A full root does not wait, and would come last. */
    for (int as_root = 1; as_root >= 0; as_root--)
        FOR_EACH_VALUE (PortId, port, ports) {
            if (roots[port] != as_root || (!report->all && listed >= PORTS_LISTED))
                continue;
            PortResult result = packet_sim_port(experiment->sim, port);
            DOC_CELLS(table, topology_port_label(topology, port),
                      topology_node_label(topology, topology_neighbour(topology, port)));
            doc_number_cell(table, 1e6 * result.waited_s);
            DOC_CELLS(
                table, result.peak_queue_bytes ? words_bytes(result.peak_queue_bytes) : DOC_DASH,
                words_number(result.marks), words_number(result.discards + result.rcv_discards));
            if (ethernet)
                DOC_CELLS(table, words_number(result.pauses_sent));
            listed++;
        }
    page_end_table(page, INDENT, table);
    if (listed < ports->len)
        page_paragraph(page, INDENT, INK_DIM, "--all and --json list all %s.",
                       words_number(ports->len));
}

void traffic_details(Page *page, const TrafficReport *report)
{
    write_flows(page, report);
    write_trees(page, report);
    write_ports(page, report);
    page_heading(page, "What the run assumes");
    FOR_EACH_POINTER (const char, premise, report->premises)
        page_bullet(page, INDENT, premise);
}
