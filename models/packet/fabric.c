#include "models/packet/fabric.h"

#include "models/evidence/subnet.h"
#include "models/evidence/traffic_class.h"
#include "models/fabric/graph.h"
#include "models/routing/ecmp.h"
#include "models/routing/hashing.h"
#include "models/routing/network.h"

enum { MOST_BUFFER_BYTES = 1 << 30 };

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

static PacketPort ethernet_port_of(const Snapshot *snapshot, PortId port, Speed assumed_speed)
{
    enum { MOST_CABLE_M = 100000 };
    const Topology *topology = snapshot->topology;
    if (!snapshot_carries_data(snapshot, port))
        return (PacketPort){0};
    double cable_m = fmax(snapshot_real(snapshot, FIELD_CABLE_M, port),
                          snapshot_real(snapshot, FIELD_CABLE_M, topology->ports[port].peer));
    double usual_m = topology_is_trunk(topology, port) ? TRUNK_CABLE_M : HOST_CABLE_M;
    PacketPort made = {.bytes_per_s = network_line_bytes_per_s(snapshot, port, assumed_speed),
                       .efficiency = 1,
                       .send_share = 1,
                       .drain_share = 1,
                       .cable_m = cable_m > 0 ? fmin(cable_m, MOST_CABLE_M) : usual_m,
                       .head_life = LIFETIME_OFF,
                       .lossless = traffic_class_port(snapshot, port)};
    made.mtu_bytes = roce_mtu_bytes(made.lossless.frame_bytes);
    for (unsigned lane = 0; lane < DATA_LANES; lane++)
        made.arbitration.tables[PRIORITY_LOW][lane] =
            (ArbitrationEntry){lane, packet_credits(FULL_MTU_BYTES)};
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++) {
        int priority = traffic_class_priority(snapshot, port, dscp);
        made.priorities[dscp] =
            priority == PRIORITY_UNKNOWN ? dscp / DSCP_PER_CLASS : (unsigned)priority;
    }
    return made;
}

static void describe_ethernet(PacketFabric *fabric, Speed assumed_speed)
{
    const Snapshot *snapshot = fabric->snapshot;
    const Topology *topology = snapshot->topology;
    unsigned usual_dscp = traffic_class_usual_dscp(snapshot, NULL);
    for (PortId port = 0; port < topology->port_count; port++)
        fabric->ports[port] = ethernet_port_of(snapshot, port, assumed_speed);
    for (NodeId node = 0; node < topology->node_count; node++) {
        bool is_switch = topology->nodes[node].kind == NODE_SWITCH;
        uint64_t buffer_bytes =
            snapshot_number_or(snapshot, FIELD_BUFFER_BYTES, node,
                               is_switch ? USUAL_BUFFER_BYTES : ADAPTER_BUFFER_BYTES);
        fabric->nodes[node] = (PacketNode){
            .switch_life = LIFETIME_OFF,
            .buffer_bytes = MIN(buffer_bytes, MOST_BUFFER_BYTES),
            .hash_seed = hashing_seed(snapshot, node),
            .adaptive =
                is_switch && snapshot_number_or(snapshot, FIELD_ADAPTIVE_ROUTING, node, 0) == 1,
            .dscp = traffic_class_dscp(snapshot, node, usual_dscp),
            .dcqcn_priorities =
                snapshot_number_or(snapshot, FIELD_DCQCN_PRIORITIES, node, UINT8_MAX)};
    }
}

PacketFabric *packet_fabric_new(const Snapshot *snapshot, const Tables *tables, Speed assumed_speed,
                                const QueueSettings *settings)
{
    const Topology *topology = snapshot->topology;
    PacketFabric *fabric = g_new(PacketFabric, 1);
    *fabric = (PacketFabric){snapshot,
                             tables,
                             g_new(PacketPort, topology->port_count),
                             g_new(PacketNode, topology->node_count),
                             .control = settings->control,
                             .dcqcn = DCQCN_PROFILES[DCQCN_MLX5]};
    if (topology_is_ethernet(topology)) {
        describe_ethernet(fabric, assumed_speed);
        return fabric;
    }
    for (PortId port = 0; port < topology->port_count; port++)
        fabric->ports[port] = port_of(snapshot, port, assumed_speed, settings);
    uint64_t configured =
        sl_to_vl_map(snapshot_text(snapshot, FIELD_CONFIGURED_SL_TO_VL, 0), USUAL_SL_TO_VL);
    for (NodeId node = 0; node < topology->node_count; node++)
        fabric->nodes[node] =
            (PacketNode){sl_to_vl_map(snapshot_text(snapshot, FIELD_SL_TO_VL, node), configured),
                         .switch_life = settings->switch_life};
    return fabric;
}

void packet_fabric_free(PacketFabric *fabric)
{
    g_free(fabric->ports);
    g_free(fabric->nodes);
    g_free(fabric);
}

void packet_fabric_pause_at(PacketFabric *fabric, uint32_t bytes)
{
    const Topology *topology = fabric->snapshot->topology;
    for (PortId port = 0; port < topology->port_count; port++) {
        LosslessPort *set = &fabric->ports[port].lossless;
        if (topology_owner(topology, port)->kind != NODE_SWITCH)
            continue;
        fabric->nodes[topology->ports[port].node].buffer_bytes = MOST_BUFFER_BYTES;
        set->pause_alpha =
            (float)(bytes - MIN(bytes, packet_reserved_bytes(set))) / MOST_BUFFER_BYTES;
    }
}

uint64_t packet_flow_key(const PacketFabric *fabric, PortId from, PortId to, unsigned nth)
{
    return ecmp_flow_key(hashing_address(fabric->snapshot, from),
                         hashing_address(fabric->snapshot, to),
                         (uint32_t)noise_key(fabric->seed, 0) + nth);
}

double packet_credit_share(double bytes_per_s, double cable_m, bool to_switch)
{
    double packet_s = (FULL_MTU_BYTES + link_overhead_bytes()) / bytes_per_s;
    unsigned packets = MOST_CREDITS / packet_credits(FULL_MTU_BYTES);
    return fmin(packets * packet_s /
                    (2 * cable_m * CABLE_S_PER_M + (to_switch ? SWITCH_S : 0) + packet_s),
                1);
}
