#include "inspector/bandwidth/stalls.h"

#include "models/nccl/timed_run.h"

/* Assumed: a link takes about ten seconds to come back, and a stalled job goes on at the retry
 * after that. Adaptive routing avoids a dead uplink at once, and only what was lost on it is
 * retried. */
static const double DROP_STALL_S = 3 * RETRY_S;
static const double REROUTED_STALL_S = RETRY_S;

struct Stalls {
    const Survey *survey;
    bool counted;
    DropRate *rates; /* by PortId of the survey */
    bool *known;
};

Stalls *stalls_new(const Survey *survey)
{
    Stalls *stalls = g_new(Stalls, 1);
    *stalls = (Stalls){survey, snapshot_has(survey->snapshot, FIELD_LINK_DOWNED),
                       g_new(DropRate, survey->topology->port_count + 1),
                       g_new0(bool, survey->topology->port_count + 1)};
    return stalls;
}

void stalls_free(Stalls *stalls)
{
    g_free(stalls->rates);
    g_free(stalls->known);
    g_free(stalls);
}

static DropRate rate_at(Stalls *stalls, const Snapshot *now, PortId port)
{
    uint64_t count = snapshot_number(now, FIELD_LINK_DOWNED, port);
    if (count == 0 || port >= stalls->survey->topology->port_count ||
        count != snapshot_number(stalls->survey->snapshot, FIELD_LINK_DOWNED, port))
        return (DropRate){0};
    if (!stalls->known[port])
        stalls->rates[port] = drops_rate(stalls->survey, port);
    stalls->known[port] = true;
    return stalls->rates[port];
}

typedef struct {
    double stalled; /* seconds for each second, were no two stalls to overlap */
    bool at_least;
} Loss;

/* Both ends count the same drops, but one may have been restarted since. */
static void add_link(Stalls *stalls, const JobFabric *fabric, PortId port, double stall_s,
                     Loss *loss)
{
    DropRate near = rate_at(stalls, fabric->snapshot, port);
    DropRate far = rate_at(stalls, fabric->snapshot, fabric->snapshot->topology->ports[port].peer);
    loss->stalled += fmax(near.per_s, far.per_s) * stall_s;
    loss->at_least |= near.at_least || far.at_least;
}

/* The uplinks of the job's leaves, of the switches that those lead to, and so on. */
static void add_uplinks(Stalls *stalls, const JobFabric *fabric, bool *used, Loss *loss)
{
    const Layout *layout = fabric->layout;
    for (unsigned tier = 1; tier < layout->tiers; tier++)
        for (NodeId node = 0; node < layout->topology->node_count; node++) {
            if (!used[node] || layout->positions[node].tier != tier)
                continue;
            FOR_EACH_PORT (port, layout->topology, node)
                if (layout_is_uplink(layout, port)) {
                    used[topology_neighbour(layout->topology, port)] = true;
                    add_link(stalls, fabric, port, fabric->tables ? DROP_STALL_S : REROUTED_STALL_S,
                             loss);
                }
        }
}

Availability stalls_availability(Stalls *stalls, const JobFabric *fabric, const GArray *hosts,
                                 unsigned nodes)
{
    if (!stalls->counted)
        return (Availability){NAN, false};
    const Layout *layout = fabric->layout;
    g_autofree bool *used = nodes > 1 ? g_new0(bool, layout->topology->node_count) : NULL;
    bool crosses_spines = false;
    Loss loss = {0};
    for (unsigned i = 0; i < nodes; i++) {
        const Host *host = &layout->hosts[g_array_index(hosts, uint32_t, i)];
        crosses_spines |= host->unit != layout->hosts[g_array_index(hosts, uint32_t, 0)].unit;
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            PortId port = layout_adapter_port(layout, host->adapters[rail]);
            if (port == NO_ID)
                continue;
            add_link(stalls, fabric, port, DROP_STALL_S, &loss);
            if (used)
                used[topology_neighbour(layout->topology, port)] = true;
        }
    }
    if (used && crosses_spines)
        add_uplinks(stalls, fabric, used, &loss);
    return (Availability){exp(-loss.stalled), loss.at_least};
}
