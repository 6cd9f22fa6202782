/* Which links the forwarding tables use. No pair can test the others. */
#include "inspector/gates/gate.h"

#include <string.h>

static bool is_host(const Gate *gate, NodeId node)
{
    return gate->survey->layout->positions[node].host != NO_ID;
}

/* Whether packets from another host for the adapter port `to` come to this switch. */
static bool is_fed(const Gate *gate, const Tables *tables, NodeId node, PortId to, unsigned depth)
{
    const Topology *topology = gate->survey->topology;
    unsigned lid = snapshot_lid(gate->survey->snapshot, to);
    FOR_EACH_PORT (port, topology, node) {
        PortId peer = topology->ports[port].peer;
        if (!topology_is_cabled(topology, port) || peer == to)
            continue;
        NodeId from = topology->ports[peer].node;
        if (is_host(gate, from) || (depth < MAX_PATH_SWITCHES && tables->ports[from] &&
                                    tables->ports[from][lid] == topology->ports[peer].number &&
                                    is_fed(gate, tables, from, to, depth + 1)))
            return true;
    }
    return false;
}

static bool sends(const Gate *gate, const Tables *tables, PortId port)
{
    const Port *ports = gate->survey->topology->ports;
    NodeId node = ports[port].node;
    const uint8_t *table = tables->ports[node];
    for (size_t lid = 1; table && lid < tables->lid_count; lid++) {
        const uint8_t *entry =
            memchr(table + lid, (int)ports[port].number, tables->lid_count - lid);
        if (!entry)
            return false;
        lid = entry - table;
        PortId to = gate_port_of(gate, (double)lid);
        if (to != NO_ID && is_host(gate, ports[to].node) && is_fed(gate, tables, node, to, 1))
            return true;
    }
    return false;
}

bool gate_link_is_routed(const Gate *gate, const Tables *tables, PortId port)
{
    const Port *ports = gate->survey->topology->ports;
    PortId peer = ports[port].peer;
    return is_host(gate, ports[port].node) || is_host(gate, ports[peer].node) ||
           sends(gate, tables, port) || sends(gate, tables, peer);
}
