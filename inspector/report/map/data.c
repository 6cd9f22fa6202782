#include "inspector/report/map/data.h"

#include "inspector/report/map/columns.h"
#include "inspector/report/map/data_readings.h"
#include "inspector/report/map/marks.h"
#include "inspector/report/map/tiles.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "replay/io/json.h"

#include <string.h>
#include <zlib.h>

static const char *role_of(const MapDevice *device)
{
    static const char *const SWITCHES[] = {"switch", "leaf", "spine", "core"};
    static const char *const PRESENCES[] = {"", ", not seen", ", not read"};
    Position at = device->position;
    const char *kind = device->kind == NODE_SWITCH    ? SWITCHES[at.tier <= 3 ? at.tier : 0]
                       : device->kind == NODE_ADAPTER ? "adapter"
                       : device->kind == NODE_ROUTER  ? "router"
                                                      : "device";
    return words_intern("%s%s%s%s", kind, at.unit ? words_intern(", unit %u", at.unit) : "",
                        at.rail == NO_RAIL ? "" : words_intern(", rail %d", at.rail),
                        PRESENCES[device->presence]);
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
        "%s%s", width && speed ? words_intern("Up at %ux %s", width, speed_name(speed)) : "Up",
        snapshot_link_waits(snapshot, link->ends[0].port) ? ", and not Active" : "");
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
            FOR_EACH_VALUE (Spot, spot, grid->spots) {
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
        for (unsigned l = 0; l < placed->links->len; l++)
            json_array_append_new(links, json_integer(g_array_index(placed->links, uint32_t, l)));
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
    for (unsigned i = 0; i < findings->len; i++)
        json_object_set_new(summaries, finding_label(findings->pdata[i]),
                            json_shown(phrase_finding(findings->pdata[i])));
    return summaries;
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
    const char *omission = map_data_add_readings(data, model);
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    uLongf size = compressBound(strlen(text));
    g_autofree Bytef *packed = g_malloc(size);
    if (compress(packed, &size, (const Bytef *)text, strlen(text)) != Z_OK)
        g_error("no memory to deflate the map's data");
    g_autofree char *base64 = g_base64_encode(packed, size);
    g_string_append(out, base64);
    return omission;
}
