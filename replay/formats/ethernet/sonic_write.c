/* A switch's `show version` and databases, with the tables and fields that are read. */
#include "replay/formats/ethernet/writers.h"

#include "models/base/words.h"
#include "models/link/lossless.h"
#include "models/link/optics.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/formats/ethernet/sonic_dump.h"
#include "replay/formats/readings.h"
#include "replay/formats/writers.h"

#include <inttypes.h>

enum { SUPPLIES = 2, FANS = 4 }; /* of an SN5600 */

#define FOR_EACH_OF(port, dump) FOR_EACH_PORT (port, (dump)->snapshot->topology, (dump)->node)
#define DUMP_READINGS(dump, table, row)                                                            \
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)                                               \
    dump_reading(dump, (table)[i].key, (table)[i].field, row)

static const char *name_of(const SonicDump *dump, PortId port)
{
    return shown_port_name(dump->snapshot->topology, port);
}

static bool knows(const SonicDump *dump, Field field, size_t row)
{
    return snapshot_known(dump->snapshot, field, row);
}

static uint64_t number(const SonicDump *dump, Field field, size_t row)
{
    return snapshot_number(dump->snapshot, field, row);
}

void write_sonic_system(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    double window_s = NAN;
    FOR_EACH_PORT (port, snapshot->topology, device->nodes[0])
        window_s = fmax(window_s, snapshot_real(snapshot, FIELD_BER_WINDOW_S, port));
    double start_s = snapshot_real(snapshot, FIELD_UPTIME_S, device->nodes[0]) - window_s;
    write_system(snapshot, device, out);
    if (start_s >= 0)
        g_string_append_printf(out, "ActiveEnterTimestampMonotonic=%.0f\n",
                               start_s * G_USEC_PER_SEC);
}

void write_sonic_version(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    const char *release = snapshot_text(snapshot, FIELD_FIRMWARE, device->nodes[0]);
    const char *sku = snapshot_text(snapshot, FIELD_PSID, device->nodes[0]);
    if (release)
        g_string_append_printf(out, "SONiC Software Version: SONiC.%s\n", writer_plain(release));
    if (release && sku)
        g_string_append_printf(out, "HwSKU: %s\n", writer_plain(sku));
}

static void put_port(SonicDump *dump, PortId port)
{
    const Snapshot *snapshot = dump->snapshot;
    unsigned place = snapshot->topology->ports[port].number - 1;
    uint64_t width = snapshot_link_number(snapshot, FIELD_WIDTH, port);
    g_autoptr(GString) lanes = g_string_new(NULL);
    for (unsigned lane = 0; lane < (width ? width : USUAL_WIDTH); lane++)
        g_string_append_printf(lanes, "%s%u", lane ? "," : "", place * LANES + lane);
    dump_text(dump, "alias", shown_port_alias(snapshot->topology, port));
    dump_number(dump, "index", place / 2 + 1);
    dump_text(dump, "lanes", lanes->str);
    if (ethernet_link_mbps(snapshot, port))
        dump_number(dump, "speed", ethernet_link_mbps(snapshot, port));
    dump_reading(dump, "mtu", FIELD_FRAME_BYTES, port);
    dump_text(dump, "fec", shown_fec(snapshot, FIELD_CONFIGURED_FEC, port, "rs", "none"));
}

/* Ports that are set alike share a profile, which is written when it is first met. */
static bool is_new(GHashTable *written, const char *profile)
{
    return g_hash_table_add(written, (gpointer)profile);
}

static unsigned first_lossless(const SonicDump *dump, PortId port)
{
    unsigned set = (uint8_t)number(dump, FIELD_PFC_PRIORITIES, port);
    return set ? (unsigned)g_bit_nth_lsf(set, -1) : USUAL_PRIORITY;
}

static void put_classes(SonicDump *dump, PortId port, GHashTable *written, GPtrArray *maps)
{
    bool by_pcp = knows(dump, FIELD_TRUSTS_DSCP, port) && !number(dump, FIELD_TRUSTS_DSCP, port);
    const char *map = by_pcp ? NULL : snapshot_text(dump->snapshot, FIELD_DSCP_MAP, port);
    if (map && is_new(written, map)) {
        g_ptr_array_add(maps, (gpointer)map);
        dump_key(dump, "DSCP_TO_TC_MAP|ROCE_%u", maps->len);
        for (unsigned dscp = 0; map[dscp]; dscp++)
            dump_text(dump, words_intern("%u", dscp), (char[]){map[dscp], '\0'});
    }
    dump_key(dump, "PORT_QOS_MAP|%s", name_of(dump, port));
    unsigned index = 0;
    if (map && g_ptr_array_find(maps, map, &index))
        dump_text(dump, "dscp_to_tc_map", words_intern("ROCE_%u", index + 1));
    dump_text(dump, "dot1p_to_tc_map", by_pcp ? "AZURE" : NULL);
    g_autoptr(GString) lossless = g_string_new(NULL);
    for (unsigned priority = 0; priority < ETHERNET_PRIORITIES; priority++)
        if (number(dump, FIELD_PFC_PRIORITIES, port) >> priority & 1)
            g_string_append_printf(lossless, "%s%u", lossless->len ? "," : "", priority);
    dump_text(dump, "pfc_enable", lossless->str);
}

static void put_marking(SonicDump *dump, PortId port, GHashTable *written)
{
    static const KeyedField LIMITS[] = {{"green_min_threshold", FIELD_ECN_MIN_BYTES},
                                        {"green_max_threshold", FIELD_ECN_MAX_BYTES},
                                        {"green_drop_probability", FIELD_ECN_MAX_PERCENT}};
    uint64_t marked = number(dump, FIELD_ECN_PRIORITIES, port);
    const char *profile = words_intern(
        "%s_%" PRIu64 "_%" PRIu64 "_%" PRIu64, marked ? "ECN" : "WRED",
        number(dump, FIELD_ECN_MIN_BYTES, port), number(dump, FIELD_ECN_MAX_BYTES, port),
        number(dump, FIELD_ECN_MAX_PERCENT, port));
    if (is_new(written, profile)) {
        dump_key(dump, "WRED_PROFILE|%s", profile);
        dump_text(dump, "ecn", marked ? "ecn_all" : "ecn_none");
        dump_text(dump, "wred_green_enable", marked ? "true" : "false");
        DUMP_READINGS(dump, LIMITS, port);
    }
    for (unsigned queue = 0; queue < ETHERNET_PRIORITIES; queue++)
        if (marked ? marked >> queue & 1 : queue == first_lossless(dump, port)) {
            dump_key(dump, "QUEUE|%s|%u", name_of(dump, port), queue);
            dump_text(dump, "wred_profile", profile);
        }
}

static void put_headroom(SonicDump *dump, PortId port, GHashTable *written)
{
    double alpha = snapshot_real(dump->snapshot, FIELD_PAUSE_ALPHA, port);
    const char *threshold = alpha > 0 ? words_intern("%ld", lround(log2(alpha))) : NULL;
    const char *profile =
        words_intern("pg_lossless_%" PRIu64 "_th%s_profile",
                     number(dump, FIELD_HEADROOM_BYTES, port), threshold ? threshold : "");
    if (is_new(written, profile)) {
        dump_key(dump, "BUFFER_PROFILE|%s", profile);
        dump_text(dump, "pool", "ingress_lossless_pool");
        dump_reading(dump, "xoff", FIELD_HEADROOM_BYTES, port);
        dump_text(dump, "dynamic_th", threshold);
    }
    dump_key(dump, "BUFFER_PG|%s|%u", name_of(dump, port), first_lossless(dump, port));
    dump_text(dump, "profile", profile);
}

static void put_switch_settings(SonicDump *dump)
{
    const Topology *topology = dump->snapshot->topology;
    bool is_whole = false;
    dump_key(dump, "CABLE_LENGTH|AZURE");
    FOR_EACH_OF (port, dump) {
        is_whole |= knows(dump, FIELD_WATCHDOG_MS, port);
        if (knows(dump, FIELD_CONFIGURED_CABLE_M, port))
            dump_text(
                dump, name_of(dump, port),
                words_intern("%gm", snapshot_real(dump->snapshot, FIELD_CONFIGURED_CABLE_M, port)));
    }
    dump_key(dump, "BUFFER_POOL|ingress_lossless_pool");
    dump_reading(dump, "size", FIELD_BUFFER_BYTES, dump->node);
    if (knows(dump, FIELD_ADAPTIVE_ROUTING, dump->node)) {
        dump_key(dump, "ARS_PROFILE|global");
        dump_text(dump, "algorithm", "ewma");
    }
    if (number(dump, FIELD_ADAPTIVE_ROUTING, dump->node)) {
        dump_key(dump, "ARS_OBJECT|roce");
        dump_text(dump, "assign_mode", "per_packet");
    }
    if (!is_whole) /* with this table, what is left out would read as off */
        return;
    dump_key(dump, "DEVICE_METADATA|localhost");
    dump_text(dump, "hostname", shown_host_name(&topology->nodes[dump->node]));
    dump_text(dump, "mac", mac_text(shown_mac(topology, dump->node)).text);
    dump_reading(dump, "hwsku", FIELD_PSID, dump->node);
}

void write_config_db(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    SonicDump *dump = &(SonicDump){snapshot, device->nodes[0], .out = out};
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) maps = g_ptr_array_new();
    FOR_EACH_OF (port, dump) {
        dump_key(dump, "PORT|%s", name_of(dump, port));
        put_port(dump, port);
        if (knows(dump, FIELD_PFC_PRIORITIES, port))
            put_classes(dump, port, written, maps);
        if (knows(dump, FIELD_ECN_PRIORITIES, port))
            put_marking(dump, port, written);
        if (knows(dump, FIELD_HEADROOM_BYTES, port))
            put_headroom(dump, port, written);
        if (number(dump, FIELD_WATCHDOG_MS, port)) {
            dump_key(dump, "PFC_WD|%s", name_of(dump, port));
            dump_reading(dump, "detection_time", FIELD_WATCHDOG_MS, port);
        }
    }
    put_switch_settings(dump);
    dump_end(dump);
}

/* A switch sends its port's alias, and a host its interface's address and name. */
static void put_neighbour(SonicDump *dump, PortId port)
{
    const Topology *topology = dump->snapshot->topology;
    PortId peer = topology->ports[port].peer;
    const Node *far = topology_owner(topology, peer);
    MacText mac = mac_text(shown_mac(topology, topology->ports[peer].node));
    dump_key(dump, "LLDP_ENTRY_TABLE:%s", name_of(dump, port));
    dump_text(dump, "lldp_rem_chassis_id", mac.text);
    dump_text(dump, "lldp_rem_sys_name", shown_host_name(far));
    dump_text(dump, "lldp_rem_port_id",
              far->kind == NODE_SWITCH ? shown_port_alias(topology, peer)
                                       : mac_text(shown_port_mac(topology, peer)).text);
    dump_text(dump, "lldp_rem_port_desc", name_of(dump, peer));
}

void write_appl_db(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    SonicDump *dump = &(SonicDump){snapshot, device->nodes[0], .out = out};
    const Topology *topology = snapshot->topology;
    FOR_EACH_OF (port, dump) {
        LinkState state = topology->ports[port].state;
        dump_key(dump, "PORT_TABLE:%s", name_of(dump, port));
        dump_text(dump, "oper_status",
                  state == LINK_UNREAD ? NULL
                  : state == LINK_UP   ? "up"
                                       : "down");
        if (knows(dump, FIELD_LINK_DOWNED, port))
            dump_number(dump, "flap_count",
                        2 * number(dump, FIELD_LINK_DOWNED, port) + (state == LINK_UP));
        if (topology->ports[port].peer != NO_ID)
            put_neighbour(dump, port);
    }
    dump_key(dump, "SWITCH_TABLE:switch");
    dump_reading(dump, "ecmp_hash_seed", FIELD_HASH_SEED, dump->node);
    dump_key(dump, "LLDP_LOC_CHASSIS");
    dump_text(dump, "lldp_loc_sys_name", shown_host_name(&topology->nodes[dump->node]));
    dump_text(dump, "lldp_loc_chassis_id", mac_text(shown_mac(topology, dump->node)).text);
    dump_end(dump);
}

/* Both ports of a cage list all eight lanes. */
static void put_sensors(SonicDump *dump, PortId port)
{
    static const KeyedField SENSORS[] = {{"rx_power", FIELD_RX_POWER_DBM},
                                         {"tx_power", FIELD_TX_POWER_DBM},
                                         {"tx_bias", FIELD_BIAS_MA}};
    const Topology *topology = dump->snapshot->topology;
    unsigned first = (topology->ports[port].number - 1) / 2 * 2 + 1;
    dump_key(dump, "TRANSCEIVER_DOM_SENSOR|%s", name_of(dump, port));
    dump_reading(dump, "temperature", FIELD_MODULE_TEMPERATURE_C, port);
    for (unsigned lane = 0; lane < 2 * LANES; lane++) {
        PortId owner = topology_find_port(topology, dump->node, first + lane / LANES);
        for (size_t i = 0; owner != NO_ID && i < G_N_ELEMENTS(SENSORS); i++) {
            char name[sizeof "rx_power"];
            g_strlcpy(name, SENSORS[i].key, sizeof name);
            name[2] = (char)('1' + lane);
            dump_reading(dump, name, SENSORS[i].field, lane_row(owner, lane % LANES));
        }
    }
    dump_key(dump, "TRANSCEIVER_DOM_THRESHOLD|%s", name_of(dump, port));
    dump_reading(dump, "rxpowerlowalarm", FIELD_RX_POWER_ALARM_DBM, port);
}

static void put_module(SonicDump *dump, PortId port)
{
    static const KeyedField LABEL[] = {{"manufacturer", FIELD_MODULE_VENDOR},
                                       {"model", FIELD_MODULE_PART},
                                       {"serial", FIELD_MODULE_SERIAL},
                                       {"vendor_date", FIELD_MODULE_DATE},
                                       {"cable_length", FIELD_CABLE_M}};
    Medium medium = number(dump, FIELD_MEDIUM, port);
    if (medium == MEDIUM_EMPTY) {
        dump_key(dump, "TRANSCEIVER_STATUS|%s", name_of(dump, port));
        dump_text(dump, "status", "0");
    }
    if (medium == MEDIUM_EMPTY || (!medium && !knows(dump, FIELD_MODULE_SERIAL, port)))
        return;
    dump_key(dump, "TRANSCEIVER_INFO|%s", name_of(dump, port));
    DUMP_READINGS(dump, LABEL, port);
    dump_text(dump, "connector",
              knows(dump, FIELD_CABLE_M, port) ? "No separable connector" : NULL);
    dump_text(dump, "specification_compliance",
              medium == MEDIUM_COPPER    ? "passive_copper_media_interface"
              : medium == MEDIUM_OPTICAL ? "mm_media_interface"
                                         : NULL);
    dump_number(dump, "media_lane_count", LANES);
    if (knows(dump, FIELD_MODULE_TEMPERATURE_C, port))
        put_sensors(dump, port);
}

static void put_parts(SonicDump *dump, const char *key, Field failures, unsigned usual)
{
    enum { MOST_PARTS = 32 };
    unsigned failed = MIN(number(dump, failures, dump->node), MOST_PARTS);
    for (unsigned i = 0; knows(dump, failures, dump->node) && i < MAX(usual, failed); i++) {
        dump_key(dump, "%s%u", key, i + 1);
        dump_text(dump, "presence", "true");
        dump_text(dump, "status", i < failed ? "false" : "true");
    }
}

void write_state_db(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    SonicDump *dump = &(SonicDump){snapshot, device->nodes[0], .out = out};
    FOR_EACH_OF (port, dump) {
        dump_key(dump, "PORT_TABLE|%s", name_of(dump, port));
        dump_text(dump, "fec", shown_fec(snapshot, FIELD_FEC, port, "rs", "none"));
        put_module(dump, port);
        if (!knows(dump, FIELD_SESSION, port))
            continue;
        dump_key(dump, "NEIGH_STATE_TABLE|%s", name_of(dump, port));
        dump_text(dump, "state", number(dump, FIELD_SESSION, port) ? "Established" : "Active");
    }
    put_parts(dump, "PSU_INFO|PSU ", FIELD_FAILED_POWER_SUPPLIES, SUPPLIES);
    put_parts(dump, "FAN_INFO|fan", FIELD_FAILED_FANS, FANS);
    dump_key(dump, "TEMPERATURE_INFO|ASIC");
    dump_reading(dump, "temperature", FIELD_CHIP_TEMPERATURE_C, dump->node);
    dump_key(dump, "CHASSIS_INFO|chassis 1");
    dump_reading(dump, "serial", FIELD_DEVICE_SERIAL, dump->node);
    dump_reading(dump, "model", FIELD_DEVICE_PART, dump->node);
    dump_end(dump);
}

/* An object's ID starts with its type: 1 for a port, and 0x15 for a queue. */
static const char *object_of(const SonicDump *dump, PortId port, unsigned type)
{
    return words_intern("oid:0x%x%012x", type, dump->snapshot->topology->ports[port].number);
}

void write_counters_db(const Snapshot *snapshot, const ShownDevice *device, GString *out)
{
    enum { PORT = 0x1, QUEUE = 0x15 };
    static const KeyedField COUNTERS[] = {
        {"SAI_PORT_STAT_IF_IN_OCTETS", FIELD_RCV_WORDS},
        {"SAI_PORT_STAT_IF_OUT_OCTETS", FIELD_XMIT_WORDS},
        {"SAI_PORT_STAT_IF_IN_ERRORS", FIELD_RCV_ERRORS},
        {"SAI_PORT_STAT_IF_IN_DISCARDS", FIELD_RCV_DISCARDS},
        {"SAI_PORT_STAT_IF_OUT_DISCARDS", FIELD_XMIT_DISCARDS},
        {"SAI_PORT_STAT_IF_IN_FEC_NOT_CORRECTABLE_FRAMES", FIELD_EFFECTIVE_ERRORS},
        {"SAI_PORT_STAT_PFC_3_TX_PKTS", FIELD_PAUSES_SENT},
        {"SAI_PORT_STAT_PFC_3_RX_PKTS", FIELD_PAUSES_RECEIVED},
        {"SAI_PORT_STAT_PFC_3_RX_PAUSE_DURATION_US", FIELD_PAUSED_US}};
    SonicDump *dump = &(SonicDump){snapshot, device->nodes[0], .out = out};
    dump_key(dump, "COUNTERS_PORT_NAME_MAP");
    FOR_EACH_OF (port, dump)
        dump_text(dump, name_of(dump, port), object_of(dump, port, PORT));
    dump_key(dump, "COUNTERS_QUEUE_NAME_MAP");
    FOR_EACH_OF (port, dump)
        dump_text(dump, words_intern("%s:%d", name_of(dump, port), USUAL_PRIORITY),
                  object_of(dump, port, QUEUE));
    FOR_EACH_OF (port, dump) {
        dump_key(dump, "COUNTERS:%s", object_of(dump, port, PORT));
        DUMP_READINGS(dump, COUNTERS, port);
        if (snapshot_real(snapshot, FIELD_RAW_BER, port) == 0)
            dump_number(dump, "SAI_PORT_STAT_IF_IN_FEC_CORRECTED_BITS", 0);
        dump_key(dump, "COUNTERS:%s", object_of(dump, port, QUEUE));
        dump_reading(dump, "SAI_QUEUE_STAT_WRED_ECN_MARKED_PACKETS", FIELD_ECN_MARKS, port);
        dump_reading(dump, "PFC_WD_QUEUE_STATS_DEADLOCK_DETECTED", FIELD_PAUSE_STORMS, port);
        if (!knows(dump, FIELD_RAW_BER, port))
            continue;
        dump_key(dump, "RATES:%s", object_of(dump, port, PORT));
        dump_reading(dump, "FEC_PRE_BER", FIELD_RAW_BER, port);
        dump_reading(dump, "FEC_POST_BER", FIELD_EFFECTIVE_BER, port);
    }
    dump_end(dump);
}
