#include "twin/traffic/impairments.h"

#include "models/base/each.h"
#include "models/packet/fabric.h"
#include "models/packet/throttling.h"

/* Assumed: a bad packet halts its link for this long, while the sender goes back and resends and
 * the collective's pipeline fills again. */
static const double RESEND_S = 1e-3;

PortId impair_port_in(const Topology *topology, const TwinState *state, const TwinPort *port)
{
    NodeId node = topology_find_guid(topology, state_node(state, port->node)->factory_guid);
    return node == NO_ID ? NO_ID : topology_find_port(topology, node, port->number);
}

static double host_share(const TwinHost *host, bool warm)
{
    return (1.0 - host->pcie_loss) * (1.0 - host->failed_sends) *
           (warm ? 1.0 - host->throttle_loss : 1);
}

Impairment impairment_of(const TwinState *state, const TwinPort *port, bool warm)
{
    if (port->cable == NO_ID || port->width == 0)
        return (Impairment){1, 1, 1, 0, 1};
    const TwinPort *far = state_port(state, port->cable);
    const TwinHost *receiver = &state_node(state, far->node)->host;
    double cable_m = MAX(port->cable_m, far->cable_m);
    return (Impairment){
        host_share(&state_node(state, port->node)->host, warm),
        host_share(receiver, warm) * (1.0 - receiver->drain_loss) * !receiver->pause_storm,
        1 / (1 + far->error_rates.rcv_errors_per_s * RESEND_S), cable_m,
        cable_m > 0 && !state_is_ethernet(state)
            ? packet_credit_share(link_line_bytes_per_s(port->speed, port->width), cable_m,
                                  state_node(state, far->node)->kind == NODE_SWITCH)
            : 1};
}

void impair_network(const TwinState *state, bool warm, Network *network)
{
    const Topology *topology = network_topology(network);
    g_autofree double *shares = NULL;
    for (PortId id = 0; id < state->size.ports; id++) {
        Impairment left = impairment_of(state, state_port(state, id), warm);
        double share = MIN(left.sending * left.resending, MIN(left.draining, left.credits));
        PortId port = share < 1 ? impair_port_in(topology, state, state_port(state, id)) : NO_ID;
        if (port == NO_ID)
            continue;
        if (!shares) {
            shares = g_new(double, topology->port_count);
            for (PortId other = 0; other < topology->port_count; other++)
                shares[other] = 1;
        }
        shares[port] *= share;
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
    double nvlinks = platform_gpu(predictor->platform)->nvlinks;
    if (predictor->collective == ALLTOALL && !state_is_ethernet(state))
        predictor->throttling = throttling_of(&state->queues.control, predictor->platform->speed,
                                              predictor->platform->lanes);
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
