/* SONiC's config_db.json, and dumps of CONFIG_DB, APPL_DB, STATE_DB and COUNTERS_DB: flat, or with
 * the fields under "value", as sonic-db-dump writes them. An output may be several dumps. */
#include "replay/formats/ethernet/sonic_tables.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    json_t *tables;
    bool running;
} Dump;

static json_t *table_named(json_t *tables, const char *name, size_t length)
{
    json_t *table = json_object_getn(tables, name, length);
    if (!table) {
        table = json_object();
        json_object_setn_new_nocheck(tables, name, length, table);
    }
    return table;
}

/* A key that never expires is given the time of the dump. */
static json_t *unwrapped(const Dump *dump, json_t *entry)
{
    json_t *value = json_object_get(entry, "value");
    if (!value || !json_member(entry, "type"))
        return entry;
    double expiry = json_number_value(json_object_get(entry, "expireat"));
    if (json_number_value(json_object_get(entry, "ttl")) < 0 && expiry > 0 && expiry < UINT32_MAX)
        dump->record->taken = MAX(dump->record->taken, (Moment)round(expiry));
    return value;
}

static void take_json(json_t *json, void *context)
{
    Dump *dump = context;
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach (json, key, entry) {
        json_t *fields = unwrapped(dump, entry);
        size_t length = strcspn(key, "|:");
        if (!key[length]) {
            json_object_update(table_named(dump->tables, key, length), fields);
            continue;
        }
        bool keeps_separator = key[length] == ':' || g_str_has_prefix(key, "PORT_TABLE|");
        json_object_set_nocheck(table_named(dump->tables, key, length + keeps_separator),
                                key + length + 1, fields);
        dump->running = true;
    }
    if (dump->running)
        recording_count(dump->recording, "keys", json_object_size(json));
}

static bool read_database(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(json_t) tables = json_object();
    DeviceRecord *record = output_record(file, recording, NODE_SWITCH, TELLS_SETTINGS);
    Dump dump = {recording, record, tables, false};
    if (!output_each_json(file, recording, take_json, &dump, error))
        return false;
    sonic_config_add(recording, record, tables, dump.running);
    sonic_state_add(recording, record, tables);
    sonic_counters_add(recording, record, tables);
    recording_count(recording, "ports", record->ports->len);
    recording->snapshot->taken = MAX(recording->snapshot->taken, record->taken);
    return true;
}

/* A large dump may have none of the keys that tell it near its start. */
static bool is_database(const TextFile *file)
{
    static const char *const KEYS[] = {
        "\"COUNTERS:oid:0x",   "\"PORT|",        "\"TRANSCEIVER_INFO|",       "\"DEVICE_METADATA",
        "\"LLDP_ENTRY_TABLE:", "\"PORT_QOS_MAP", "\"DEVICE_NEIGHBOR\"",       "\"PORT_TABLE:",
        "\"PORT_TABLE|",       "\"PORT\":",      "\"COUNTERS_PORT_NAME_MAP\""};
    if (!text_file_opens_with(file, "^\\h*\\{\\s*\"[A-Z_][A-Za-z_\\d]+[|:\"]"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strstr(file->text, KEYS[i]))
            return true;
    return false;
}

const Reader READER_SONIC_DB = {"SONiC database", .read = read_database, .recognise = is_database,
                                .gathers = true, .unquoted = true};
