#include "models/routing/tables.h"

const char *const ROUTING_NAMES[] = {"minhop", "ftree", "ar_updn", NULL};

Tables *tables_new(const Topology *topology, unsigned lid_count)
{
    Tables *tables = g_new(Tables, 1);
    *tables = (Tables){lid_count, g_new0(uint8_t *, topology->node_count), topology->node_count};
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            tables->ports[node] = memset(g_malloc(lid_count), NO_ROUTE, lid_count);
    return tables;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    for (NodeId node = 0; node < tables->node_count; node++)
        g_free(tables->ports[node]);
    g_free(tables->ports);
    g_free(tables);
}

/* False if the text is not pairs of hex digits. */
static bool decode_table(const char *text, uint8_t *table)
{
    for (; *text; text += 2) {
        int high = g_ascii_xdigit_value(text[0]);
        int low = g_ascii_xdigit_value(text[1]);
        if (high < 0 || low < 0)
            return false;
        *table++ = high << 4 | low;
    }
    return true;
}

Tables *tables_recorded(const Snapshot *fabric)
{
    const Topology *topology = fabric->topology;
    size_t lid_count = 0;
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (topology->nodes[node].kind != NODE_SWITCH)
            continue;
        const char *text = snapshot_text(fabric, FIELD_FORWARDING_TABLE, node);
        if (!text)
            return NULL;
        lid_count = MAX(lid_count, strlen(text) / 2);
    }
    if (lid_count == 0 || lid_count > MAX_UNICAST_LID + 1)
        return NULL;
    g_autoptr(Tables) tables = tables_new(topology, lid_count);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (tables->ports[node] &&
            !decode_table(snapshot_text(fabric, FIELD_FORWARDING_TABLE, node), tables->ports[node]))
            return NULL;
    return g_steal_pointer(&tables);
}

static unsigned table_entry(const Tables *tables, NodeId node, unsigned lid)
{
    bool known = node < tables->node_count && tables->ports[node] && lid < tables->lid_count;
    return known && lid > 0 ? tables->ports[node][lid] : NO_ROUTE;
}

bool tables_trace(const Tables *tables, const Snapshot *fabric, PortId source, PortId destination,
                  Path *path)
{
    const Topology *topology = fabric->topology;
    unsigned lid = snapshot_lid(fabric, destination);
    path->length = 0;
    for (PortId port = source; port != NO_ID && path->length < G_N_ELEMENTS(path->senders);) {
        path->senders[path->length++] = port;
        if (topology->ports[port].peer == destination)
            return true;
        NodeId node = topology_neighbour(topology, port);
        if (node == NO_ID)
            return false;
        port = topology_find_port(topology, node, table_entry(tables, node, lid));
    }
    return false;
}
