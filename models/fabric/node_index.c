#include "models/fabric/node_index.h"

#include "models/fabric/ids.h"

/* The tables are those of ids_enter_unique. */
struct NodeIndex {
    const Topology *topology;
    GHashTable *node_guids;
    GHashTable *port_guids;
    NameIndex *names;
};

NodeIndex *node_index_new(const Topology *topology)
{
    NodeIndex *node_index = g_new0(NodeIndex, 1);
    node_index->topology = topology;
    return node_index;
}

void node_index_free(NodeIndex *node_index)
{
    g_clear_pointer(&node_index->node_guids, g_hash_table_unref);
    g_clear_pointer(&node_index->port_guids, g_hash_table_unref);
    g_clear_pointer(&node_index->names, name_index_free);
    g_free(node_index);
}

static void enter_guids(const NodeIndex *node_index, NodeId node)
{
    const Topology *topology = node_index->topology;
    ids_enter_unique(node_index->node_guids, GSIZE_TO_POINTER(topology->nodes[node].guid), node);
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].guid != topology->nodes[node].guid)
            ids_enter_unique(node_index->port_guids, GSIZE_TO_POINTER(topology->ports[port].guid),
                             node);
}

void node_index_update(NodeIndex *node_index, NodeId node)
{
    if (node_index->node_guids)
        enter_guids(node_index, node);
    if (node_index->names)
        name_index_add(node_index->names, node_index->topology->nodes[node].name, node);
}

NodeId node_index_find_guid(NodeIndex *node_index, uint64_t guid)
{
    if (!node_index->node_guids) {
        node_index->node_guids = g_hash_table_new(NULL, NULL);
        node_index->port_guids = g_hash_table_new(NULL, NULL);
        for (NodeId node = 0; node < node_index->topology->node_count; node++)
            enter_guids(node_index, node);
    }
    gpointer key = GSIZE_TO_POINTER(guid);
    bool of_node = g_hash_table_contains(node_index->node_guids, key);
    return ids_lookup(of_node ? node_index->node_guids : node_index->port_guids, key);
}

NameFit node_index_name_fits(NodeIndex *node_index, const NodeName *name, NodeId *node)
{
    if (!node_index->names) {
        node_index->names = name_index_new();
        for (NodeId id = 0; id < node_index->topology->node_count; id++)
            name_index_add(node_index->names, node_index->topology->nodes[id].name, id);
    }
    return name_index_fits(node_index->names, *name, node);
}

NodeId node_index_find_name(NodeIndex *node_index, const NodeName *name)
{
    NodeId node = NO_ID;
    node_index_name_fits(node_index, name, &node);
    return node;
}
