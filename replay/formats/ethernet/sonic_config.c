/* CONFIG_DB: a switch's ports, its classes and buffers, and the cables that it expects. */
#include "replay/formats/ethernet/sonic_tables.h"

#include "models/base/words.h"
#include "models/evidence/traffic_class.h"
#include "replay/io/scan.h"

bool sonic_is_port(const char *name)
{
    return ethernet_port_kind(name) == NODE_SWITCH && !strpbrk(name, "|,");
}

PortRecord *sonic_port_add(DeviceRecord *record, const char *name, const json_t *fields)
{
    PortRecord *port = record_port(record, name, json_member(fields, "alias"));
    uint64_t index = 0;
    if (parse_unsigned(json_member(fields, "index"), 10, &index) && index <= INT16_MAX)
        port->index = (int)index;
    const char *lanes = json_member(fields, "lanes");
    for (port->lanes = 0; lanes && *lanes; lanes = strchr(lanes + 1, ','))
        port->lanes++;
    port->configured_mbps = parse_unsigned_or_0(json_member(fields, "speed"), 10);
    readings_parse(port->readings, FIELD_FRAME_BYTES, json_member(fields, "mtu"));
    readings_fec(port->readings, FIELD_CONFIGURED_FEC, json_member(fields, "fec"));
    return port;
}

/* A reference is "AZURE", or in older releases "[DSCP_TO_TC_MAP|AZURE]". */
static json_t *referred(const json_t *tables, const char *table, const char *reference)
{
    if (reference && *reference == '[')
        reference = scan_group(reference, "[|:](.*)\\]$");
    return sonic_entry(tables, table, reference);
}

/* "3,4" or "3-4", one bit each. */
static unsigned priorities_in(Cursor text)
{
    unsigned set = 0;
    uint64_t first = 0;
    while (text && scan_unsigned(&text, 10, &first)) {
        uint64_t last = first;
        if (scan_literal(&text, "-"))
            scan_unsigned(&text, 10, &last);
        for (; first <= last && first < ETHERNET_PRIORITIES; first++)
            set |= 1U << first;
        scan_literal(&text, ",");
    }
    return set;
}

static uint64_t mapped(const json_t *map, uint64_t from, uint64_t otherwise)
{
    char key[sizeof "18446744073709551615"];
    g_snprintf(key, sizeof key, "%" G_GUINT64_FORMAT, from);
    uint64_t to = 0;
    return parse_unsigned(json_member(map, key), 10, &to) ? to : otherwise;
}

/* A class stands for the priority of its number, unless its priority group makes it lossless when
 * that priority is not, or the other way round. */
static const char *dscp_map(const json_t *classes, const json_t *groups, unsigned lossless)
{
    uint8_t priorities[DSCP_VALUES];
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++) {
        uint64_t class = mapped(classes, dscp, 0);
        uint64_t group = mapped(groups, class, class) % ETHERNET_PRIORITIES;
        bool by_group = class >= ETHERNET_PRIORITIES || (lossless >> class | lossless >> group) & 1;
        priorities[dscp] = by_group ? group : class;
    }
    return dscp_map_text(priorities);
}

static void add_classes(DeviceRecord *record, const json_t *tables)
{
    struct {
        const json_t *classes, *groups;
        unsigned lossless;
        const char *map;
    } last = {0};
    const json_t *global = sonic_entry(tables, "PORT_QOS_MAP", "global");
    FOR_EACH_ROW (row, tables, "PORT_QOS_MAP") {
        const char *own = json_member(row.fields, "dscp_to_tc_map");
        bool by_pcp = !own && json_member(row.fields, "dot1p_to_tc_map");
        const json_t *classes =
            referred(tables, "DSCP_TO_TC_MAP", own ? own : json_member(global, "dscp_to_tc_map"));
        const json_t *groups =
            referred(tables, "TC_TO_PRIORITY_GROUP_MAP", json_member(row.fields, "tc_to_pg_map"));
        unsigned lossless = priorities_in(json_member(row.fields, "pfc_enable"));
        if (classes &&
            (classes != last.classes || groups != last.groups || lossless != last.lossless)) {
            last.map = dscp_map(classes, groups, lossless);
            last.classes = classes;
            last.groups = groups;
            last.lossless = lossless;
        }
        g_auto(GStrv) names = g_strsplit(row.key, ",", -1);
        for (char **name = names; *name && sonic_is_port(*name); name++) {
            GArray *readings = record_port(record, *name, NULL)->readings;
            readings_number(readings, FIELD_PFC_PRIORITIES, lossless);
            if (by_pcp || classes)
                readings_number(readings, FIELD_TRUSTS_DSCP, !by_pcp);
            if (classes && !by_pcp)
                readings_parse(readings, FIELD_DSCP_MAP, last.map);
        }
    }
}

typedef void (*QueueTaker)(PortRecord *port, unsigned priorities, const json_t *profile);

static bool is_lossless(const PortRecord *port, unsigned priorities)
{
    const Reading *lossless = readings_find(port->readings, FIELD_PFC_PRIORITIES);
    return lossless && lossless->number & priorities;
}

/* Keys are "Ethernet0|3-4", or have a list of ports. Lossless queues come first, since the first
 * reading stands. */
static void each_queue(DeviceRecord *record, const json_t *tables, const char *table,
                       const char *profiles, const char *field, QueueTaker take)
{
    for (unsigned pass = 0; pass < 2; pass++)
        FOR_EACH_ROW (row, tables, table) {
            const json_t *profile = referred(tables, profiles, json_member(row.fields, field));
            size_t length = strcspn(row.key, "|:");
            if (!profile || !row.key[length])
                continue;
            unsigned priorities = priorities_in(row.key + length + 1);
            g_autofree char *list = g_strndup(row.key, length);
            g_auto(GStrv) names = g_strsplit(list, ",", -1);
            for (char **name = names; *name && sonic_is_port(*name); name++) {
                PortRecord *port = record_port(record, *name, NULL);
                if (is_lossless(port, priorities) == (pass == 0))
                    take(port, priorities, profile);
            }
        }
}

static void take_marking(PortRecord *port, unsigned priorities, const json_t *profile)
{
    const char *ecn = json_member(profile, "ecn");
    bool marks = ecn && (g_str_equal(ecn, "ecn_all") || g_str_has_prefix(ecn, "ecn_green")) &&
                 g_strcmp0(json_member(profile, "wred_green_enable"), "true") == 0;
    const Reading *so_far = readings_find(port->readings, FIELD_ECN_PRIORITIES);
    readings_add(port->readings, FIELD_ECN_PRIORITIES,
                 marks ? priorities & ~(so_far ? so_far->number : 0) : 0);
    readings_parse(port->readings, FIELD_ECN_MIN_BYTES,
                   json_member(profile, "green_min_threshold"));
    readings_parse(port->readings, FIELD_ECN_MAX_BYTES,
                   json_member(profile, "green_max_threshold"));
    readings_parse(port->readings, FIELD_ECN_MAX_PERCENT,
                   json_member(profile, "green_drop_probability"));
}

static void take_headroom(PortRecord *port, unsigned priorities G_GNUC_UNUSED,
                          const json_t *profile)
{
    if (!json_member(profile, "xoff"))
        return;
    readings_parse(port->readings, FIELD_HEADROOM_BYTES, json_member(profile, "xoff"));
    readings_real(port->readings, FIELD_PAUSE_ALPHA, 0,
                  exp2(parse_real(json_member(profile, "dynamic_th"))));
}

/* Under the dynamic buffer model, only APPL_DB has the sizes. */
static void add_buffers(DeviceRecord *record, const json_t *tables)
{
    static const char *const TABLES[][3] = {
        {"BUFFER_PG_TABLE:", "BUFFER_PROFILE_TABLE:", "BUFFER_POOL_TABLE:"},
        {"BUFFER_PG", "BUFFER_PROFILE", "BUFFER_POOL"}};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        each_queue(record, tables, TABLES[i][0], TABLES[i][1], "profile", take_headroom);
        readings_parse(
            record->readings, FIELD_BUFFER_BYTES,
            json_member(sonic_entry(tables, TABLES[i][2], "ingress_lossless_pool"), "size"));
    }
    FOR_EACH_ROW (lengths, tables, "CABLE_LENGTH")
        FOR_EACH_ROW (row, lengths.table, lengths.key)
            if (sonic_is_port(row.key))
                readings_real(record_port(record, row.key, NULL)->readings,
                              FIELD_CONFIGURED_CABLE_M, 0,
                              leading_real(json_string_value(row.fields)));
}

static void add_plan(DeviceRecord *record, const json_t *tables)
{
    FOR_EACH_ROW (row, tables, "DEVICE_NEIGHBOR") {
        const char *device = json_member(row.fields, "name");
        const char *port = json_member(row.fields, "port");
        const char *type =
            json_member(sonic_entry(tables, "DEVICE_NEIGHBOR_METADATA", device), "type");
        PlannedCable cable = {words_keep(row.key), words_keep(device), words_keep(port),
                              scan_matches(type, "Router")   ? NODE_SWITCH
                              : scan_matches(type, "Server") ? NODE_ADAPTER
                                                             : NODE_UNKNOWN};
        if (device && *device && port && *port)
            g_array_append_val(record->plan, cable);
    }
}

/* In a whole configuration, what is not set is off. */
static void add_absences(DeviceRecord *record, const json_t *tables, bool running)
{
    const json_t *own = sonic_entry(tables, "DEVICE_METADATA", "localhost");
    if (!own || !json_object_get(tables, "PORT") || !json_object_get(tables, "PORT_QOS_MAP"))
        return;
    bool starts_watchdog = !running && !json_object_get(tables, "PFC_WD") &&
                           g_strcmp0(json_member(own, "default_pfcwd_status"), "enable") == 0;
    FOR_EACH_POINTER (PortRecord, port, record->ports) {
        readings_number(port->readings, FIELD_PFC_PRIORITIES, 0);
        readings_number(port->readings, FIELD_ECN_PRIORITIES, 0);
        if (!starts_watchdog)
            readings_number(port->readings, FIELD_WATCHDOG_MS, 0);
    }
}

void sonic_config_add(Recording *recording, DeviceRecord *record, json_t *tables, bool running)
{
    const json_t *own = sonic_entry(tables, "DEVICE_METADATA", "localhost");
    if (json_member(own, "hostname"))
        record->name = words_keep(json_member(own, "hostname"));
    record->mac = mac_parse(json_member(own, "mac"));
    readings_parse(record->readings, FIELD_PSID, json_member(own, "hwsku"));
    FOR_EACH_ROW (row, tables, "PORT")
        sonic_port_add(record, row.key, row.fields);
    add_classes(record, tables);
    each_queue(record, tables, "QUEUE", "WRED_PROFILE", "wred_profile", take_marking);
    add_buffers(record, tables);
    FOR_EACH_ROW (row, tables, "PFC_WD")
        if (sonic_is_port(row.key))
            readings_parse(record_port(record, row.key, NULL)->readings, FIELD_WATCHDOG_MS,
                           json_member(row.fields, "detection_time"));
    FOR_EACH_ROW (row, tables, "INTERFACE") {
        const char *address = strchr(row.key, '|');
        if (address)
            g_array_append_val(
                record->peerings,
                ((Peering){words_keep(address + 1),
                           words_intern("%.*s", (int)(address - row.key), row.key), false}));
    }
    /* Vendors keep adaptive routing in tables of their own, so having none here says nothing. */
    if (json_object_size(json_object_get(tables, "ARS_PROFILE")) > 0)
        readings_number(record->readings, FIELD_ADAPTIVE_ROUTING,
                        json_object_size(json_object_get(tables, "ARS_OBJECT")) > 0);
    add_plan(record, tables);
    add_absences(record, tables, running);
    recording_count(recording, "planned_cables", record->plan->len);
    recording_count(recording, "qos_maps",
                    json_object_size(json_object_get(tables, "PORT_QOS_MAP")));
    recording_count(recording, "wred_profiles",
                    json_object_size(json_object_get(tables, "WRED_PROFILE")));
}
