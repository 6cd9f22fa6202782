#include "inspector/bandwidth/stalls.h"

#include "inspector/bandwidth/all_reduce.h"
#include "models/fabric/graph.h"
#include "models/nccl/supply.h"

/* Assumed: a link takes about ten seconds to come back, and a stalled job goes on at the retry
 * after that. Adaptive routing avoids a dead uplink at once, and only what was lost on it is
 * retried. */
static const double DROP_STALL_S = 3 * RETRY_S;
static const double REROUTED_STALL_S = RETRY_S;

struct Stalls {
    const Survey *survey;
    const Platform *platform;
    unsigned gpus_per_node;
    bool counted;
    DropRate *rates; /* by PortId of the survey */
    bool *known;
};

Stalls *stalls_new(const Survey *survey, const Platform *platform, unsigned gpus_per_node)
{
    Stalls *stalls = g_new(Stalls, 1);
    *stalls = (Stalls){survey,
                       platform,
                       gpus_per_node,
                       snapshot_has(survey->snapshot, FIELD_LINK_DOWNED),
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
    double running; /* the share of the time that no link so far stalls the job */
    bool at_least;
} Loss;

/* Both ends count the same drops, but one may have been restarted since. The stalls of two links
 * may overlap, but not those of one, which must be up to drop. */
static void add_link(Stalls *stalls, const JobFabric *fabric, PortId port, double stall_s,
                     Loss *loss)
{
    DropRate near = rate_at(stalls, fabric->snapshot, port);
    DropRate far = rate_at(stalls, fabric->snapshot, fabric->snapshot->topology->ports[port].peer);
    loss->running *= fmax(1 - fmax(near.per_s, far.per_s) * stall_s, 0);
    loss->at_least |= near.at_least || far.at_least;
}

/* ECMP takes a dead link out of its group at once, as adaptive routing does. */
static double trunk_stall_s(const JobFabric *fabric)
{
    return fabric->tables ? DROP_STALL_S : REROUTED_STALL_S;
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
                    add_link(stalls, fabric, port, trunk_stall_s(fabric), loss);
                }
        }
}

/* Laying a job's flows is slow, and makes no difference unless drops between switches add up. */
static bool trunks_matter(Stalls *stalls, const JobFabric *fabric)
{
    static const double NEGLIGIBLE = 1e-4;
    const Topology *topology = fabric->snapshot->topology;
    Loss loss = {.running = 1};
    for (PortId port = 0; port < topology->port_count; port++)
        if (snapshot_number(fabric->snapshot, FIELD_LINK_DOWNED, port) &&
            topology_is_trunk(topology, port))
            add_link(stalls, fabric, port, DROP_STALL_S, &loss);
    return loss.at_least || loss.running < 1 - NEGLIGIBLE;
}

/* The links between switches that the job's all-reduce crosses. False if it has no path. */
static bool add_used_trunks(Stalls *stalls, const JobFabric *fabric, const GArray *hosts,
                            unsigned nodes, Loss *loss)
{
    const Topology *topology = fabric->snapshot->topology;
    g_auto(Job) job =
        job_on_hosts(fabric->snapshot, fabric->layout, hosts, nodes, stalls->gpus_per_node);
    Predictor predictor =
        supply_predictor(stalls->platform, USUAL_SETTINGS, ALL_REDUCE, &job, fabric->network);
    g_autofree double *sent = supply_sent(&predictor, BENCHMARK_BYTES, &job, fabric->network);
    for (PortId port = 0; sent && port < topology->port_count; port++) {
        PortId peer = topology->ports[port].peer;
        if (topology_is_trunk(topology, port) && port < peer && sent[port] + sent[peer] > 0)
            add_link(stalls, fabric, port, trunk_stall_s(fabric), loss);
    }
    return sent != NULL;
}

Availability stalls_availability(Stalls *stalls, const JobFabric *fabric, const GArray *hosts,
                                 unsigned nodes)
{
    if (!stalls->counted)
        return (Availability){NAN, false};
    const Layout *layout = fabric->layout;
    g_autofree bool *used = nodes > 1 ? g_new0(bool, layout->topology->node_count) : NULL;
    bool crosses_spines = false;
    Loss loss = {.running = 1};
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
    /* Tables that were computed, and not read, may not be the ones that the job follows. */
    bool laid = used && !fabric->tables_computed && trunks_matter(stalls, fabric) &&
                add_used_trunks(stalls, fabric, hosts, nodes, &loss);
    if (used && !laid && crosses_spines)
        add_uplinks(stalls, fabric, used, &loss);
    return (Availability){loss.running, loss.at_least};
}
