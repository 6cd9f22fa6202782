#include "models/fabric/roster.h"

#include "models/fabric/ids.h"

/* The tables are those of ids_enter_unique. */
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

static void enter_guids(const Roster *roster, NodeId node)
{
    const Topology *topology = roster->topology;
    ids_enter_unique(roster->node_guids, GSIZE_TO_POINTER(topology->nodes[node].guid), node);
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].guid != topology->nodes[node].guid)
            ids_enter_unique(roster->port_guids, GSIZE_TO_POINTER(topology->ports[port].guid),
                             node);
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
    gpointer key = GSIZE_TO_POINTER(guid);
    bool of_node = g_hash_table_contains(roster->node_guids, key);
    return ids_lookup(of_node ? roster->node_guids : roster->port_guids, key);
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
