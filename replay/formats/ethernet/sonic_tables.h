/* SONiC's databases as an object of tables, each an object of keys, each one of fields. The tables
 * of APPL_DB and COUNTERS_DB end in ":", and STATE_DB's ports are "PORT_TABLE|". Only fields that a
 * reader names are ever looked at, so a configuration's secrets go no further. */
#pragma once

#include "replay/formats/ethernet/output.h"

typedef struct {
    json_t *table;
    void *next;
    const char *key;
    json_t *fields;
} SonicRow;

static inline bool sonic_row_next(SonicRow *row)
{
    row->next =
        row->key ? json_object_iter_next(row->table, row->next) : json_object_iter(row->table);
    row->key = json_object_iter_key(row->next);
    row->fields = json_object_iter_value(row->next);
    return row->key != NULL;
}

/* Visits the keys of a table, which need not be there. */
#define FOR_EACH_ROW(row, tables, name)                                                            \
    for (SonicRow row = {.table = json_object_get(tables, name)}; sonic_row_next(&(row));)

static inline json_t *sonic_entry(const json_t *tables, const char *table, const char *key)
{
    return key ? json_object_get(json_object_get(tables, table), key) : NULL;
}

/* The settings of a port, from CONFIG_DB's PORT or APPL_DB's PORT_TABLE. */
PortRecord *sonic_port_add(DeviceRecord *record, const char *name, const json_t *fields);

/* Whether that is a port of the front panel, and not "CPU", "global" or a port channel. */
bool sonic_is_port(const char *name);

/* `running` is false for a saved config_db.json, to which a switch adds defaults as it starts. */
void sonic_config_add(Recording *recording, DeviceRecord *record, json_t *tables, bool running);
void sonic_state_add(Recording *recording, DeviceRecord *record, json_t *tables);
void sonic_counters_add(Recording *recording, DeviceRecord *record, json_t *tables);
