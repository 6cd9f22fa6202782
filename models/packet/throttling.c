#include "models/packet/throttling.h"

#include "models/base/noise.h"
#include "models/base/words.h"
#include "models/packet/sim.h"

enum { ADAPTERS = 8 };

static Snapshot *one_switch(Speed speed, unsigned lanes, PortId *ports)
{
    Snapshot *snapshot = snapshot_new(NULL);
    Topology *topology = snapshot->topology;
    NodeId leaf = topology_add_node(topology, NODE_SWITCH, 0);
    for (unsigned i = 0; i < ADAPTERS; i++) {
        ports[i] = topology_port(topology, topology_add_node(topology, NODE_ADAPTER, 0), 1);
        topology_connect(topology, ports[i], topology_port(topology, leaf, i + 1));
        snapshot_set_rate(snapshot, ports[i], lanes, speed);
    }
    return snapshot;
}

/* GPUs do not keep step, so each starts its round of the peers at another place. */
static double alltoall_s(const PacketFabric *fabric, const PortId *ports, uint64_t bytes)
{
    FlowOrder flows[ADAPTERS * (ADAPTERS - 1)];
    size_t count = 0;
    for (unsigned from = 0; from < ADAPTERS; from++)
        for (unsigned step = 0, first = noise_key(0, from) % ADAPTERS; step < ADAPTERS; step++)
            if ((first + step) % ADAPTERS != from)
                flows[count++] = (FlowOrder){ports[from], ports[(first + step) % ADAPTERS],
                                             bytes / ADAPTERS, .sender = SENDER_NCCL};
    g_autoptr(PacketSim) sim = packet_sim_new(fabric, flows, count);
    packet_sim_run(sim, INFINITY);
    double last_s = 0;
    for (size_t flow = 0; flow < count; flow++)
        last_s = fmax(last_s, packet_sim_flow(sim, flow).finish_s);
    return last_s;
}

static Throttling *measure(const CongestionControl *control, Speed speed, unsigned lanes)
{
    PortId ports[ADAPTERS];
    g_autoptr(Snapshot) snapshot = one_switch(speed, lanes, ports);
    g_autoptr(PacketFabric) fabric = packet_fabric_new(snapshot, NULL, speed, &USUAL_QUEUES);
    Throttling *throttling = g_new(Throttling, 1);
    for (unsigned size = 0; size < THROTTLED_SIZES; size++) {
        uint64_t bytes = UINT64_C(1) << (LEAST_THROTTLED_BITS + size);
        fabric->control = USUAL_QUEUES.control;
        double usual_s = alltoall_s(fabric, ports, bytes);
        fabric->control = *control;
        throttling->slowdowns[size] = fmax(alltoall_s(fabric, ports, bytes) / usual_s, 1);
    }
    return throttling;
}

static const char *key_of(const CongestionControl *control, Speed speed, unsigned lanes)
{
    return words_intern("%u %u %u %u %u %u %u", control->increase, control->halving_index,
                        control->least_marked_bytes, control->all_marked_bytes,
                        control->timer_packets, speed, lanes);
}

const Throttling *throttling_of(const CongestionControl *control, Speed speed, unsigned lanes)
{
    static GHashTable *known;
    const char *key = key_of(control, speed, lanes);
    if (!control->on || key == key_of(&USUAL_QUEUES.control, speed, lanes))
        return NULL;
    known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, key))
        g_hash_table_insert(known, g_strdup(key), measure(control, speed, lanes));
    return g_hash_table_lookup(known, key);
}
