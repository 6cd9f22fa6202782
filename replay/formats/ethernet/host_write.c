/* A host's outputs. */
#include "replay/formats/ethernet/writers.h"

#include "models/link/lossless.h"
#include "models/link/optics.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/formats/readings.h"
#include "replay/formats/writers.h"

#include <inttypes.h>

#define RULE "-------------------------------------------------------------------------------\n"

typedef struct {
    const Snapshot *snapshot;
    NodeId node;
    PortId port;
    const char *name, *interface;
    GString *out;
} Adapter;

/* A second port counts only if it is in use. */
static void each_adapter(const Snapshot *snapshot, const ShownDevice *device, GString *out,
                         void (*write)(const Adapter *adapter))
{
    const Topology *topology = snapshot->topology;
    for (const NodeId *node = device->nodes; node < device->nodes + device->node_count; node++)
        FOR_EACH_PORT (port, topology, *node) {
            const Port *own = &topology->ports[port];
            const char *name = shown_adapter_name(&topology->nodes[*node]);
            if (own->number == 1 || own->state == LINK_UP)
                write(
                    &(Adapter){snapshot, *node, port, name, shown_port_name(topology, port), out});
        }
}

static size_t row_of(const Adapter *adapter, Field field)
{
    return FIELDS[field].scope == SCOPE_NODE ? adapter->node : adapter->port;
}

static bool knows(const Adapter *adapter, Field field)
{
    return snapshot_known(adapter->snapshot, field, row_of(adapter, field));
}

static uint64_t number(const Adapter *adapter, Field field)
{
    return snapshot_number(adapter->snapshot, field, row_of(adapter, field));
}

/* A line of `before`, `key` and the reading, if that is known. */
static void put(const Adapter *adapter, const char *before, const char *key, Field field)
{
    if (!knows(adapter, field))
        return;
    bool in_words = field == FIELD_RCV_WORDS || field == FIELD_XMIT_WORDS;
    if (FIELDS[field].type == TYPE_TEXT || FIELDS[field].type == TYPE_IDENTITY)
        g_string_append_printf(
            adapter->out, "%s%s%s\n", before, key,
            writer_plain(snapshot_text(adapter->snapshot, field, row_of(adapter, field))));
    else
        g_string_append_printf(adapter->out, "%s%s%" PRIu64 "\n", before, key,
                               number(adapter, field) * (in_words ? WORD_BYTES : 1));
}

void write_system(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    NodeId node = device->nodes[0];
    if (snapshot->taken != MOMENT_UNKNOWN)
        g_string_append_printf(out, "%s\n", moment_iso8601(snapshot->taken));
    g_string_append_printf(out, "/proc/sys/kernel/hostname:%s\n",
                           shown_host_name(&snapshot->topology->nodes[node]));
    if (snapshot_known(snapshot, FIELD_UPTIME_S, node))
        g_string_append_printf(out, "/proc/uptime:%" PRIu64 ".00 0.00\n",
                               snapshot_number(snapshot, FIELD_UPTIME_S, node));
    put(&(Adapter){snapshot, node, .out = out},
        "/etc/nccl.conf:", "NCCL_IB_GID_INDEX=", FIELD_CONFIGURED_GID_INDEX);
}

static void put_neighbour(const Adapter *adapter)
{
    const Topology *topology = adapter->snapshot->topology;
    PortId peer = topology->ports[adapter->port].peer;
    if (peer == NO_ID)
        return;
    const Node *far = topology_owner(topology, peer);
    g_string_append_printf(
        adapter->out,
        "Interface:    %s, via: LLDP, RID: 1, Time: 0 day, 00:00:30\n"
        "  Chassis:\n    ChassisID:    mac %s\n    SysName:      %s\n"
        "  Port:\n    PortID:       local %s\n    TTL:          120\n" RULE,
        adapter->interface, mac_text(shown_mac(topology, topology->ports[peer].node)).text,
        shown_host_name(far),
        (far->kind == NODE_SWITCH ? shown_port_alias : shown_port_name)(topology, peer));
}

void write_lldpctl(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    g_string_append(out, RULE "LLDP neighbors:\n" RULE);
    each_adapter(snapshot, device, out, put_neighbour);
}

static void put_files(const Adapter *adapter)
{
    static const KeyedField FILES[] = {
        {"fw_ver:", FIELD_FIRMWARE},
        {"board_id:", FIELD_PSID},
        {"tc/1/traffic_class:Global tclass=", FIELD_TRAFFIC_CLASS},
        {"ports/1/hw_counters/np_cnp_sent:", FIELD_CNPS_SENT},
        {"ports/1/hw_counters/np_ecn_marked_roce_packets:", FIELD_ECN_MARKS},
        {"ports/1/hw_counters/out_of_sequence:", FIELD_OUT_OF_SEQUENCE},
        {"ports/1/hw_counters/rp_cnp_handled:", FIELD_CNPS_HANDLED},
        {"ports/1/hw_counters/rp_cnp_ignored:", FIELD_CNPS_IGNORED}};
    const Topology *topology = adapter->snapshot->topology;
    GString *out = adapter->out;
    g_autofree char *folder = g_strdup_printf("/sys/class/infiniband/%s/", adapter->name);
    g_autofree char *net = g_strdup_printf("%sdevice/net/%s/", folder, adapter->interface);
    unsigned place = topology->ports[adapter->port].number - 1;
    for (size_t i = 0; place == 0 && i < G_N_ELEMENTS(FILES); i++)
        put(adapter, folder, FILES[i].key, FILES[i].field);
    if (topology->nodes[adapter->node].device_id)
        g_string_append_printf(out, "%sdevice/device:0x%04x\n", folder,
                               topology->nodes[adapter->node].device_id);
    g_string_append_printf(out, "%sports/1/link_layer:Ethernet\n%saddress:%s\n", folder, net,
                           mac_text(shown_port_mac(topology, adapter->port)).text);
    g_string_append_printf(out, "%sdev_port:%u\n", net, place);
    put(adapter, net, "mtu:", FIELD_FRAME_BYTES);
    for (unsigned i = 0; knows(adapter, FIELD_DCQCN_PRIORITIES) && i < ETHERNET_PRIORITIES; i++)
        g_string_append_printf(out, "%secn/roce_rp/enable/%u:%u\n", net, i,
                               (unsigned)(number(adapter, FIELD_DCQCN_PRIORITIES) >> i & 1));
}

void write_sysfs(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    each_adapter(snapshot, device, out, put_files);
}

static void put_gid(const Adapter *adapter)
{
    uint32_t address = number(adapter, FIELD_IPV4);
    if (address && knows(adapter, FIELD_GID_INDEX))
        g_string_append_printf(
            adapter->out,
            "%s\t%u\t%" PRIu64 "\t0000:0000:0000:0000:0000:ffff:%04x:%04x\t%u.%u.%u.%u  \tv2\t%s\n",
            adapter->name, adapter->snapshot->topology->ports[adapter->port].number,
            number(adapter, FIELD_GID_INDEX), address >> 16, address & UINT16_MAX, address >> 24,
            (uint8_t)(address >> 16), (uint8_t)(address >> 8), (uint8_t)address,
            adapter->interface);
}

void write_show_gids(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    g_string_append(out, "DEV\tPORT\tINDEX\tGID\t\t\t\t\tIPv4  \t\tVER\tDEV\n"
                         "---\t----\t-----\t---\t\t\t\t\t------------  \t---\t---\n");
    each_adapter(snapshot, device, out, put_gid);
}

static void put_dscps(GString *out, const char *map)
{
    g_string_append(out, "dscp2prio mapping:\n");
    for (int priority = 0; priority < ETHERNET_PRIORITIES; priority++) {
        if (!strchr(map, '0' + priority))
            continue;
        g_string_append_printf(out, "\tprio:%d dscp:", priority);
        for (size_t dscp = MIN(strlen(map), DSCP_VALUES); dscp-- > 0;)
            if (map[dscp] == '0' + priority)
                g_string_append_printf(out, "%02zu,", dscp);
        g_string_append_c(out, '\n');
    }
}

static void put_classes(const Adapter *adapter)
{
    GString *out = adapter->out;
    if (!knows(adapter, FIELD_TRUSTS_DSCP) || !knows(adapter, FIELD_PFC_PRIORITIES))
        return;
    g_string_append_printf(
        out, "== mlnx_qos -i %s\nDCBX mode: OS controlled\nPriority trust state: %s\n",
        adapter->interface, number(adapter, FIELD_TRUSTS_DSCP) ? "dscp" : "pcp");
    if (number(adapter, FIELD_TRUSTS_DSCP) && knows(adapter, FIELD_DSCP_MAP))
        put_dscps(out, snapshot_text(adapter->snapshot, FIELD_DSCP_MAP, adapter->port));
    g_string_append(out, "PFC configuration:\n\tpriority    0   1   2   3   4   5   6   7\n"
                         "\tenabled  ");
    for (unsigned priority = 0; priority < ETHERNET_PRIORITIES; priority++)
        g_string_append(out,
                        number(adapter, FIELD_PFC_PRIORITIES) >> priority & 1 ? "   1" : "   0");
    g_string_append_c(out, '\n');
}

void write_mlnx_qos(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    each_adapter(snapshot, device, out, put_classes);
}

static void put_link(const Adapter *adapter)
{
    const Snapshot *snapshot = adapter->snapshot;
    GString *out = adapter->out;
    LinkState state = snapshot->topology->ports[adapter->port].state;
    uint64_t mbps = ethernet_link_mbps(snapshot, adapter->port);
    g_string_append_printf(out, "Settings for %s:\n", adapter->interface);
    if (mbps)
        g_string_append_printf(out, "\tSpeed: %" PRIu64 "Mb/s\n", mbps);
    put(adapter, "\t", "Lanes: ", FIELD_WIDTH);
    if (state != LINK_UNREAD)
        g_string_append_printf(out, "\tLink detected: %s\n",
                               state == LINK_UP                                ? "yes"
                               : number(adapter, FIELD_MEDIUM) == MEDIUM_EMPTY ? "no (No cable)"
                                                                               : "no");
    const char *configured = shown_fec(snapshot, FIELD_CONFIGURED_FEC, adapter->port, "RS", "Off");
    const char *active = shown_fec(snapshot, FIELD_FEC, adapter->port, "RS", "Off");
    if (configured || active)
        g_string_append_printf(out, "FEC parameters for %s:\n", adapter->interface);
    if (configured)
        g_string_append_printf(out, "Supported/Configured FEC encodings: %s\n", configured);
    if (active)
        g_string_append_printf(out, "Active FEC encoding: %s\n", active);
}

void write_ethtool(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    each_adapter(snapshot, device, out, put_link);
}

/* The bits are those that give the snapshot's ratio, so that it reads back the same. */
static void put_bits(const Adapter *adapter)
{
    const Snapshot *snapshot = adapter->snapshot;
    double bits = snapshot_real(snapshot, FIELD_BER_WINDOW_S, adapter->port) *
                  snapshot_link_gbps(snapshot, adapter->port) * 1e9;
    double corrected = bits * snapshot_real(snapshot, FIELD_RAW_BER, adapter->port);
    if (bits > 0)
        g_string_append_printf(adapter->out, "     rx_bits_phy: %.0f\n", fmod(bits, 0x1p64));
    if (corrected >= 0)
        g_string_append_printf(adapter->out, "     rx_corrected_bits_phy: %.0f\n", corrected);
    for (unsigned lane = 0; lane < LANES; lane++)
        if (snapshot_known(snapshot, FIELD_RAW_ERRORS, lane_row(adapter->port, lane)))
            g_string_append_printf(
                adapter->out, "     rx_err_lane_%u_phy: %" PRIu64 "\n", lane,
                snapshot_number(snapshot, FIELD_RAW_ERRORS, lane_row(adapter->port, lane)));
}

static void put_counters(const Adapter *adapter)
{
    static const KeyedField COUNTERS[] = {{"rx_crc_errors_phy: ", FIELD_RCV_ERRORS},
                                          {"tx_bytes_phy: ", FIELD_XMIT_WORDS},
                                          {"rx_bytes_phy: ", FIELD_RCV_WORDS},
                                          {"rx_discards_phy: ", FIELD_RCV_DISCARDS},
                                          {"tx_discards_phy: ", FIELD_XMIT_DISCARDS},
                                          {"link_down_events_phy: ", FIELD_LINK_DOWNED},
                                          {"rx_pcs_symbol_err_phy: ", FIELD_EFFECTIVE_ERRORS},
                                          {"rx_prio3_pause: ", FIELD_PAUSES_RECEIVED},
                                          {"rx_prio3_pause_duration: ", FIELD_PAUSED_US},
                                          {"tx_prio3_pause: ", FIELD_PAUSES_SENT},
                                          {"tx_pause_storm_warning_events: ", FIELD_PAUSE_STORMS}};
    g_string_append_printf(adapter->out, "== ethtool -S %s\nNIC statistics:\n", adapter->interface);
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++)
        put(adapter, "     ", COUNTERS[i].key, COUNTERS[i].field);
    put_bits(adapter);
}

void write_ethtool_counters(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    each_adapter(snapshot, device, out, put_counters);
}

static void put_power(GString *out, const char *key, double dbm)
{
    if (!isnan(dbm))
        g_string_append_printf(out, "\t%-41s : %.4f mW / %.2f dBm\n", key, pow(10, dbm / 10), dbm);
}

static void put_lanes(const Adapter *adapter)
{
    const Snapshot *snapshot = adapter->snapshot;
    for (unsigned lane = 0; lane < LANES; lane++) {
        size_t row = lane_row(adapter->port, lane);
        char key[sizeof "Rcvr signal avg optical power (Channel 1)"];
        if (snapshot_known(snapshot, FIELD_BIAS_MA, row))
            g_string_append_printf(adapter->out,
                                   "\tLaser tx bias current (Channel %u)         : %.3f mA\n",
                                   lane + 1, snapshot_real(snapshot, FIELD_BIAS_MA, row));
        g_snprintf(key, sizeof key, "Transmit avg optical power (Channel %u)", lane + 1);
        put_power(adapter->out, key, snapshot_real(snapshot, FIELD_TX_POWER_DBM, row));
        g_snprintf(key, sizeof key, "Rcvr signal avg optical power (Channel %u)", lane + 1);
        put_power(adapter->out, key, snapshot_real(snapshot, FIELD_RX_POWER_DBM, row));
    }
}

static void put_module(const Adapter *adapter)
{
    const Snapshot *snapshot = adapter->snapshot;
    GString *out = adapter->out;
    Medium medium = number(adapter, FIELD_MEDIUM);
    if (medium != MEDIUM_OPTICAL && medium != MEDIUM_COPPER)
        return;
    double length_m = snapshot_real(snapshot, FIELD_CABLE_M, adapter->port);
    g_string_append_printf(
        out, "== ethtool -m %s\n\t%-41s : 0x19 (OSFP 8X Pluggable Transceiver)\n\t%-41s : %s\n",
        adapter->interface, "Identifier", "Transmitter technology",
        medium == MEDIUM_COPPER ? "0x0a (Copper cable, unequalized)" : "0x00 (850 nm VCSEL)");
    if (length_m > 0)
        g_string_append_printf(out, "\t%-41s : 0x23 (No separable connector)\n\t%-41s : %.2fm\n",
                               "Connector", "Cable assembly length", length_m);
    put(adapter, "\t", "Vendor name                               : ", FIELD_MODULE_VENDOR);
    put(adapter, "\t", "Vendor PN                                 : ", FIELD_MODULE_PART);
    put(adapter, "\t", "Vendor SN                                 : ", FIELD_MODULE_SERIAL);
    const char *date = snapshot_text(snapshot, FIELD_MODULE_DATE, adapter->port);
    if (date && strlen(date) == strlen("2024-01-18"))
        g_string_append_printf(out, "\t%-41s : %.2s%.2s%.2s\n", "Date code", date + 2, date + 5,
                               date + 8);
    double celsius = snapshot_real(snapshot, FIELD_MODULE_TEMPERATURE_C, adapter->port);
    if (!isnan(celsius))
        g_string_append_printf(out, "\t%-41s : %.2f degrees C / %.2f degrees F\n",
                               "Module temperature", celsius, celsius * 1.8 + 32);
    put_lanes(adapter);
    put_power(out, "Laser rx power low alarm threshold",
              snapshot_real(snapshot, FIELD_RX_POWER_ALARM_DBM, adapter->port));
}

void write_ethtool_modules(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    each_adapter(snapshot, device, out, put_module);
}
