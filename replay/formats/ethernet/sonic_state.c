/* APPL_DB and STATE_DB: links, neighbours, sessions, modules and the chassis. */
#include "models/base/words.h"
#include "models/link/optics.h"
#include "replay/formats/ethernet/neighbours.h"
#include "replay/formats/ethernet/sonic_module.h"
#include "replay/formats/ethernet/sonic_tables.h"
#include "replay/io/scan.h"

static bool says(const json_t *fields, const char *field, const char *word)
{
    const char *text = json_member(fields, field);
    return text && g_ascii_strcasecmp(text, word) == 0;
}

static void add_links(DeviceRecord *record, const json_t *tables)
{
    FOR_EACH_ROW (row, tables, "PORT_TABLE:") {
        if (!sonic_is_port(row.key))
            continue;
        PortRecord *port = sonic_port_add(record, row.key, row.fields);
        port->state = says(row.fields, "oper_status", "up")     ? LINK_UP
                      : says(row.fields, "oper_status", "down") ? LINK_DOWN
                                                                : LINK_UNREAD;
        uint64_t changes = 0; /* of either direction, starting with the first time up */
        if (parse_unsigned(json_member(row.fields, "flap_count"), 10, &changes))
            readings_number(port->readings, FIELD_LINK_DOWNED, changes / 2);
    }
    FOR_EACH_ROW (row, tables, "PORT_TABLE|") {
        if (!sonic_is_port(row.key))
            continue;
        PortRecord *port = record_port(record, row.key, NULL);
        port->mbps = parse_unsigned_or_0(json_member(row.fields, "speed"), 10);
        readings_fec(port->readings, FIELD_FEC, json_member(row.fields, "fec"));
    }
}

static void add_neighbours(Recording *recording, DeviceRecord *record, const json_t *tables)
{
    const json_t *own = json_object_get(tables, "LLDP_LOC_CHASSIS");
    if (json_member(own, "lldp_loc_sys_name"))
        record->name = words_keep(json_member(own, "lldp_loc_sys_name"));
    if (!record->mac)
        record->mac = mac_parse(json_member(own, "lldp_loc_chassis_id"));
    record->lists_neighbours = own != NULL;
    FOR_EACH_ROW (row, tables, "LLDP_ENTRY_TABLE:")
        neighbour_add(recording, record,
                      (NeighbourTexts){row.key, json_member(row.fields, "lldp_rem_sys_name"),
                                       json_member(row.fields, "lldp_rem_chassis_id"),
                                       json_member(row.fields, "lldp_rem_port_id"),
                                       json_member(row.fields, "lldp_rem_port_desc")});
    FOR_EACH_ROW (row, tables, "NEIGH_STATE_TABLE")
        if (json_member(row.fields, "state"))
            g_array_append_val(
                record->peerings,
                ((Peering){words_keep(row.key), NULL, says(row.fields, "state", "Established")}));
}

static void add_modules(Recording *recording, DeviceRecord *record, const json_t *tables)
{
    static const char *const STATUS_TABLES[] = {"TRANSCEIVER_STATUS_SW", "TRANSCEIVER_STATUS"};
    FOR_EACH_ROW (row, tables, "TRANSCEIVER_INFO") {
        const json_t *sensors = sonic_entry(tables, "TRANSCEIVER_DOM_SENSOR", row.key);
        sonic_module_add(record_port(record, row.key, NULL), row.fields, sensors,
                         sonic_entry(tables, "TRANSCEIVER_DOM_THRESHOLD", row.key));
        recording_count(recording, "modules", 1);
        recording_count(recording, "module_sensors", sensors != NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STATUS_TABLES); i++)
        FOR_EACH_ROW (row, tables, STATUS_TABLES[i])
            if (says(row.fields, "status", "0"))
                readings_number(record_port(record, row.key, NULL)->readings, FIELD_MEDIUM,
                                MEDIUM_EMPTY);
}

/* An empty bay may be meant so, unless it leaves the switch on one supply. */
static void add_supplies(DeviceRecord *record, const json_t *tables)
{
    unsigned bays = 0;
    unsigned present = 0;
    unsigned working = 0;
    FOR_EACH_ROW (row, tables, "PSU_INFO") {
        bays++;
        present += says(row.fields, "presence", "true");
        working += says(row.fields, "presence", "true") && says(row.fields, "status", "true");
    }
    if (bays > 0)
        readings_number(record->readings, FIELD_FAILED_POWER_SUPPLIES,
                        MAX(present, MIN(bays, 2U)) - working);
}

static void add_chassis(DeviceRecord *record, const json_t *tables)
{
    add_supplies(record, tables);
    FOR_EACH_ROW (row, tables, "FAN_INFO")
        if (g_ascii_strncasecmp(row.key, "psu", strlen("psu")) != 0)
            readings_add(record->readings, FIELD_FAILED_FANS,
                         says(row.fields, "presence", "false") ||
                             says(row.fields, "status", "false"));
    double hottest = NAN;
    FOR_EACH_ROW (row, tables, "TEMPERATURE_INFO")
        if (g_ascii_strncasecmp(row.key, "ASIC", strlen("ASIC")) == 0)
            hottest = fmax(hottest, parse_real(json_member(row.fields, "temperature")));
    readings_real(record->readings, FIELD_CHIP_TEMPERATURE_C, 0, hottest);
    const json_t *chassis = sonic_entry(tables, "CHASSIS_INFO", "chassis 1");
    readings_parse(record->readings, FIELD_DEVICE_SERIAL, json_member(chassis, "serial"));
    readings_parse(record->readings, FIELD_DEVICE_PART, json_member(chassis, "model"));
}

void sonic_state_add(Recording *recording, DeviceRecord *record, json_t *tables)
{
    static const char *const OF_STATE[] = {"PORT_TABLE:", "PORT_TABLE|",
                                           "LLDP_ENTRY_TABLE:", "TRANSCEIVER_INFO", "COUNTERS:"};
    for (size_t i = 0; i < G_N_ELEMENTS(OF_STATE); i++)
        if (json_object_get(tables, OF_STATE[i]))
            record->tells = TELLS_STATE;
    add_links(record, tables);
    add_neighbours(recording, record, tables);
    add_modules(recording, record, tables);
    add_chassis(record, tables);
    readings_parse(record->readings, FIELD_HASH_SEED,
                   json_member(sonic_entry(tables, "SWITCH_TABLE:", "switch"), "ecmp_hash_seed"));
}
