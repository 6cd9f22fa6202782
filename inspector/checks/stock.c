#include "inspector/checks/stock.h"

#include "inspector/findings/tools.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"

static gpointer place_key(NodeId node, unsigned port)
{
    return GSIZE_TO_POINTER((gsize)node << 32 | MAX(port, 1));
}

typedef struct {
    Field serial;
    Field part;
    AssetKind kind;
} SerialFields;

static const char *lot_key(AssetKind kind, const char *part)
{
    return words_intern("%u:%s", kind, serial_in_upper_case(part ? part : ""));
}

/* The lots of these goods: by kind and part, or with `any_part` by kind alone. */
static GHashTable *queue_lots(const Stock *stock, SerialFields fields, bool any_part)
{
    const GArray *schedule = stock->survey->evidence->papers.schedule;
    GHashTable *lots = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (unsigned i = 0; i < schedule->len; i++) {
        const Asset *lot = &g_array_index(schedule, Asset, i);
        if (stock->lot_seen[i] >= lot->quantity ||
            (lot->kind != fields.kind && (lot->kind != ASSET_UNKNOWN || !lot->part || any_part)))
            continue;
        const char *key = lot_key(fields.kind, any_part ? NULL : lot->part);
        if (!g_hash_table_contains(lots, key))
            g_hash_table_insert(lots, (gpointer)key, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(lots, key), GUINT_TO_POINTER(i));
    }
    return lots;
}

typedef enum { BY_PART, LOT_NAMES_NO_PART, PART_WAS_NOT_READ, PASSES } Pass;

/* Counts each serial that the schedule does not list towards a lot that it could be of. */
static void fill_lots(Stock *stock, SerialFields fields, Pass pass)
{
    const Snapshot *snapshot = stock->survey->snapshot;
    const GArray *schedule = stock->survey->evidence->papers.schedule;
    g_autoptr(GHashTable) lots = queue_lots(stock, fields, pass == PART_WAS_NOT_READ);
    for (size_t row = 0;
         g_hash_table_size(lots) > 0 && row < snapshot_rows(snapshot, fields.serial); row++) {
        const char *serial = survey_serial(stock->survey, fields.serial, row);
        const char *part = snapshot_text(snapshot, fields.part, row);
        if (!serial || g_hash_table_contains(stock->scheduled, serial) ||
            (pass == PART_WAS_NOT_READ && part))
            continue;
        GQueue *open =
            g_hash_table_lookup(lots, lot_key(fields.kind, pass == BY_PART ? part : NULL));
        if (!open || g_queue_is_empty(open))
            continue;
        unsigned index = GPOINTER_TO_UINT(g_queue_peek_head(open));
        Asset *lot = &g_array_index(schedule, Asset, index);
        g_hash_table_insert(stock->scheduled, (gpointer)serial, lot);
        if (++stock->lot_seen[index] == lot->quantity)
            g_queue_pop_head(open);
    }
}

bool stock_take(Stock *stock, const Survey *survey, Finding *finding)
{
    const GArray *schedule = survey->evidence->papers.schedule;
    *stock = (Stock){.survey = survey};
    bool serials = snapshot_has(survey->snapshot, FIELD_MODULE_SERIAL);
    if (!schedule || !serials) {
        finding_needs(
            finding, COVERAGE_NONE,
            serials ? "the collateral schedule"
            : schedule
                ? tool_source(survey->topology, "module serials", "ibdiagnet --get_cable_info")
                : tool_source(survey->topology, "the collateral schedule, and module serials",
                              "ibdiagnet --get_cable_info"));
        return false;
    }
    *stock = (Stock){survey,
                     g_hash_table_new(NULL, NULL),
                     survey_serials(survey),
                     g_hash_table_new(NULL, NULL),
                     g_new0(unsigned, schedule->len),
                     name_index_of_labels(survey->topology)};
    FOR_EACH (Asset, asset, schedule) {
        if (!asset->serial || asset->kind == ASSET_SERVER)
            continue;
        g_hash_table_insert(stock->scheduled, (gpointer)asset->serial, asset);
        if (asset->device && asset->kind != ASSET_SWITCH &&
            !g_hash_table_contains(stock->seen, asset->serial))
            g_hash_table_insert(
                stock->by_place,
                place_key(name_index_find(stock->devices, asset->device), asset->port), asset);
    }
    for (Pass pass = 0; pass < PASSES; pass++) {
        fill_lots(stock, (SerialFields){FIELD_MODULE_SERIAL, FIELD_MODULE_PART, ASSET_OPTIC}, pass);
        fill_lots(stock, (SerialFields){FIELD_DEVICE_SERIAL, FIELD_DEVICE_PART, ASSET_SWITCH},
                  pass);
    }
    return true;
}

void stock_clear(Stock *stock)
{
    g_clear_pointer(&stock->devices, name_index_free);
    g_free(stock->lot_seen);
    g_clear_pointer(&stock->scheduled, g_hash_table_unref);
    g_clear_pointer(&stock->seen, g_hash_table_unref);
    g_clear_pointer(&stock->by_place, g_hash_table_unref);
}

const Asset *stock_replaced_optic(const Stock *stock, PortId port)
{
    const Topology *topology = stock->survey->topology;
    const Port *end = &topology->ports[port];
    const Node *node = &topology->nodes[end->node];
    const Asset *asset = NULL;
    for (unsigned number = 1; !asset && number <= node->port_count; number++)
        if (device_cage(node, number) == device_cage(node, end->number))
            asset = g_hash_table_lookup(stock->by_place, place_key(end->node, number));
    return asset;
}
