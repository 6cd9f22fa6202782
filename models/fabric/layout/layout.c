#include "models/fabric/layout/layout.h"

#include "models/base/tally.h"
#include "models/base/words.h"

Layout *layout_of_tiers(Topology *topology)
{
    Layout *layout = g_new0(Layout, 1);
    layout->topology = topology_ref(topology);
    layout->positions = g_new(Position, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++)
        layout->positions[node] = (Position){.rail = NO_RAIL, .host = NO_ID};
    layout_find_tiers(layout);
    return layout;
}

static void place_adapters(Layout *layout)
{
    for (uint32_t index = 0; index < layout->host_count; index++) {
        const Host *host = &layout->hosts[index];
        for (unsigned rail = 0; rail < layout->rails; rail++)
            if (host->adapters[rail] != NO_ID)
                layout->positions[host->adapters[rail]] =
                    (Position){.unit = host->compute ? host->unit : 0,
                               .rail = host->compute ? (int)rail : NO_RAIL,
                               .host = index};
    }
}

Layout *layout_infer(const Snapshot *snapshot, const GArray *declared)
{
    Layout *layout = layout_of_tiers(snapshot->topology);
    layout_find_hosts(layout, snapshot, declared);
    layout_find_units(layout);
    layout_settle_numbering(layout);
    layout_find_stripped_hosts(layout);
    place_adapters(layout);
    return layout;
}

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

unsigned layout_count_machines(const Layout *layout)
{
    unsigned adapters = topology_census(layout->topology).adapters;
    return MAX(layout->host_count, (adapters + MAX_RAILS - 1) / MAX_RAILS);
}
