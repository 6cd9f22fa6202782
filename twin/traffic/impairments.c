#include "twin/traffic/impairments.h"

#include "models/base/each.h"

/* Assumed: a bad packet halts its link for this long, while the sender goes back and resends and
 * the collective's pipeline fills again. */
static const double RESEND_S = 1e-3;

static PortId port_in(const Topology *topology, const TwinState *state, const TwinPort *port)
{
    NodeId node = topology_find_guid(topology, state_node(state, port->node)->factory_guid);
    return node == NO_ID ? NO_ID : topology_find_port(topology, node, port->number);
}

void impair_network(const TwinState *state, bool warm, Network *network)
{
    const Topology *topology = network_topology(network);
    g_autofree double *shares = NULL;
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *own = state_port(state, id);
        const TwinHost *host = &state_node(state, own->node)->host;
        double both_ways = (1.0 - host->pcie_loss) * (1.0 - host->failed_sends) *
                           (warm ? 1.0 - host->throttle_loss : 1);
        double inward = both_ways / (1 + own->error_rates.rcv_errors_per_s * RESEND_S);
        PortId port = inward < 1 ? port_in(topology, state, own) : NO_ID;
        if (port == NO_ID || topology->ports[port].peer == NO_ID)
            continue;
        if (!shares) {
            shares = g_new(double, topology->port_count);
            for (PortId other = 0; other < topology->port_count; other++)
                shares[other] = 1;
        }
        shares[port] *= both_ways;
        shares[topology->ports[port].peer] *= inward;
    }
    if (shares)
        network_scale(network, shares);
}

/* The name of the job's host that has this adapter, or NULL. */
static const char *host_with(const Topology *topology, const Job *job, const TwinNode *adapter)
{
    NodeId node = topology_find_guid(topology, adapter->factory_guid);
    const char *host = node == NO_ID ? NULL : topology->nodes[node].name.host;
    for (const JobNode *member = job->nodes; host && member < job->nodes + job->node_count;
         member++)
        for (unsigned i = 0; i < member->adapter_count; i++)
            if (topology_owner(topology, member->adapters[i])->name.host == host)
                return member->name;
    return NULL;
}

void impair_predictor(const TwinState *state, const Topology *topology, const Job *job,
                      Predictor *predictor)
{
    double nvlinks = gpu_of_generation(predictor->platform->generation)->nvlinks;
    for (NodeId id = 0; id < state->size.nodes; id++) {
        const TwinNode *node = state_node(state, id);
        /* A GPU with no NVLink left is reached through PCIe, which is taken to be as good as one.
         */
        double share =
            (1.0 - node->host.nvlink_loss) * fmax(nvlinks - node->host.nvlinks_down, 1) / nvlinks;
        bool weaker = share < predictor->nvlink_share;
        bool later = node->host.late_s > predictor->straggle_s;
        const char *host = weaker || later ? host_with(topology, job, node) : NULL;
        if (host && weaker) {
            predictor->nvlink_share = share;
            predictor->weak_host = host;
        }
        if (host && later) {
            predictor->straggle_s = node->host.late_s;
            predictor->late_host = host;
        }
    }
}

bool impair_has_hot_adapters(const TwinState *state)
{
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (state_node(state, node)->host.throttle_loss > 0)
            return true;
    return false;
}
