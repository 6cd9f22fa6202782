#include "inspector/report/map/data.h"

#include "inspector/checks/high_ber.h"
#include "inspector/checks/light.h"
#include "inspector/report/map/marks.h"
#include "inspector/report/map/tiles.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"
#include "replay/io/json.h"

#include <string.h>
#include <zlib.h>

/* Whole numbers as the differences from one to the next, which deflate far better. */
typedef struct {
    json_t *array;
    json_int_t last;
} Deltas;

static Deltas deltas_new(void)
{
    return (Deltas){json_array(), 0};
}

/* Rounds the value. What is not finite, or is absurd, becomes null. */
static void deltas_add(Deltas *deltas, double value)
{
    if (!(fabs(value) < 1e12)) {
        json_array_append_new(deltas->array, json_null());
        return;
    }
    json_int_t whole = llrint(value);
    json_array_append_new(deltas->array, json_integer(whole - deltas->last));
    deltas->last = whole;
}

/* As a page shows it; null for NULL. */
static json_t *json_shown(const char *text)
{
    g_autofree char *printable = text ? words_printable(text) : NULL;
    return printable ? json_string(printable) : json_null();
}

static const char *role_of(const MapDevice *device)
{
    static const char *const SWITCHES[] = {"switch", "leaf", "spine", "core"};
    static const char *const PRESENCES[] = {"", ", not seen", ", not read"};
    Position at = device->position;
    const char *kind = device->kind == NODE_SWITCH    ? SWITCHES[at.tier <= 3 ? at.tier : 0]
                       : device->kind == NODE_ADAPTER ? "adapter"
                       : device->kind == NODE_ROUTER  ? "router"
                                                      : "device";
    return words_intern(
        "%s%s%s%s%s", kind, device->rack ? words_intern(", rack %s", device->rack) : "",
        at.unit ? words_intern(", unit %u", at.unit) : "",
        at.rail == NO_RAIL ? "" : words_intern(", rail %d", at.rail), PRESENCES[device->presence]);
}

static void append_to(json_t *columns, const char *name, json_t *value)
{
    json_array_append_new(json_object_get(columns, name), value);
}

static json_t *devices_json(const MapModel *model)
{
    const Snapshot *snapshot = model->inspection->survey->snapshot;
    json_t *columns = json_pack("{s[]s[]s[]s[]s[]}", "name", "role", "guid", "serial", "firmware");
    for (uint32_t index = 0; index < model->devices->len; index++) {
        const MapDevice *device = map_device(model, index);
        bool seen = device->presence == PRESENCE_SEEN;
        append_to(columns, "name", json_shown(device->name));
        append_to(columns, "role", json_string(role_of(device)));
        append_to(columns, "guid", json_guid(device->node ? device->node->guid : 0));
        append_to(columns, "serial",
                  json_shown(seen ? snapshot_text(snapshot, FIELD_DEVICE_SERIAL, index) : NULL));
        append_to(columns, "firmware",
                  json_shown(seen ? snapshot_text(snapshot, FIELD_FIRMWARE, index) : NULL));
    }
    return columns;
}

static const char *state_of(const Snapshot *snapshot, const MapLink *link)
{
    if (link->presence != PRESENCE_SEEN)
        return link->presence == PRESENCE_ABSENT ? "Down" : "Not read, or only at one end";
    unsigned width = snapshot_link_number(snapshot, FIELD_WIDTH, link->ends[0].port);
    Speed speed = snapshot_link_number(snapshot, FIELD_SPEED, link->ends[0].port);
    return words_intern(
        "%s%s",
        width && speed
            ? words_intern("Up at %s", topology_rate_label(snapshot->topology, width, speed))
            : "Up",
        !snapshot_link_waits(snapshot, link->ends[0].port) ? ""
        : topology_is_ethernet(snapshot->topology)         ? ", with no BGP session"
                                                           : ", and not Active");
}

static const char *port_words(const MapModel *model, MapEnd end)
{
    if (end.device == NO_ID || end.number == 0)
        return NULL;
    const Node *node = map_device(model, end.device)->node;
    const char *panel = node ? device_panel_label(node, end.number) : NULL;
    return panel ? words_intern("%u (%s)", end.number, panel) : words_intern("%u", end.number);
}

/* One side of every link. A port's GUID is given only where it is not its device's. */
static json_t *side_json(const MapModel *model, unsigned side)
{
    const Snapshot *snapshot = model->inspection->survey->snapshot;
    Deltas devices = deltas_new();
    json_t *columns = json_pack("{sos[]s[]s[]}", "device", devices.array, "port", "guid", "serial");
    FOR_EACH (const MapLink, link, model->links) {
        MapEnd end = link->ends[side];
        bool read = end.port != NO_ID;
        uint64_t guid = read ? snapshot->topology->ports[end.port].guid : 0;
        deltas_add(&devices, end.device == NO_ID ? NAN : (double)end.device);
        append_to(columns, "port", json_text(port_words(model, end)));
        append_to(columns, "guid",
                  json_guid(guid && guid != topology_owner(snapshot->topology, end.port)->guid
                                ? guid
                                : 0));
        append_to(columns, "serial",
                  json_shown(read ? snapshot_text(snapshot, FIELD_MODULE_SERIAL, end.port) : NULL));
    }
    return columns;
}

static json_t *grids_json(const GPtrArray *chapters)
{
    json_t *grids = json_array();
    FOR_EACH_POINTER (const Chapter, chapter, chapters) {
        const GPtrArray *tiles = chapter->grids;
        FOR_EACH_POINTER (const Grid, grid, tiles) {
            Deltas rows = deltas_new();
            Deltas columns = deltas_new();
            Deltas links = deltas_new();
            FOR_EACH_VALUE (TileSpot, spot, grid->spots) {
                deltas_add(&rows, spot.row);
                deltas_add(&columns, spot.column);
                deltas_add(&links, spot.link);
            }
            json_array_append_new(grids, json_pack("{sbsososo}", "summary", grid->summary, "row",
                                                   rows.array, "column", columns.array, "link",
                                                   links.array));
        }
    }
    return grids;
}

static json_t *items_json(const MapModel *model)
{
    json_t *items = json_array();
    FOR_EACH (const MapItem, placed, model->items) {
        json_t *links = json_array();
        FOR_EACH_VALUE (uint32_t, link, placed->links)
            json_array_append_new(links, json_integer(link));
        json_array_append_new(
            items, json_pack("{sssososososo}", "finding", finding_label(placed->finding), "subject",
                             json_shown(placed->item->subject), "detail",
                             json_shown(words_intern("%s%s", placed->item->detail,
                                                     placed->item->inferred ? " (inferred)" : "")),
                             "suspect", json_shown(placed->item->suspect), "links", links, "device",
                             placed->device == NO_ID ? json_null() : json_integer(placed->device)));
    }
    return items;
}

/* The scheduled serials that were read nowhere, each with the place that the schedule gives it. */
static json_t *scheduled_json(const MapModel *model)
{
    const Survey *survey = model->inspection->survey;
    const GArray *schedule = survey->evidence->papers.schedule;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    static const Field SERIALS[] = {FIELD_DEVICE_SERIAL, FIELD_MODULE_SERIAL};
    for (size_t i = 0; schedule && i < G_N_ELEMENTS(SERIALS); i++)
        for (size_t row = 0; row < snapshot_rows(survey->snapshot, SERIALS[i]); row++)
            if (snapshot_known(survey->snapshot, SERIALS[i], row))
                g_hash_table_add(
                    seen, g_ascii_strup(snapshot_text(survey->snapshot, SERIALS[i], row), -1));
    json_t *columns = json_pack("{s[]s[]}", "serial", "place");
    for (unsigned i = 0; i < length_of(schedule); i++) {
        const Asset *asset = &g_array_index(schedule, Asset, i);
        if (!asset->serial || asset->kind == ASSET_SERVER ||
            g_hash_table_contains(seen, asset->serial))
            continue;
        append_to(columns, "serial", json_shown(asset->serial));
        append_to(columns, "place",
                  json_shown(asset->device && asset->port
                                 ? words_intern("%s port %u", asset->device, asset->port)
                                 : asset->device));
    }
    return columns;
}

static json_t *findings_json(const GPtrArray *findings)
{
    json_t *summaries = json_object();
    FOR_EACH_POINTER (const Finding, finding, findings)
        json_object_set_new(summaries, finding_label(finding), json_shown(phrase_finding(finding)));
    return summaries;
}

/* Readings and history take about 100 bytes a link. */
enum { MOST_DETAILED = 8192 };

static const struct {
    Field field;
    const char *name;
} SHOWN[] = {{FIELD_MEDIUM, "Medium"},
             {FIELD_MODULE_VENDOR, "Module vendor"},
             {FIELD_MODULE_PART, "Module part"},
             {FIELD_MODULE_DATE, "Module made"},
             {FIELD_MODULE_TEMPERATURE_C, "Module temperature (°C)"},
             {FIELD_FEC, "FEC"},
             {FIELD_RAW_BER, "Raw BER"},
             {FIELD_EFFECTIVE_BER, "Effective BER"},
             {FIELD_SYMBOL_BER, "Symbol BER"},
             {FIELD_SYMBOL_ERRORS, "Symbol errors"},
             {FIELD_RCV_ERRORS, "Receive errors"},
             {FIELD_LINK_DOWNED, "Times down"},
             {FIELD_RX_POWER_DBM, "Rx (dBm)"},
             {FIELD_TX_POWER_DBM, "Tx (dBm)"},
             {FIELD_BIAS_MA, "Bias (mA)"},
             {FIELD_LANE_RAW_BER, "Raw BER"}};

/* Every link, unless they are too many: then those with findings, the most severe first. */
static GArray *choose_links(const MapModel *model)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t count = model->links->len;
    for (uint32_t link = 0; count <= MOST_DETAILED && link < count; link++)
        g_array_append_val(chosen, link);
    if (count <= MOST_DETAILED)
        return chosen;
    g_autofree bool *taken = g_new0(bool, count);
    FOR_EACH (const MapItem, item, model->items) {
        const GArray *links = item->links;
        for (unsigned l = 0; l < links->len && chosen->len < MOST_DETAILED; l++) {
            uint32_t link = g_array_index(links, uint32_t, l);
            if (!taken[link])
                g_array_append_val(chosen, link);
            taken[link] = true;
        }
    }

    return chosen;
}

static json_t *indices_json(const GArray *links)
{
    Deltas deltas = deltas_new();
    FOR_EACH_VALUE (uint32_t, link, links)
        deltas_add(&deltas, link);
    return deltas.array;
}

/* The ports at the ends of the links, two for each, in turn. */
static PortId port_at(const MapModel *model, const GArray *links, unsigned index)
{
    return map_link(model, g_array_index(links, uint32_t, index / 2))->ends[index % 2].port;
}

static json_t *reading_json(const Snapshot *snapshot, Field field, size_t row)
{
    static const char *const MEDIA[] = {NULL, "optical", "copper", "empty cage"};
    if (!snapshot_known(snapshot, field, row))
        return json_null();
    if (FIELDS[field].type == TYPE_TEXT)
        return json_shown(snapshot_text(snapshot, field, row));
    uint64_t number = snapshot_number(snapshot, field, row);
    double real = snapshot_real(snapshot, field, row);
    if (field == FIELD_MEDIUM)
        return json_text(number < G_N_ELEMENTS(MEDIA) ? MEDIA[number] : NULL);
    if (field == FIELD_FEC && fec_code(number))
        return json_string(fec_code(number)->name);
    if (FIELDS[field].type == TYPE_RATIO)
        return real > 0 ? json_sprintf("%.2g", real) : json_string("none seen");
    if (FIELDS[field].type == TYPE_MEASURE)
        return json_sprintf("%.1f", real);
    return json_sprintf("%s%s", words_number(number),
                        field_is_saturated(field, number) ? " or more" : "");
}

static json_t *readings_json(const MapModel *model, const GArray *links)
{
    const Snapshot *snapshot = model->inspection->survey->snapshot;

    json_t *columns = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++) {
        Field field = SHOWN[i].field;
        if (!snapshot_has(snapshot, field))
            continue;

        unsigned lanes = FIELDS[field].scope == SCOPE_LANE ? LANES : 1;
        json_t *values = json_array();
        for (unsigned end = 0; end < 2 * links->len; end++) {
            PortId port = port_at(model, links, end);
            for (unsigned lane = 0; lane < lanes; lane++)
                json_array_append_new(
                    values, port == NO_ID ? json_null()
                                          : reading_json(snapshot, field,
                                                         lanes > 1 ? lane_row(port, lane) : port));
        }
        json_array_append_new(columns, json_pack("{sssiso}", "name", SHOWN[i].name, "lanes",
                                                 (int)lanes, "values", values));
    }
    return columns;
}

/* A quantity over time at many ports. They are nearly all sampled at the same times, so those are
 * deltas too, and cost next to nothing. */
typedef struct {
    json_t *lengths;
    Deltas times;
    Deltas values;
    json_t *limits;
} Curves;

static Curves curves_new(void)
{
    return (Curves){json_array(), deltas_new(), deltas_new(), json_array()};
}

static void curves_add(Curves *curves, const Series *series, double limit)
{
    json_array_append_new(curves->lengths, json_integer((json_int_t)series->length));
    json_array_append_new(curves->limits, isnan(limit) ? json_null() : json_sprintf("%.3g", limit));
    for (size_t i = 0; i < series->length; i++) {
        deltas_add(&curves->times, series->times[i]);
        deltas_add(&curves->values, series->values[i]);
    }
}

static json_t *curves_json(const Curves *curves)
{
    return json_pack("{sosososo}", "lengths", curves->lengths, "times", curves->times.array,
                     "values", curves->values.array, "limits", curves->limits);
}

static bool has_history(const Survey *survey)
{
    return survey->evidence->snapshot_count > 1 &&
           (snapshot_has(survey->snapshot, FIELD_RX_POWER_DBM) ||
            snapshot_has(survey->snapshot, FIELD_RAW_ERRORS));
}

/* Power is in fiftieths of a dBm, and a ratio in fiftieths of a decade. */
static json_t *history_json(const MapModel *model, const GArray *links)
{
    enum { STEPS_A_UNIT = 50 };
    const Survey *survey = model->inspection->survey;
    if (!has_history(survey))
        return json_null();

    Curves power = curves_new();
    Curves errors = curves_new();
    for (unsigned end = 0; end < 2 * links->len; end++) {
        PortId port = port_at(model, links, end);
        bool read = port != NO_ID;
        Series dbm = {0};
        Series ber = {0};
        if (read) {
            dbm = history_series(survey->evidence->history, SERIES_RX_POWER_DBM, port);
            ber = high_ber_history(survey, port);
        }
        for (size_t i = 0; i < dbm.length; i++)
            dbm.values[i] *= STEPS_A_UNIT;
        for (size_t i = 0; i < ber.length; i++)
            ber.values[i] = log10(ber.values[i]) * STEPS_A_UNIT;
        curves_add(&power, &dbm, read ? light_least_dbm(survey, port) : NAN);
        curves_add(&errors, &ber, read ? high_ber_raw_limit(survey, port) : NAN);
    }
    return json_pack("{sisoso}", "scale", STEPS_A_UNIT, "power", curves_json(&power), "errors",
                     curves_json(&errors));
}

/* Returns a sentence on what was left out, or NULL. */
static const char *add_readings(json_t *data, const MapModel *model)
{
    g_autoptr(GArray) links = choose_links(model);
    json_t *readings = readings_json(model, links);
    json_object_set_new(data, "detailed", indices_json(links));
    json_object_set_new(data, "readings", readings);
    json_object_set_new(data, "history", history_json(model, links));
    if (links->len == model->links->len || json_array_size(readings) == 0)
        return NULL;
    return words_intern("To keep this page small, it has readings and history only for %s with "
                        "findings, of %s in all.",
                        words_count(links->len, "link"), words_number(model->links->len));
}

const char *map_data_write(GString *out, const MapModel *model, const GPtrArray *chapters)
{
    json_t *states = json_array();
    FOR_EACH (MapLink, link, model->links)
        json_array_append_new(states,
                              json_string(state_of(model->inspection->survey->snapshot, link)));

    g_autoptr(json_t) data = json_pack(
        "{sisosos[oo]sososo}", "cell", CELL_PX, "devices", devices_json(model), "states", states,
        "sides", side_json(model, 0), side_json(model, 1), "grids", grids_json(chapters),
        "findings", findings_json(model->inspection->findings), "items", items_json(model));
    json_object_set_new(data, "scheduled", scheduled_json(model));
    const char *omission = add_readings(data, model);
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    uLongf size = compressBound(strlen(text));
    g_autofree Bytef *packed = g_malloc(size);
    if (compress(packed, &size, (const Bytef *)text, strlen(text)) != Z_OK)
        g_error("no memory to deflate the map's data");
    g_autofree char *base64 = g_base64_encode(packed, size);
    g_string_append(out, base64);
    return omission;
}
