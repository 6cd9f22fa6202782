#include "models/fabric/layout/layout.h"

#include "models/base/tally.h"
#include "models/base/words.h"

#include <string.h>

void layout_free(Layout *layout)
{
    topology_unref(layout->topology);
    g_free(layout->positions);
    g_free(layout->hosts);
    g_free(layout->leaves);
    g_free(layout);
}

PortId layout_adapter_port(const Layout *layout, NodeId adapter)
{
    if (adapter == NO_ID)
        return NO_ID;
    FOR_EACH_PORT (port, layout->topology, adapter)
        if (topology_is_cabled(layout->topology, port))
            return port;
    return NO_ID;
}

NodeId layout_adapter_switch(const Layout *layout, NodeId adapter)
{
    PortId port = layout_adapter_port(layout, adapter);
    NodeId neighbour = port == NO_ID ? NO_ID : topology_neighbour(layout->topology, port);
    return neighbour != NO_ID && layout->topology->nodes[neighbour].kind == NODE_SWITCH ? neighbour
                                                                                        : NO_ID;
}

bool layout_is_uplink(const Layout *layout, PortId port)
{
    NodeId neighbour = topology_neighbour(layout->topology, port);
    unsigned tier = layout->positions[layout->topology->ports[port].node].tier;
    return neighbour != NO_ID && tier > 0 && layout->positions[neighbour].tier > tier;
}

const char *layout_adapter_name(const Host *host, unsigned rail)
{
    return host->devices[rail] ? words_intern("%s %s", host->name, host->devices[rail])
                               : words_intern("%s rail %u", host->name, rail);
}

unsigned layout_leaf_port(const Layout *layout, const Host *host)
{
    const Port *ports = layout->topology->ports;
    g_autoptr(Tally) tally = tally_new();
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        PortId port = layout_adapter_port(layout, host->adapters[rail]);
        if (port != NO_ID)
            tally_add(tally, ports[ports[port].peer].number);
    }
    return tally_close(tally).value;
}

/* An Ethernet host is read even if none of its links is up. */
static unsigned count_named_hosts(const Layout *layout)
{
    const Topology *topology = layout->topology;
    if (!topology_is_ethernet(topology))
        return layout->host_count;
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    for (const Node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        if (node->kind == NODE_ADAPTER && node->name.full)
            g_hash_table_add(hosts, (gpointer)node->name.host);
    return g_hash_table_size(hosts);
}

unsigned layout_count_machines(const Layout *layout)
{
    unsigned adapters = topology_census(layout->topology).adapters;
    unsigned homeless = 0;
    for (NodeId node = 0; node < layout->topology->node_count; node++)
        homeless += layout->topology->nodes[node].kind == NODE_ADAPTER &&
                    !layout->topology->nodes[node].name.full &&
                    layout->positions[node].host == NO_ID &&
                    layout_adapter_port(layout, node) != NO_ID;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        if (host->compute) /* an adapter without a name may be one that it seems to lack */
            homeless -= MIN(homeless, layout->rails - MIN(layout->rails, host->adapter_count));
    homeless = 2 * homeless > layout->rails ? homeless : 0; /* or one of a storage host */
    return MAX(count_named_hosts(layout) + (homeless + MAX_RAILS - 1) / MAX_RAILS,
               (adapters + MAX_RAILS - 1) / MAX_RAILS);
}

NameIndex *layout_index_hosts(const Layout *layout)
{
    NameIndex *index = name_index_new();
    for (uint32_t host = 0; layout && host < layout->host_count; host++)
        name_index_add(index, name_parse(layout->hosts[host].name, false), host);
    return index;
}

GArray *layout_ports_alike(const Layout *layout, PortId port)
{
    const Topology *topology = layout->topology;
    const Port *own = &topology->ports[port];
    const Position *place = &layout->positions[own->node];
    GArray *ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    bool placed = place->tier > 0 || place->rail != NO_RAIL;
    for (NodeId node = 0; placed && node < topology->node_count; node++) {
        const Position *other = &layout->positions[node];
        bool alike = node != own->node && other->tier == place->tier &&
                     other->unit == place->unit && (place->tier > 0 || other->rail == place->rail);
        PortId same = alike ? topology_find_port(topology, node, own->number) : NO_ID;
        if (same != NO_ID)
            g_array_append_val(ports, same);
    }
    return ports;
}

unsigned layout_count_uplinks(const Layout *layout, NodeId node)
{
    unsigned count = 0;
    FOR_EACH_PORT (port, layout->topology, node)
        count += layout_is_uplink(layout, port);
    return count;
}

bool layout_is_astray(const Layout *layout, NodeId adapter)
{
    const Position *position = &layout->positions[adapter];
    return layout->rail_optimized && position->tier == 0 && position->rail != NO_RAIL &&
           layout_adapter_switch(layout, adapter) !=
               layout_leaf(layout, position->unit, position->rail);
}

void layout_copy_rack(Host *host, const Host *known)
{
    host->planned_rack = host->planned_rack ? host->planned_rack : known->planned_rack;
    host->rack = known->rack != known->planned_rack ? known->rack : host->planned_rack;
    host->clique = known->clique;
    host->nvlink_loss = known->nvlink_loss;
    host->off_clique = known->off_clique;
}

void layout_adopt_racks(Layout *layout, const Layout *other)
{
    g_autoptr(NameIndex) index = NULL;
    for (uint32_t i = 0; !index && i < other->host_count; i++)
        if (other->hosts[i].rack)
            index = layout_index_hosts(other);
    for (Host *host = layout->hosts; index && host < layout->hosts + layout->host_count; host++) {
        uint32_t same = NO_ID;
        if (name_index_fits(index, name_parse(host->name, false), &same) == NAME_FOUND)
            layout_copy_rack(host, &other->hosts[same]);
    }
}
