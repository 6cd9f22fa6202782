#include "tests/support/testbed.h"

#include "models/base/noise.h"
#include "tests/support/support.h"

Testbed testbed_new(Speed speed, unsigned switches)
{
    Testbed bed = {snapshot_new(NULL), speed,
                   .flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder))};
    bed.snapshot->topology->protocol = PROTOCOL_ETHERNET;
    for (unsigned i = 0; i < switches; i++)
        topology_add_node(bed.snapshot->topology, NODE_SWITCH, 1 + i);
    return bed;
}

void testbed_clear(Testbed *bed)
{
    g_clear_pointer(&bed->sim, packet_sim_free);
    g_clear_pointer(&bed->fabric, packet_fabric_free);
    tables_free(bed->tables);
    snapshot_unref(bed->snapshot);
    g_array_unref(bed->flows);
}

static PortId new_port(Topology *topology, NodeId node)
{
    unsigned number = 1;
    while (topology_is_cabled(topology, topology_port(topology, node, number)))
        number++;
    return topology_port(topology, node, number);
}

PortId testbed_join(const Testbed *bed, NodeId from, NodeId to)
{
    Topology *topology = bed->snapshot->topology;
    PortId near = new_port(topology, from);
    topology_connect(topology, near, new_port(topology, to));
    snapshot_set_rate(bed->snapshot, near, 4, bed->speed);
    return near;
}

PortId testbed_host(const Testbed *bed, NodeId leaf)
{
    Topology *topology = bed->snapshot->topology;
    return testbed_join(bed, topology_add_node(topology, NODE_ADAPTER, 1 + topology->node_count),
                        leaf);
}

PortId testbed_peer(const Testbed *bed, PortId port)
{
    return bed->snapshot->topology->ports[port].peer;
}

void testbed_set_all(const Testbed *bed, Field field, uint64_t value)
{
    const Topology *topology = bed->snapshot->topology;
    bool of_nodes = FIELDS[field].scope == SCOPE_NODE;
    for (uint32_t row = 0; row < (of_nodes ? topology->node_count : topology->port_count); row++)
        if (!of_nodes || topology->nodes[row].kind == NODE_SWITCH)
            snapshot_set_number(bed->snapshot, field, row, value);
}

FlowOrder *testbed_flow(const Testbed *bed, PortId from, PortId to, uint64_t bytes)
{
    FlowOrder flow = {from, to, .bytes = bytes};
    return &g_array_index(g_array_append_val(bed->flows, flow), FlowOrder, bed->flows->len - 1);
}

PacketFabric *testbed_fabric(Testbed *bed)
{
    if (!bed->fabric)
        bed->fabric = packet_fabric_new(bed->snapshot, bed->tables, bed->speed, &USUAL_QUEUES);
    return bed->fabric;
}

bool testbed_run(Testbed *bed, double until_s)
{
    if (!bed->sim)
        bed->sim =
            packet_sim_new(testbed_fabric(bed), (const void *)bed->flows->data, bed->flows->len);
    return packet_sim_run(bed->sim, until_s);
}

void testbed_measure(Testbed *bed, double from_s, double until_s, double *gbps)
{
    testbed_run(bed, from_s);
    for (unsigned flow = 0; flow < bed->flows->len; flow++)
        gbps[flow] = -(double)packet_sim_flow(bed->sim, flow).delivered_bytes;
    testbed_run(bed, until_s);
    for (unsigned flow = 0; flow < bed->flows->len; flow++)
        gbps[flow] = 8e-9 * (gbps[flow] + (double)packet_sim_flow(bed->sim, flow).delivered_bytes) /
                     (until_s - from_s);
}

PortResult testbed_total(const Testbed *bed)
{
    PortResult total = {0};
    for (PortId port = 0; port < bed->snapshot->topology->port_count; port++) {
        PortResult own = packet_sim_port(bed->sim, port);
        total.discards += own.discards;
        total.marks += own.marks;
        total.waited_s += own.waited_s;
        total.pauses_sent += own.pauses_sent;
        total.pauses_received += own.pauses_received;
        total.rcv_discards += own.rcv_discards;
        total.storms += own.storms;
        total.marks_received += own.marks_received;
        total.cnps_sent += own.cnps_sent;
        total.cnps_handled += own.cnps_handled;
        total.cnps_ignored += own.cnps_ignored;
        total.out_of_sequence += own.out_of_sequence;
    }
    return total;
}

void assert_within(double actual, double expected, double share)
{
    if (!(fabs(actual - expected) <= share * expected))
        fail_msg("%g is not within %g%% of %g", actual, 100 * share, expected);
}

unsigned pick(uint64_t *key, unsigned count)
{
    *key = noise_key(*key, count);
    return *key % count;
}
