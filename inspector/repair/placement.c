/* Which hosts a scheduler would choose for the largest job that runs well. */
#include "inspector/repair/planner.h"

double *repaired_host_strengths(const RepairedFabric *repaired)
{
    const JobFabric *fabric = &repaired->fabric;
    const JobModel *job_model = &repaired->planner->job_model;
    g_auto(Job) job = job_fabric_first_nodes(fabric, fabric->hosts->len, job_model->gpus_per_node);
    g_autoptr(GArray) alone = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), 1);
    double *strengths = g_new0(double, job.node_count + 1);
    for (unsigned n = 0; n < job.node_count; n++) {
        for (unsigned a = 0; a < job.nodes[n].adapter_count; a++)
            for (unsigned i = 0; i < job_node_port_count(&job.nodes[n], a); i++) {
                PortId port = job_node_port(&job.nodes[n], a, i);
                strengths[n] +=
                    fmin(network_capacity(fabric->network, port),
                         network_capacity(fabric->network,
                                          fabric->snapshot->topology->ports[port].peer));
            }
        g_array_index(alone, uint32_t, 0) = g_array_index(fabric->hosts, uint32_t, n);
        if (fabric->layout->hosts[g_array_index(alone, uint32_t, 0)].off_clique)
            strengths[n] = 0;
        strengths[n] = availability_apply(stalls_availability(job_model->stalls, fabric, alone, 1),
                                          strengths[n]);
    }
    return strengths;
}

/* By unit: what its worst leaf can send upward. */
static double *unit_uplinks(const JobFabric *fabric)
{
    const Layout *layout = fabric->layout;
    double *worst = g_new(double, layout->units + 1);
    for (unsigned unit = 0; unit <= layout->units; unit++)
        worst[unit] = INFINITY;
    for (NodeId node = 0; node < layout->topology->node_count; node++) {
        if (layout->positions[node].tier != 1)
            continue;
        double capacity = 0;
        FOR_EACH_PORT (port, layout->topology, node)
            capacity +=
                layout_is_uplink(layout, port) ? network_capacity(fabric->network, port) : 0;
        worst[layout->positions[node].unit] = fmin(worst[layout->positions[node].unit], capacity);
    }
    return worst;
}

typedef struct {
    uint32_t host;
    double strength, uplinks; /* rounded, so that hosts that are alike stay in topology order */
} Candidate;

static double rounded(double capacity)
{
    return rint(100 * log(capacity));
}

static int best_first(gconstpointer a, gconstpointer b)
{
    const Candidate *x = a;
    const Candidate *y = b;
    if (x->strength != y->strength)
        return x->strength > y->strength ? -1 : 1;
    if (x->uplinks != y->uplinks)
        return x->uplinks > y->uplinks ? -1 : 1;
    return (x->host > y->host) - (x->host < y->host);
}

static GArray *candidates_of(const RepairedFabric *repaired)
{
    const JobFabric *fabric = &repaired->fabric;
    g_autofree double *strengths = repaired_host_strengths(repaired);
    g_autofree double *uplinks = unit_uplinks(fabric);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (unsigned i = 0; i < fabric->hosts->len; i++) {
        uint32_t host = g_array_index(fabric->hosts, uint32_t, i);
        g_array_append_val(candidates,
                           ((Candidate){host, rounded(strengths[i]),
                                        rounded(uplinks[fabric->layout->hosts[host].unit])}));
    }
    g_array_sort(candidates, best_first);
    return candidates;
}

/* Whether the best so many hosts get enough, with their ranks in topology order. */
static bool serves(const RepairedFabric *repaired, const GArray *candidates, unsigned nodes)
{
    g_autofree bool *chosen = g_new0(bool, repaired->layout->host_count + 1);
    for (unsigned i = 0; i < nodes; i++)
        chosen[g_array_index(candidates, Candidate, i).host] = true;
    g_autoptr(GArray) hosts = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), nodes);
    for (uint32_t host = 0; host < repaired->layout->host_count; host++)
        if (chosen[host])
            g_array_append_val(hosts, host);
    return repaired_yield(repaired, hosts, nodes).busbw_GBps >=
           FULL_SERVICE_SHARE * planner_design_GBps(repaired->planner, nodes);
}

/* A larger job holds the smaller ones' faults, so the sizes that pass come first. */
unsigned repaired_largest_job(const RepairedFabric *repaired)
{
    g_autoptr(GArray) candidates = candidates_of(repaired);
    unsigned passes = 1;
    unsigned fails = candidates->len + 1;
    for (unsigned nodes = candidates->len; fails > passes + 1; nodes = (passes + fails) / 2)
        *(serves(repaired, candidates, nodes) ? &passes : &fails) = nodes;
    return passes < 2 ? 0 : passes * repaired->planner->job_model.gpus_per_node;
}
