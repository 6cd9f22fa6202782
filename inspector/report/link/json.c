#include "inspector/report/link/link.h"

#include "models/fabric/labels.h"
#include "models/link/optics.h"
#include "replay/io/json.h"

/* Each goes by the name that traces give it. */
static const Field SHOWN[] = {FIELD_WIDTH,
                              FIELD_MODULE_VENDOR,
                              FIELD_MODULE_PART,
                              FIELD_MODULE_SERIAL,
                              FIELD_MODULE_DATE,
                              FIELD_MODULE_TEMPERATURE_C,
                              FIELD_RX_POWER_ALARM_DBM,
                              FIELD_RX_POWER_DBM,
                              FIELD_TX_POWER_DBM,
                              FIELD_BIAS_MA,
                              FIELD_BER_WINDOW_S,
                              FIELD_RAW_BER,
                              FIELD_EFFECTIVE_BER,
                              FIELD_SYMBOL_BER,
                              FIELD_LANE_RAW_BER,
                              FIELD_RAW_ERRORS,
                              FIELD_EFFECTIVE_ERRORS,
                              FIELD_SYMBOL_ERRORS,
                              FIELD_LINK_DOWNED,
                              FIELD_LINK_RECOVERIES};

static json_t *count_json(uint64_t count)
{
    return count > INT64_MAX ? json_real((double)count) : json_integer((json_int_t)count);
}

static json_t *cell_json(const Snapshot *snapshot, Field field, size_t row)
{
    FieldType type = FIELDS[field].type;
    if (!snapshot_known(snapshot, field, row))
        return json_null();
    if (type == TYPE_TEXT || type == TYPE_IDENTITY)
        return json_text(snapshot_text(snapshot, field, row));
    return type == TYPE_MEASURE || type == TYPE_RATIO
               ? json_figure(snapshot_real(snapshot, field, row))
               : count_json(snapshot_number(snapshot, field, row));
}

static json_t *field_json(const LinkReading *reading, Field field, PortId port)
{
    if (FIELDS[field].scope != SCOPE_LANE)
        return cell_json(reading->snapshot, field, port);
    json_t *lanes = json_array();
    for (unsigned lane = 0; lane < link_lanes(reading->snapshot, field, port); lane++)
        json_array_append_new(lanes, cell_json(reading->snapshot, field, lane_row(port, lane)));
    return lanes;
}

static json_t *histogram_json(const LinkEnd *end)
{
    json_t *bins = json_array();
    for (const HistogramBin *bin = end->bins; bin < end->bins + end->bin_count; bin++)
        json_array_append_new(bins,
                              json_pack("{si si so}", "fewest_symbols", bin->fewest, "most_symbols",
                                        bin->most, "codewords", count_json(bin->codewords)));
    return bins;
}

static void add_readings(json_t *object, const LinkReading *reading, const LinkEnd *end)
{
    const Snapshot *snapshot = reading->snapshot;
    const Port *port = &snapshot->topology->ports[end->port];
    Speed speed = snapshot_number(snapshot, FIELD_SPEED, end->port);
    unsigned lid = snapshot_lid(snapshot, end->port);
    const struct {
        const char *key;
        json_t *value;
    } rows[] = {
        {"guid", json_guid(snapshot->topology->nodes[port->node].guid)},
        {"lid", lid ? json_integer(lid) : json_null()},
        {"port", json_integer(port->number)},
        {"state", json_text(link_state(snapshot, end))},
        {"physical_state", json_text(link_physical_state(snapshot, end))},
        {"speed", json_text(speed ? speed_name(speed) : NULL)},
        {"fec", json_text(link_fec(snapshot, end->port))},
        {"status_opcode", end->status_opcode < 0 ? json_null() : json_integer(end->status_opcode)},
        {"recommendation", json_text(end->recommendation)},
        {"firmware", cell_json(snapshot, FIELD_FIRMWARE, port->node)},
        {"medium",
         json_text(FIELDS[FIELD_MEDIUM].word(snapshot_number(snapshot, FIELD_MEDIUM, end->port)))},
        {"supply_mv", json_figure(end->supply_mv)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        json_object_set_new(object, rows[i].key, rows[i].value);
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++)
        json_object_set_new(object, FIELDS[SHOWN[i]].name,
                            field_json(reading, SHOWN[i], end->port));
    json_object_set_new(object, "fec_histogram", histogram_json(end));
}

json_t *link_json(const LinkReading *reading)
{
    json_t *ends = json_array();
    for (unsigned plane = 0; plane < reading->plane_count; plane++)
        for (unsigned side = 0; side < LINK_ENDS; side++) {
            const LinkEnd *end = &reading->ends[plane][side];
            bool known = end->port != NO_ID;
            json_t *object = json_pack(
                "{ss si so so}", "end", side == NEAR_END ? "near" : "far", "plane", plane + 1,
                "label",
                json_text(known ? topology_port_label(reading->snapshot->topology, end->port)
                                : reading->planned),
                "not_read", json_text(link_gap(reading, plane, side)));
            if (known)
                add_readings(object, reading, end);
            json_array_append_new(ends, object);
        }
    return json_pack("{si sb so}", "schema", JSON_SCHEMA, "far_end_from_design",
                     reading->far_from_design || reading->planned, "ends", ends);
}
