#include "replay/formats/ethernet/record.h"

#include "models/base/words.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

static void port_free(gpointer data)
{
    PortRecord *port = data;
    g_array_unref(port->readings);
    g_array_unref(port->neighbours);
    g_free(port);
}

DeviceRecord *record_new(NodeKind kind, Telling tells)
{
    DeviceRecord *record = g_rc_box_new(DeviceRecord);
    *record = (DeviceRecord){.kind = kind,
                             .tells = tells,
                             .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                             .ports = g_ptr_array_new_with_free_func(port_free),
                             .by_name = g_hash_table_new(NULL, NULL),
                             .by_alias = g_hash_table_new(NULL, NULL),
                             .peerings = g_array_new(FALSE, FALSE, sizeof(Peering)),
                             .headroom = g_array_new(FALSE, FALSE, sizeof(HeadroomRow)),
                             .plan = g_array_new(FALSE, FALSE, sizeof(PlannedCable))};
    return record;
}

DeviceRecord *record_ref(DeviceRecord *record)
{
    return g_rc_box_acquire(record);
}

static void record_clear(gpointer data)
{
    DeviceRecord *record = data;
    g_array_unref(record->readings);
    g_ptr_array_unref(record->ports);
    g_hash_table_unref(record->by_name);
    g_hash_table_unref(record->by_alias);
    g_array_unref(record->peerings);
    g_array_unref(record->headroom);
    g_array_unref(record->plan);
}

void record_unref(DeviceRecord *record)
{
    g_rc_box_release_full(record, record_clear);
}

PortRecord *record_port(DeviceRecord *record, const char *name, const char *alias)
{
    name = words_keep(name);
    alias = words_keep(alias);
    PortRecord *port = g_hash_table_lookup(record->by_name, name);
    PortRecord *aliased = g_hash_table_lookup(record->by_alias, alias);
    if (!port && aliased && (!name || !aliased->name))
        port = aliased;
    if (!port) {
        port = g_new(PortRecord, 1);
        *port = (PortRecord){.index = -1,
                             .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                             .neighbours = g_array_new(FALSE, FALSE, sizeof(Neighbour))};
        g_ptr_array_add(record->ports, port);
    }
    if (name && !port->name) {
        port->name = name;
        g_hash_table_insert(record->by_name, (gpointer)name, port);
    }
    if (alias && !port->alias && !aliased) {
        port->alias = alias;
        g_hash_table_insert(record->by_alias, (gpointer)alias, port);
    }
    return port;
}

static void append_all(GArray *into, const GArray *from)
{
    g_array_append_vals(into, from->data, from->len);
}

#define FILL(into, from, member) ((into)->member = (into)->member ? (into)->member : (from)->member)

void record_join_port(PortRecord *into, const PortRecord *from)
{
    into->index = MAX(into->index, from->index);
    FILL(into, from, mac);
    FILL(into, from, device_id);
    FILL(into, from, parent);
    FILL(into, from, dev_port);
    FILL(into, from, state);
    FILL(into, from, lanes);
    FILL(into, from, media_lanes);
    FILL(into, from, mbps);
    FILL(into, from, configured_mbps);
    FILL(into, from, gid_indices);
    into->is_infiniband |= from->is_infiniband;
    into->counted_from_boot |= from->counted_from_boot;
    into->has_corrected_bits |= from->has_corrected_bits;
    into->bits = MAX(into->bits, from->bits);
    into->corrected_bits = MAX(into->corrected_bits, from->corrected_bits);
    append_all(into->readings, from->readings);
    append_all(into->neighbours, from->neighbours);
}

void record_join(DeviceRecord *into, const DeviceRecord *from)
{
    FILL(into, from, kind);
    FILL(into, from, counting_from_s);
    FILL(into, from, mac);
    into->taken = MAX(into->taken, from->taken);
    into->tells = MAX(into->tells, from->tells);
    into->lists_neighbours |= from->lists_neighbours;
    append_all(into->readings, from->readings);
    append_all(into->peerings, from->peerings);
    append_all(into->headroom, from->headroom);
    append_all(into->plan, from->plan);
    FOR_EACH_POINTER (const PortRecord, port, from->ports) {
        unsigned before = into->ports->len;
        PortRecord *same = record_port(into, port->name, port->alias);
        same->is_lane = port->is_lane && (same->is_lane || into->ports->len > before);
        record_join_port(same, port);
    }
}

const Reading *readings_find(const GArray *readings, Field field)
{
    FOR_EACH (const Reading, reading, readings)
        if (reading->field == field)
            return reading;
    return NULL;
}

void readings_number(GArray *readings, Field field, uint64_t number)
{
    g_array_append_val(readings, ((Reading){field, .number = number}));
}

void readings_real(GArray *readings, Field field, unsigned lane, double real)
{
    if (isfinite(real) && lane < MODULE_LANES)
        g_array_append_val(readings, ((Reading){field, lane, .real = real}));
}

void readings_parse(GArray *readings, Field field, const char *text)
{
    FieldType type = FIELDS[field].type;
    uint64_t number = 0;
    if (type == TYPE_MEASURE || type == TYPE_RATIO) {
        readings_real(readings, field, 0, parse_real(text));
    } else if (type == TYPE_NUMBER || type == TYPE_COUNTER) {
        if (parse_unsigned(text, 10, &number))
            readings_number(readings, field, number);
    } else if (text) {
        g_autofree char *trimmed = g_strstrip(g_strdup(text));
        if (reading_text(trimmed))
            g_array_append_val(readings, ((Reading){field, .text = words_keep(trimmed)}));
    }
}

void readings_add(GArray *readings, Field field, uint64_t more)
{
    FOR_EACH (Reading, reading, readings)
        if (reading->field == field) {
            reading->number += MIN(more, UINT64_MAX - reading->number);
            return;
        }
    readings_number(readings, field, more);
}
