#include "replay/io/json.h"

#include "inspector/report/traffic/traffic.h"
#include "models/fabric/labels.h"

const char *const FLOW_STATE_KEYS[] = {"deadlocked",   "done",           "no-path",
                                       "no-partition", "out-of-retries", "no-gid"};

static json_t *port_name(const Experiment *experiment, PortId port)
{
    return json_text(topology_port_label(experiment->fabric->snapshot->topology, port));
}

static json_t *flow_json(const Experiment *experiment, unsigned flow)
{
    const FlowOrder *order = &g_array_index(experiment->flows, FlowOrder, flow);
    FlowResult result = packet_sim_flow(experiment->sim, flow);
    return json_pack("{so so sI sf si ss sI so so so so}", "from",
                     port_name(experiment, order->from), "to", port_name(experiment, order->to),
                     "bytes", (json_int_t)order->bytes, "start_us", 1e6 * order->start_s, "class",
                     order->level, "state", FLOW_STATE_KEYS[result.state], "delivered_bytes",
                     (json_int_t)result.delivered_bytes, "finish_us",
                     json_figure(1e6 * result.finish_s), "gbps",
                     json_figure(experiment_flow_gbps(experiment, flow)), "latency_us",
                     json_figure(1e6 * result.mean_latency_s), "worst_latency_us",
                     json_figure(1e6 * result.worst_latency_s));
}

static json_t *ethernet_json(const PortResult *result)
{
    return json_pack(
        "{sI sf sI sI sI sI sI sI sI}", "pauses_received", (json_int_t)result->pauses_received,
        "paused_us", 1e6 * result->waited_s, "rcv_discards", (json_int_t)result->rcv_discards,
        "storms", (json_int_t)result->storms, "marks_received", (json_int_t)result->marks_received,
        "cnps_sent", (json_int_t)result->cnps_sent, "cnps_handled",
        (json_int_t)result->cnps_handled, "cnps_ignored", (json_int_t)result->cnps_ignored,
        "out_of_sequence", (json_int_t)result->out_of_sequence);
}

static json_t *port_json(const Experiment *experiment, PortId port)
{
    PortResult result = packet_sim_port(experiment->sim, port);
    json_t *json = json_pack(
        "{so sI sI sI sI sI sI}", "port", port_name(experiment, port), "xmit_wait",
        (json_int_t)(result.waited_s / WAIT_TICK_S), "discards",
        (json_int_t)result.discards + (json_int_t)result.rcv_discards, "pauses",
        (json_int_t)result.pauses_sent, "ecn_marks", (json_int_t)result.marks, "peak_queue_bytes",
        (json_int_t)result.peak_queue_bytes, "resends", (json_int_t)result.resends);
    if (topology_is_ethernet(experiment->fabric->snapshot->topology))
        json_object_update_new(json, ethernet_json(&result));
    return json;
}

static json_t *tree_json(const Experiment *experiment, const CongestionTree *tree)
{
    json_t *victims = json_array();
    FOR_EACH_VALUE (PortId, port, tree->victims)
        json_array_append_new(victims, port_name(experiment, port));
    const char *origin = traffic_pause_origin(experiment, tree);
    return json_pack("{so ss so* so}", "root", port_name(experiment, tree->root), "kind",
                     ROOT_KEYS[tree->kind], "pause_origin", origin ? json_text(origin) : NULL,
                     "victims", victims);
}

json_t *traffic_json(const TrafficReport *report)
{
    const Experiment *experiment = report->experiment;
    g_autoptr(GArray) notable = traffic_notable_ports(experiment);
    json_t *flows = json_array();
    json_t *ports = json_array();
    json_t *trees = json_array();
    for (unsigned flow = 0; flow < experiment->flows->len; flow++)
        json_array_append_new(flows, flow_json(experiment, flow));
    FOR_EACH_VALUE (PortId, port, notable)
        json_array_append_new(ports, port_json(experiment, port));
    FOR_EACH (const CongestionTree, tree, experiment->trees)
        json_array_append_new(trees, tree_json(experiment, tree));
    return json_pack("{si so ss so sI so so so}", "schema", JSON_SCHEMA, "title",
                     json_text(report->title), "origin", "simulated", "flows", flows, "packet_hops",
                     (json_int_t)packet_sim_hops(experiment->sim), "ports", ports, "trees", trees,
                     "notes", json_texts(report->premises));
}
