#include "models/nccl/hops.h"

#include "models/nccl/channels.h"

static unsigned between(const Job *job, Network *network, unsigned from, unsigned to)
{
    return network_trunk_hops(network, job->nodes[from].adapters[0], job->nodes[to].adapters[0]);
}

/* From the farthest node up to the root of the first tree. */
static unsigned tree_height(const Job *job, Network *network)
{
    g_autofree unsigned *to_parent = g_new0(unsigned, job->node_count);
    for (unsigned node = 1; node < job->node_count; node++)
        to_parent[node] = between(job, network, node, tree_parent(node, job->node_count, false));
    unsigned most = 0;
    for (unsigned leaf = 1; leaf < job->node_count; leaf++) {
        unsigned hops = 0;
        for (uint32_t node = leaf; node != NO_ID; node = tree_parent(node, job->node_count, false))
            hops += to_parent[node];
        most = MAX(most, hops);
    }
    return most;
}

unsigned hops_beyond_leaves(const Job *job, Network *network, Collective collective,
                            Algorithm algorithm)
{
    if (algorithm == ALGORITHM_TREE || algorithm == ALGORITHM_NVLS_TREE)
        return 2 * tree_height(job, network);
    unsigned hops = 0;
    for (unsigned node = 0; node < job->node_count; node++)
        hops = algorithm == ALGORITHM_RING
                   ? hops + between(job, network, node, (node + 1) % job->node_count)
                   : MAX(hops, between(job, network, node, 0));
    return algorithm == ALGORITHM_RING && collective == ALL_REDUCE ? 2 * hops : hops;
}
