#include "models/routing/back_pressure.h"

typedef struct {
    const Topology *topology;
    const bool *roots;
    bool *waits;
    bool *held_leaves; /* by NodeId: all its adapters wait */
} Pressure;

static void hold_source(const Pressure *pressure, const Leg *leg)
{
    if (leg->whole_leaf)
        pressure->held_leaves[topology_neighbour(pressure->topology, leg->source)] = true;
    else
        pressure->waits[leg->source] = true;
}

static void follow_path(const Pressure *pressure, const Network *network, const Leg *leg)
{
    Path path;
    bool held = false;
    if (!network_trace(network, leg, &path))
        return;
    for (unsigned i = path.length; i-- > 1;) {
        pressure->waits[path.senders[i]] |= held;
        held |= pressure->roots[path.senders[i]];
    }
    if (held)
        hold_source(pressure, leg);
}

/* Legs to one leaf spread alike, and differ only in whether their last link is a root. */
static uint64_t group_of(const Pressure *pressure, const Leg *leg)
{
    PortId last = pressure->topology->ports[leg->destination].peer;
    return (uint64_t)pressure->topology->ports[last].node << 1 | pressure->roots[last];
}

static int compare_groups(gconstpointer a, gconstpointer b, gpointer pressure)
{
    uint64_t x = group_of(pressure, a);
    uint64_t y = group_of(pressure, b);
    return (x > y) - (x < y);
}

static void spread(Pressure *pressure, Trunks *trunks, GArray *legs)
{
    const Topology *topology = pressure->topology;
    g_array_sort_with_data(legs, compare_groups, pressure);
    const Leg *all = (const void *)legs->data;
    for (unsigned first = 0, end = 0; first < legs->len; first = end) {
        uint64_t group = group_of(pressure, &all[first]);
        g_autofree bool *at = g_new0(bool, topology->node_count);
        for (; end < legs->len && group_of(pressure, &all[end]) == group; end++)
            at[topology_neighbour(topology, all[end].source)] = true;
        if (topology->nodes[group >> 1].kind != NODE_SWITCH)
            continue;
        trunks_hold_back(trunks, group >> 1, group & 1, pressure->roots, at, pressure->waits);
        for (unsigned i = first; i < end; i++)
            if (at[topology_neighbour(topology, all[i].source)])
                hold_source(pressure, &all[i]);
    }
}

bool *back_pressure(const Network *network, const Snapshot *snapshot, GArray *legs,
                    const bool *roots)
{
    const Topology *topology = snapshot->topology;
    g_autofree bool *held_leaves = g_new0(bool, topology->node_count);
    Pressure pressure = {topology, roots, g_new0(bool, topology->port_count), held_leaves};
    /* Between whole leaves there are queue pairs enough to be hashed onto every path. */
    if (network_is_adaptive(network) ||
        (network_is_hashed(network) && legs->len > 0 && g_array_index(legs, Leg, 0).whole_leaf))
        spread(&pressure, network_trunks(network), legs);
    else
        FOR_EACH (const Leg, leg, legs)
            follow_path(&pressure, network, leg);
    for (PortId port = 0; port < topology->port_count; port++)
        pressure.waits[port] |= topology_owner(topology, port)->kind == NODE_ADAPTER &&
                                topology_is_cabled(topology, port) &&
                                held_leaves[topology_neighbour(topology, port)];
    return pressure.waits;
}
