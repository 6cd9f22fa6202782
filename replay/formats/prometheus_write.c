/* Prometheus's text format, version 0.0.4. An unknown reading has no sample. */
#include "replay/formats/writers.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
typedef struct {
    const char *name;
    Field field;
    double scale; /* to the base unit that Prometheus wants */
    const char *help;
} Metric;

static const Metric METRICS[] = {
    {"device_uptime_seconds", FIELD_UPTIME_S, 1, "Time since the device started"},
    {"device_temperature_celsius", FIELD_CHIP_TEMPERATURE_C, 1, "Temperature of a switch's chip"},
    {"device_failed_power_supplies", FIELD_FAILED_POWER_SUPPLIES, 1, "Supplies that give no power"},
    {"device_failed_fans", FIELD_FAILED_FANS, 1, "Fans that are out of their range"},
    {"device_manager_state", FIELD_SM_STATE, 1, "Subnet manager here: 2 standby, 3 master"},
    {"port_state", FIELD_LOGICAL_STATE, 1, "Of a link that is up: 2 initializing, 4 active"},
    {"port_lanes", FIELD_WIDTH, 1, "Active width"},
    {"port_symbol_errors_total", FIELD_SYMBOL_ERRORS, 1, "SymbolErrorCounter"},
    {"port_link_recoveries_total", FIELD_LINK_RECOVERIES, 1, "LinkErrorRecoveryCounter"},
    {"port_link_downed_total", FIELD_LINK_DOWNED, 1, "LinkDownedCounter"},
    {"port_receive_errors_total", FIELD_RCV_ERRORS, 1, "PortRcvErrors"},
    {"port_transmit_discards_total", FIELD_XMIT_DISCARDS, 1, "PortXmitDiscards"},
    {"port_transmit_wait_ticks_total", FIELD_XMIT_WAIT, 1, "PortXmitWait"},
    {"port_transmit_bytes_total", FIELD_XMIT_WORDS, 4, "PortXmitData, times four"},
    {"port_receive_bytes_total", FIELD_RCV_WORDS, 4, "PortRcvData, times four"},
    {"port_ber_window_seconds", FIELD_BER_WINDOW_S, 1, "Time that the error ratios cover"},
    {"port_raw_ber_ratio", FIELD_RAW_BER, 1, "Bit error ratio before FEC"},
    {"port_effective_ber_ratio", FIELD_EFFECTIVE_BER, 1, "Bit error ratio after FEC"},
    {"port_symbol_ber_ratio", FIELD_SYMBOL_BER, 1, "Bit error ratio after retransmission"},
    {"module_temperature_celsius", FIELD_MODULE_TEMPERATURE_C, 1, "Temperature of an optic"},
    {"lane_raw_errors_total", FIELD_RAW_ERRORS, 1, "Wrong bits before FEC"},
    {"lane_receive_power_dbm", FIELD_RX_POWER_DBM, 1, "Optical power received"},
    {"lane_transmit_power_dbm", FIELD_TX_POWER_DBM, 1, "Optical power sent"},
    {"lane_bias_amperes", FIELD_BIAS_MA, 1e-3, "Laser bias current"},
};

typedef struct {
    const Snapshot *snapshot;
    GPtrArray *node_labels; /* of text, by node; NULL for a node that is not shown */
    GString *out;
} Writer;

/* A device chooses its own name, so it may hold anything. */
static void put_label(GString *out, const char *name, const char *value)
{
    g_autofree char *valid = words_printable(value ? value : "");
    g_string_append_printf(out, ",%s=\"", name);
    for (const char *c = valid; *c; c++) {
        if (strchr("\\\"", *c))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

static char *labels_of(const Topology *topology, NodeId node)
{
    if (topology->nodes[node].kind == NODE_AGGREGATION)
        return NULL;
    GString *labels = g_string_new(NULL);
    g_string_printf(labels, "guid=\"0x%016" G_GINT64_MODIFIER "x\"", topology->nodes[node].guid);
    put_label(labels, "name", topology_node_label(topology, node));
    return g_string_free(labels, FALSE);
}

static void put_family(GString *out, const char *name, const char *help)
{
    g_string_append_printf(out, "# HELP infiniband_%s %s.\n# TYPE infiniband_%s %s\n", name, help,
                           name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* Writes a sample up to its last label. False, with nothing written, if the row is not shown. */
static bool begin_sample(const Writer *writer, const char *name, Scope scope, size_t row)
{
    const Topology *topology = writer->snapshot->topology;
    PortId port = scope == SCOPE_NODE ? NO_ID : scope == SCOPE_LANE ? row / LANES : row;
    const char *labels =
        writer->node_labels->pdata[port == NO_ID ? row : topology->ports[port].node];
    if (!labels || (port != NO_ID && topology->ports[port].peer != NO_ID &&
                    !topology_is_cabled(topology, port)))
        return false;
    g_string_append_printf(writer->out, "infiniband_%s{%s", name, labels);
    if (port != NO_ID)
        g_string_append_printf(writer->out, ",port=\"%u\"", topology->ports[port].number);
    if (scope == SCOPE_LANE)
        g_string_append_printf(writer->out, ",lane=\"%zu\"", row % LANES);
    return true;
}

static void end_sample(const Writer *writer, double value)
{
    g_string_append_printf(writer->out, "} %.15g\n", value);
}

static void put_devices(const Writer *writer)
{
    const Snapshot *snapshot = writer->snapshot;
    put_family(writer->out, "device_info", "A switch or an adapter");
    for (NodeId node = 0; node < snapshot->topology->node_count; node++) {
        if (!begin_sample(writer, "device_info", SCOPE_NODE, node))
            continue;
        put_label(writer->out, "kind",
                  snapshot->topology->nodes[node].kind == NODE_SWITCH ? "switch" : "adapter");
        put_label(writer->out, "firmware", snapshot_text(snapshot, FIELD_FIRMWARE, node));
        put_label(writer->out, "psid", snapshot_text(snapshot, FIELD_PSID, node));
        end_sample(writer, 1);
    }
}

static void put_ports(const Writer *writer)
{
    const Snapshot *snapshot = writer->snapshot;
    const Topology *topology = snapshot->topology;
    put_family(writer->out, "port_info", "What a port leads to, and its module");
    for (PortId port = 0; port < topology->port_count; port++) {
        PortId peer = topology->ports[port].peer;
        Speed speed = snapshot_number(snapshot, FIELD_SPEED, port);
        if (!begin_sample(writer, "port_info", SCOPE_PORT, port))
            continue;
        put_label(writer->out, "peer", peer == NO_ID ? NULL : topology_port_label(topology, peer));
        put_label(writer->out, "speed", speed ? speed_name(speed) : NULL);
        put_label(writer->out, "module_part", snapshot_text(snapshot, FIELD_MODULE_PART, port));
        put_label(writer->out, "module_serial", snapshot_text(snapshot, FIELD_MODULE_SERIAL, port));
        end_sample(writer, 1);
    }
    put_family(writer->out, "port_up", "1 if the physical link is up");
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology->ports[port].state != LINK_UNREAD &&
            begin_sample(writer, "port_up", SCOPE_PORT, port))
            end_sample(writer, topology->ports[port].state == LINK_UP);
}

static void put_metric(const Writer *writer, const Metric *metric)
{
    put_family(writer->out, metric->name, metric->help);
    size_t rows = snapshot_rows(writer->snapshot, metric->field);
    for (size_t row = 0; row < rows; row++)
        if (snapshot_known(writer->snapshot, metric->field, row) &&
            begin_sample(writer, metric->name, FIELDS[metric->field].scope, row))
            end_sample(writer, metric->scale * snapshot_real(writer->snapshot, metric->field, row));
}

void write_prometheus(const Snapshot *snapshot, GString *out)
{
    g_autoptr(GPtrArray) node_labels = g_ptr_array_new_with_free_func(g_free);
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        g_ptr_array_add(node_labels, labels_of(snapshot->topology, node));
    const Writer writer = {snapshot, node_labels, out};
    put_family(out, "clock_seconds", "The time of these readings on the fabric's clock");
    g_string_append_printf(out, "infiniband_clock_seconds %" G_GINT64_FORMAT "\n", snapshot->taken);
    put_devices(&writer);
    put_ports(&writer);
    for (size_t i = 0; i < G_N_ELEMENTS(METRICS); i++)
        put_metric(&writer, &METRICS[i]);
}
