/* Every GPU sends a piece to every other. Four million flows would tell no more than their sums, so
 * each host link carries one flow, and one more goes from each leaf to each adapter. */
#include "models/nccl/flows.h"

typedef struct {
    PortId first;  /* an adapter on the leaf, which stands for them all */
    double pieces; /* that its adapters send to one GPU */
} Leaf;

typedef struct {
    const Job *job;
    Network *network;
    Traffic *traffic;
    bool pxn;
    double piece_bytes;
    GArray *leaves;
    uint32_t *leaf_of; /* by NodeId: its index in `leaves`, plus 1 */
} Exchange;

/* The share of a GPU's traffic that one of the node's adapters carries. A GPU whose own adapter is
 * dark spreads its channels over the others. */
static double adapter_share(const JobNode *node, unsigned gpu, unsigned adapter)
{
    for (unsigned i = 0; i < node->adapter_count; i++)
        if (node->rails[i] == gpu)
            return i == adapter;
    return 1.0 / node->adapter_count;
}

/* How many pieces leave by an adapter for one remote GPU. With PXN, all of a node's GPUs send
 * through the adapter on that GPU's rail. */
static double pieces_sent(const Exchange *exchange, const JobNode *node, unsigned adapter,
                          unsigned to_gpu)
{
    unsigned gpus = exchange->job->gpus_per_node;
    double pieces = exchange->pxn ? gpus * adapter_share(node, to_gpu, adapter) : 0;
    for (unsigned gpu = 0; !exchange->pxn && gpu < gpus; gpu++)
        pieces += adapter_share(node, gpu, adapter);
    return pieces;
}

static void count_node(const Exchange *exchange, const JobNode *node, unsigned to_gpu, double sign)
{
    const Topology *topology = network_topology(exchange->network);
    for (unsigned i = 0; i < node->adapter_count; i++) {
        double pieces = pieces_sent(exchange, node, i, to_gpu);
        uint32_t *slot = &exchange->leaf_of[topology_neighbour(topology, node->adapters[i])];
        if (pieces > 0 && *slot == 0)
            *slot = g_array_append_val(exchange->leaves, ((Leaf){node->adapters[i], 0}))->len;
        if (pieces > 0)
            g_array_index(exchange->leaves, Leaf, *slot - 1).pieces += sign * pieces;
    }
}

/* The flows are those to so many `nodes` like this one. */
static bool lay_to_gpu(const Exchange *exchange, const JobNode *node, unsigned nodes, unsigned gpu)
{
    count_node(exchange, node, gpu, -1); /* its own pieces go by NVLink */
    for (unsigned i = 0; i < node->adapter_count; i++) {
        double share = adapter_share(node, gpu, i);
        for (unsigned l = 0; share > 0 && l < exchange->leaves->len; l++) {
            const Leaf *leaf = &g_array_index(exchange->leaves, Leaf, l);
            if (leaf->pieces < 1e-6)
                continue;
            if (!network_route_trunks(exchange->network, leaf->first, node->adapters[i],
                                      exchange->traffic))
                return false;
            traffic_add_flow(exchange->traffic,
                             leaf->pieces * share * exchange->piece_bytes * nodes);
        }
    }
    count_node(exchange, node, gpu, 1);
    return true;
}

/* An adapter sends as much as it receives. */
static bool lay_host_links(const Exchange *exchange, const JobNode *node)
{
    const Job *job = exchange->job;
    for (unsigned i = 0; i < node->adapter_count; i++) {
        PortId port = node->adapters[i];
        double gpus = 0;
        for (unsigned gpu = 0; gpu < job->gpus_per_node; gpu++)
            gpus += adapter_share(node, gpu, i);
        if (!network_cross_link(exchange->network, port, exchange->traffic) ||
            !network_cross_link(exchange->network,
                                network_topology(exchange->network)->ports[port].peer,
                                exchange->traffic))
            return false;
        traffic_add_flow(exchange->traffic,
                         gpus * (job_ranks(job) - job->gpus_per_node) * exchange->piece_bytes);
    }
    return true;
}

/* By node: how many it stands for. Among nodes that have each rail on the same leaf, the first
 * stands for all if they `may_merge`. Free it with g_free. */
static unsigned *count_alike(const Exchange *exchange, bool may_merge)
{
    const Job *job = exchange->job;
    unsigned *counts = g_new0(unsigned, job->node_count);
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (unsigned n = 0; n < job->node_count; n++) {
        const JobNode *node = &job->nodes[n];
        NodeId leaves[MAX_RAILS] = {0}; /* plus 1 */
        for (unsigned i = 0; i < node->adapter_count; i++)
            leaves[node->rails[i]] =
                topology_neighbour(network_topology(exchange->network), node->adapters[i]) + 1;
        g_autoptr(GBytes) key = g_bytes_new(leaves, sizeof leaves);
        unsigned *count = may_merge ? g_hash_table_lookup(firsts, key) : NULL;
        if (!count) {
            count = &counts[n];
            g_hash_table_insert(firsts, g_bytes_ref(key), count);
        }
        ++*count;
    }
    return counts;
}

bool alltoall_lay(const Job *job, Network *network, bool pxn, Traffic *traffic)
{
    Exchange exchange = {job, network, traffic, pxn, CHANNELS_BYTES / job_ranks(job), NULL, NULL};
    const JobNode *end = job->nodes + job->node_count;
    bool routed = true;
    for (const JobNode *node = job->nodes; routed && node < end; node++)
        routed = lay_host_links(&exchange, node);
    /* Merging changes no load, only fair shares, which are not worked out for so many flows. It
     * saves the largest jobs from having a flow for each leaf and adapter. */
    g_autofree unsigned *alike =
        count_alike(&exchange, network_is_adaptive(network) &&
                                   traffic_flow_count(traffic) > MOST_SIMULATED_FLOWS);
    for (unsigned gpu = 0; routed && gpu < job->gpus_per_node; gpu++) {
        g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));
        g_autofree uint32_t *leaf_of = g_new0(uint32_t, network_topology(network)->node_count);
        exchange.leaves = leaves;
        exchange.leaf_of = leaf_of;
        for (const JobNode *node = job->nodes; node < end; node++)
            count_node(&exchange, node, gpu, 1);
        for (unsigned n = 0; routed && n < job->node_count; n++)
            routed = alike[n] == 0 || lay_to_gpu(&exchange, &job->nodes[n], alike[n], gpu);
    }
    return routed;
}
