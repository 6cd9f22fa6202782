#include "models/fabric/roster.h"

/* Each table gives a NodeId plus 1, or 0 for a key that two nodes have. */
struct Roster {
    const Topology *topology;
    GHashTable *node_guids;
    GHashTable *port_guids;
    NameIndex *names;
};

Roster *roster_new(const Topology *topology)
{
    Roster *roster = g_new0(Roster, 1);
    roster->topology = topology;
    return roster;
}

void roster_free(Roster *roster)
{
    g_clear_pointer(&roster->node_guids, g_hash_table_unref);
    g_clear_pointer(&roster->port_guids, g_hash_table_unref);
    g_clear_pointer(&roster->names, name_index_free);
    g_free(roster);
}

static void enter(GHashTable *index, gconstpointer key, NodeId node)
{
    if (!key)
        return;
    gpointer earlier = NULL;
    bool taken = g_hash_table_lookup_extended(index, key, NULL, &earlier) &&
                 GPOINTER_TO_UINT(earlier) != node + 1;
    g_hash_table_insert(index, (gpointer)key, GUINT_TO_POINTER(taken ? 0 : node + 1));
}

static void enter_guids(const Roster *roster, NodeId node)
{
    const Topology *topology = roster->topology;
    enter(roster->node_guids, GSIZE_TO_POINTER(topology->nodes[node].guid), node);
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].guid != topology->nodes[node].guid)
            enter(roster->port_guids, GSIZE_TO_POINTER(topology->ports[port].guid), node);
}

void roster_update(Roster *roster, NodeId node)
{
    if (roster->node_guids)
        enter_guids(roster, node);
    if (roster->names)
        name_index_add(roster->names, roster->topology->nodes[node].name, node);
}

NodeId roster_find_guid(Roster *roster, uint64_t guid)
{
    if (!roster->node_guids) {
        roster->node_guids = g_hash_table_new(NULL, NULL);
        roster->port_guids = g_hash_table_new(NULL, NULL);
        for (NodeId node = 0; node < roster->topology->node_count; node++)
            enter_guids(roster, node);
    }
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(roster->node_guids, GSIZE_TO_POINTER(guid), NULL, &found))
        found = g_hash_table_lookup(roster->port_guids, GSIZE_TO_POINTER(guid));
    return GPOINTER_TO_UINT(found) - 1;
}

NameFit roster_name_fits(Roster *roster, const NodeName *name, NodeId *node)
{
    if (!roster->names) {
        roster->names = name_index_new();
        for (NodeId id = 0; id < roster->topology->node_count; id++)
            name_index_add(roster->names, roster->topology->nodes[id].name, id);
    }
    return name_index_fits(roster->names, *name, node);
}

NodeId roster_find_name(Roster *roster, const NodeName *name)
{
    NodeId node = NO_ID;
    roster_name_fits(roster, name, &node);
    return node;
}
