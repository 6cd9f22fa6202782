#include "inspector/checks/stock.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"

static const char *place_key(const char *device, unsigned port)
{
    const char *key = name_parse(device, false).key;
    return words_intern("%s:%u", key ? key : "", MAX(port, 1));
}

const char *stock_serial(const Stock *stock, Field field, size_t row)
{
    const char *serial = snapshot_text(stock->survey->snapshot, field, row);
    if (!serial || !strpbrk(serial, G_CSET_a_2_z))
        return serial;
    g_autofree char *upper = g_ascii_strup(serial, -1);
    return words_keep(upper);
}

static void note_seen(Stock *stock, Field field)
{
    for (size_t row = 0; row < snapshot_rows(stock->survey->snapshot, field); row++)
        if (snapshot_known(stock->survey->snapshot, field, row))
            g_hash_table_add(stock->seen, (gpointer)stock_serial(stock, field, row));
}

bool stock_take(Stock *stock, const Survey *survey, Finding *finding)
{
    const GArray *schedule = survey->evidence->papers.schedule;
    *stock = (Stock){survey, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL)};
    bool serials = snapshot_has(survey->snapshot, FIELD_MODULE_SERIAL);
    if (!schedule || !serials) {
        finding_needs(
            finding, COVERAGE_NONE,
            serials ? "the collateral schedule"
            : schedule
                ? "module serials, from ibdiagnet --get_cable_info"
                : "the collateral schedule, and module serials from ibdiagnet --get_cable_info");
        return false;
    }
    note_seen(stock, FIELD_MODULE_SERIAL);
    note_seen(stock, FIELD_DEVICE_SERIAL);
    for (unsigned i = 0; i < schedule->len; i++) {
        Asset *asset = &g_array_index(schedule, Asset, i);
        g_hash_table_insert(stock->scheduled, (gpointer)asset->serial, asset);
        if (asset->device && asset->kind != ASSET_SWITCH &&
            !g_hash_table_contains(stock->seen, asset->serial))
            g_hash_table_insert(stock->by_place, (gpointer)place_key(asset->device, asset->port),
                                asset);
    }
    return true;
}

void stock_clear(Stock *stock)
{
    g_hash_table_unref(stock->scheduled);
    g_hash_table_unref(stock->seen);
    g_hash_table_unref(stock->by_place);
}

const Asset *stock_replaced_optic(const Stock *stock, PortId port)
{
    const Topology *topology = stock->survey->topology;
    const Port *end = &topology->ports[port];
    const Node *node = &topology->nodes[end->node];
    const Asset *asset = NULL;
    for (unsigned number = 1; !asset && number <= node->port_count; number++)
        if (device_cage(node, number) == device_cage(node, end->number))
            asset = g_hash_table_lookup(
                stock->by_place, place_key(topology_node_label(topology, end->node), number));
    return asset;
}
