#include "replay/designs/align.h"

#include "models/base/words.h"
#include "models/fabric/match.h"
#include "replay/formats/ethernet/notation.h"

/* A switch for which the new numbers would clash keeps those that it has. */
static void renumber(Topology *topology, NodeId id, Panels *panels)
{
    Node *node = &topology->nodes[id];
    PortId ports[MAX_PORT_NUMBER + 1];
    memset(ports, 0xff, sizeof ports);
    unsigned highest = 0;
    FOR_EACH_PORT (port, topology, id) {
        const char *name = topology->ports[port].name;
        unsigned number =
            name ? panels_place(panels, node->name.key, name).number : topology->ports[port].number;
        if (!number || ports[number] != NO_ID)
            return;
        ports[number] = port;
        highest = MAX(highest, number);
    }
    g_free(node->ports);
    node->ports = g_memdup2(ports, (highest + 1) * sizeof *ports);
    node->port_count = highest;
    for (unsigned number = 1; number <= highest; number++)
        if (ports[number] != NO_ID)
            topology->ports[ports[number]].number = number;
}

static void rename_adapters(Topology *design, const Topology *fabric)
{
    g_autoptr(GHashTable) by_interface = g_hash_table_new(NULL, NULL);
    for (const Port *port = fabric->ports; port < fabric->ports + fabric->port_count; port++) {
        const Node *node = &fabric->nodes[port->node];
        if (node->kind == NODE_ADAPTER && node->name.device && port->name)
            g_hash_table_insert(
                by_interface,
                (gpointer)name_parse(words_intern("%s %s", node->name.host, port->name), false).key,
                (gpointer)node->name.device);
    }
    for (NodeId id = 0; id < design->node_count; id++) {
        const Node *node = &design->nodes[id];
        const char *device = g_hash_table_lookup(by_interface, node->name.key);
        if (device && node->kind == NODE_ADAPTER)
            topology_describe(design, id, words_intern("%s %s", node->name.host, device));
    }
}

/* A plan's "400G" is four lanes of 100 or eight of 50. */
static void adopt_lanes(Snapshot *design, const Snapshot *fabric)
{
    g_autoptr(Match) match = match_new(design->topology, fabric->topology);
    match_by_name(match);
    for (PortId port = 0; port < design->topology->port_count; port++) {
        PortId actual = match_port(match, port);
        if (actual != NO_ID && ethernet_link_mbps(design, port) &&
            ethernet_link_mbps(design, port) == ethernet_link_mbps(fabric, actual))
            snapshot_set_rate(design, port, snapshot_link_number(fabric, FIELD_WIDTH, actual),
                              snapshot_link_number(fabric, FIELD_SPEED, actual));
    }
}

Snapshot *design_align(const Snapshot *design, Panels *panels, const Snapshot *fabric)
{
    Snapshot *aligned = snapshot_copy(design);
    for (NodeId node = 0; node < design->topology->node_count; node++)
        if (design->topology->nodes[node].kind == NODE_SWITCH)
            renumber(aligned->topology, node, panels);
    if (fabric) {
        rename_adapters(aligned->topology, fabric->topology);
        adopt_lanes(aligned, fabric);
    }
    return aligned;
}
