#include "models/fabric/labels.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"

#include <inttypes.h>
#include <string.h>

const char *topology_node_label(const Topology *topology, NodeId node)
{
    static const char *const KINDS[] = {[NODE_UNKNOWN] = "device",
                                        [NODE_ADAPTER] = "adapter",
                                        [NODE_SWITCH] = "switch",
                                        [NODE_ROUTER] = "router",
                                        [NODE_AGGREGATION] = "aggregation node"};
    const Node *labelled = &topology->nodes[node];
    if (labelled->name.full)
        return labelled->name.full;
    uint64_t guid = labelled->guid;
    FOR_EACH_PORT (port, topology, node)
        guid = guid ? guid : topology->ports[port].guid;
    if (!guid)
        return words_intern("unnamed %s %u", KINDS[labelled->kind], node + 1);
    return words_intern("%s 0x%016" PRIx64, KINDS[labelled->kind], guid);
}

const char *topology_port_label(const Topology *topology, PortId port)
{
    const Node *owner = topology_owner(topology, port);
    const char *node = topology_node_label(topology, topology->ports[port].node);
    unsigned number = topology->ports[port].number;
    if (owner->kind == NODE_ADAPTER && number == 1)
        return node;
    if (topology->ports[port].name)
        return words_intern("%s %s", node, topology->ports[port].name);
    const char *panel = device_panel_label(owner, number);
    return panel ? words_intern("%s port %u (%s)", node, number, panel)
                 : words_intern("%s port %u", node, number);
}

const char *topology_speed_label(const Topology *topology, Speed speed)
{
    return topology_is_ethernet(topology) ? words_intern("%gG a lane", speed_lane_gbps(speed))
                                          : words_keep(speed_name(speed));
}

const char *topology_rate_label(const Topology *topology, unsigned width, Speed speed)
{
    return topology_is_ethernet(topology) ? words_intern("%gGbE", width * speed_lane_gbps(speed))
                                          : words_intern("%ux %s", width, speed_name(speed));
}
