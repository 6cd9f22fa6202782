/* Which links the forwarding tables use. No pair can test the others. */
#include "inspector/gates/gate.h"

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
    for (unsigned lid = 1; tables->ports[node] && lid < tables->lid_count; lid++) {
        PortId to =
            tables->ports[node][lid] == ports[port].number ? gate_port_of(gate, lid) : NO_ID;
        if (to != NO_ID && is_host(gate, ports[to].node) && is_fed(gate, tables, node, to, 1))
            return true;
    }
    return is_host(gate, node);
}

bool gate_link_is_routed(const Gate *gate, const Tables *tables, PortId port)
{
    return sends(gate, tables, port) ||
           sends(gate, tables, gate->survey->topology->ports[port].peer);
}
