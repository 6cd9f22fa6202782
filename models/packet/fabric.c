#include "models/packet/fabric.h"

#include "models/evidence/subnet.h"
#include "models/fabric/graph.h"
#include "models/routing/network.h"

static PacketPort port_of(const Snapshot *snapshot, PortId port, Speed assumed_speed,
                          const QueueSettings *settings)
{
    const Topology *topology = snapshot->topology;
    if (!snapshot_carries_data(snapshot, port))
        return (PacketPort){0};
    unsigned mtu_bytes = snapshot_link_number(snapshot, FIELD_MTU_BYTES, port);
    bool trunk = topology_is_trunk(topology, port);
    /* The two ends of a flow choose its MTU, and a trunk's smaller one only costs it headers. */
    return (PacketPort){.bytes_per_s = network_line_bytes_per_s(snapshot, port, assumed_speed) *
                                       (trunk ? link_mtu_efficiency(mtu_bytes) : 1),
                        .efficiency = network_resend_efficiency(snapshot, port),
                        .send_share = 1,
                        .drain_share = 1,
                        .cable_m = trunk ? TRUNK_CABLE_M : HOST_CABLE_M,
                        .mtu_bytes = mtu_bytes ? MIN(mtu_bytes, FULL_MTU_BYTES) : FULL_MTU_BYTES,
                        .head_life = trunk ? settings->head_life : settings->host_head_life,
                        .arbitration = settings->arbitration};
}

PacketFabric *packet_fabric_new(const Snapshot *snapshot, const Tables *tables, Speed assumed_speed,
                                const QueueSettings *settings)
{
    const Topology *topology = snapshot->topology;
    PacketFabric *fabric = g_new(PacketFabric, 1);
    *fabric = (PacketFabric){snapshot, tables, g_new(PacketPort, topology->port_count),
                             g_new(PacketNode, topology->node_count), .control = settings->control};
    for (PortId port = 0; port < topology->port_count; port++)
        fabric->ports[port] = port_of(snapshot, port, assumed_speed, settings);
    uint64_t configured =
        sl_to_vl_map(snapshot_text(snapshot, FIELD_CONFIGURED_SL_TO_VL, 0), USUAL_SL_TO_VL);
    for (NodeId node = 0; node < topology->node_count; node++)
        fabric->nodes[node] =
            (PacketNode){sl_to_vl_map(snapshot_text(snapshot, FIELD_SL_TO_VL, node), configured),
                         settings->switch_life};
    return fabric;
}

void packet_fabric_free(PacketFabric *fabric)
{
    g_free(fabric->ports);
    g_free(fabric->nodes);
    g_free(fabric);
}

double packet_credit_share(double bytes_per_s, double cable_m, bool to_switch)
{
    double packet_s = (FULL_MTU_BYTES + link_overhead_bytes()) / bytes_per_s;
    unsigned packets = MOST_CREDITS / packet_credits(FULL_MTU_BYTES);
    return fmin(packets * packet_s /
                    (2 * cable_m * CABLE_S_PER_M + (to_switch ? SWITCH_S : 0) + packet_s),
                1);
}
