/* Every GPU sends a piece to every other. Four million flows would tell no more than their sums, so
 * each host link carries one flow, and one more goes from each leaf to each adapter. */
#include "models/nccl/flows.h"

typedef struct {
    PortId first;  /* an adapter on the leaf, which stands for them all */
    double pieces; /* that its adapters send to one GPU */
} Leaf;

typedef struct {
    const Job *job;
    const Domains *domains;
    Network *network;
    Traffic *traffic;
    unsigned pcie_gpus;
    bool pxn;
    double piece_bytes;
    unsigned port; /* of a merged adapter: the one whose share of the pieces is being laid */
    GArray *leaves;
    uint32_t *leaf_of; /* by NodeId: its index in `leaves`, plus 1 */
} Exchange;

static int adapter_of(const JobNode *node, unsigned gpu)
{
    for (unsigned i = 0; i < node->adapter_count; i++)
        if (node->rails[i] == gpu)
            return (int)i;
    return -1;
}

/* A GPU whose PCIe switch has no adapter left takes three, from switches that have both of theirs
 * if there are any. */
static double orphaned_pair_share(const JobNode *node, unsigned gpu, unsigned adapter)
{
    enum { TAKEN = 3 };
    unsigned whole = 0;
    unsigned before = 0;
    for (unsigned i = 0; i < node->adapter_count; i++) {
        bool paired = adapter_of(node, node->rails[i] ^ 1U) >= 0;
        whole += paired;
        before += paired && i < adapter;
    }
    if (whole == 0)
        return 1.0 / node->adapter_count;
    bool taken = adapter_of(node, node->rails[adapter] ^ 1U) >= 0 &&
                 (before + whole - gpu % whole) % whole < TAKEN;
    return taken ? 1.0 / MIN(whole, TAKEN) : 0;
}

/* The share of a GPU's traffic that one of the node's adapters carries. A GPU whose own adapter is
 * out of use turns to the nearest. That is its neighbour's, if they share a PCIe switch. Otherwise
 * all are equally near, and it deals its 32 channels among them.
 */
static double adapter_share(const Exchange *exchange, const JobNode *node, unsigned gpu,
                            unsigned adapter)
{
    unsigned count = node->adapter_count;
    int own = adapter < count && node->rails[adapter] == gpu ? (int)adapter : adapter_of(node, gpu);
    if (own < 0 && exchange->pcie_gpus > 1)
        own = adapter_of(node, gpu ^ 1);
    if (own >= 0)
        return own == (int)adapter;
    if (exchange->pcie_gpus > 1)
        return orphaned_pair_share(node, gpu, adapter);
    unsigned channels = MOST_CHANNELS / count + (adapter < MOST_CHANNELS % count);
    return (double)channels / MOST_CHANNELS;
}

/* How many pieces leave by an adapter for one remote GPU. With PXN, all of a node's GPUs send
 * through the adapter on that GPU's rail. */
static double pieces_sent(const Exchange *exchange, const JobNode *node, unsigned adapter,
                          unsigned to_gpu)
{
    unsigned gpus = exchange->job->gpus_per_node;
    double pieces = exchange->pxn ? gpus * adapter_share(exchange, node, to_gpu, adapter) : 0;
    for (unsigned gpu = 0; !exchange->pxn && gpu < gpus; gpu++)
        pieces += adapter_share(exchange, node, gpu, adapter);
    return pieces;
}

static void count_node(const Exchange *exchange, const JobNode *node, unsigned to_gpu, double sign)
{
    const Topology *topology = network_topology(exchange->network);
    for (unsigned i = 0; i < node->adapter_count; i++) {
        double pieces = pieces_sent(exchange, node, i, to_gpu);
        PortId port = job_node_port(node, i, exchange->port);
        uint32_t *slot = &exchange->leaf_of[topology_neighbour(topology, port)];
        if (pieces > 0 && *slot == 0)
            *slot = g_array_append_val(exchange->leaves, ((Leaf){port, 0}))->len;
        if (pieces > 0)
            g_array_index(exchange->leaves, Leaf, *slot - 1).pieces += sign * pieces;
    }
}

/* The flows are those to so many `nodes` like this one, from those that are now counted. */
static bool lay_to_gpu(const Exchange *exchange, const JobNode *node, unsigned nodes, unsigned gpu)
{
    for (unsigned i = 0; i < node->adapter_count; i++) {
        double share = adapter_share(exchange, node, gpu, i);
        for (unsigned l = 0; share > 0 && l < exchange->leaves->len; l++) {
            const Leaf *leaf = &g_array_index(exchange->leaves, Leaf, l);
            if (leaf->pieces < 1e-6)
                continue;
            if (!network_route_trunks(exchange->network, leaf->first,
                                      job_node_port(node, i, exchange->port), exchange->traffic))
                return false;
            traffic_add_flow(exchange->traffic,
                             leaf->pieces * share * exchange->piece_bytes * nodes);
        }
    }
    return true;
}

/* An adapter sends as much as it receives. */
static bool lay_host_links(const Exchange *exchange, const JobNode *node)
{
    const Job *job = exchange->job;
    unsigned near_hosts = exchange->domains->hosts[exchange->domains->of[node - job->nodes]];
    for (unsigned i = 0; i < node->adapter_count; i++) {
        PortId port = job_node_port(node, i, exchange->port);
        double gpus = 0;
        for (unsigned gpu = 0; gpu < job->gpus_per_node; gpu++)
            gpus += adapter_share(exchange, node, gpu, i);
        if (!network_cross_link(exchange->network, port, exchange->traffic) ||
            !network_cross_link(exchange->network,
                                network_topology(exchange->network)->ports[port].peer,
                                exchange->traffic))
            return false;
        traffic_add_flow(exchange->traffic, gpus *
                                                (job_ranks(job) - near_hosts * job->gpus_per_node) *
                                                exchange->piece_bytes);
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
        NodeId leaves[MAX_RAILS + 1] = {0}; /* plus 1; and last, a domain of several hosts */
        if (exchange->domains->most_hosts > 1)
            leaves[MAX_RAILS] = exchange->domains->of[n];
        for (unsigned i = 0; i < node->adapter_count; i++)
            leaves[node->rails[i]] = topology_neighbour(network_topology(exchange->network),
                                                        job_node_port(node, i, exchange->port)) +
                                     1;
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

/* The flows to one GPU of each host of a domain, whose own pieces go by NVLink. */
static bool lay_to_domain(const Exchange *exchange, const uint32_t *first, unsigned hosts,
                          const unsigned *alike, unsigned gpu)
{
    const JobNode *nodes = exchange->job->nodes;
    bool any = false;
    for (unsigned i = 0; i < hosts; i++)
        any |= alike[first[i]] > 0;
    bool routed = true;
    for (unsigned i = 0; any && i < hosts; i++)
        count_node(exchange, &nodes[first[i]], gpu, -1);
    for (unsigned i = 0; routed && i < hosts; i++)
        routed =
            alike[first[i]] == 0 || lay_to_gpu(exchange, &nodes[first[i]], alike[first[i]], gpu);
    for (unsigned i = 0; any && i < hosts; i++)
        count_node(exchange, &nodes[first[i]], gpu, 1);
    return routed;
}

/* The job's hosts, domain by domain. Free it with g_free. */
static uint32_t *hosts_by_domain(const Job *job, const Domains *domains)
{
    uint32_t *members = g_new0(uint32_t, job->node_count);
    g_autofree unsigned *next = g_new0(unsigned, domains->count + 1);
    for (unsigned domain = 0; domain < domains->count; domain++)
        next[domain + 1] = next[domain] + domains->hosts[domain];
    for (unsigned n = 0; n < job->node_count; n++)
        members[next[domains->of[n]]++] = n;
    return members;
}

static bool lay_port(Exchange exchange)
{
    const Job *job = exchange.job;
    const Domains *domains = exchange.domains;
    Network *network = exchange.network;
    g_autofree uint32_t *members = hosts_by_domain(job, domains);
    const JobNode *end = job->nodes + job->node_count;
    bool routed = true;
    for (const JobNode *node = job->nodes; routed && node < end; node++)
        routed = lay_host_links(&exchange, node);
    /* Merging changes no load, only fair shares, which are not worked out for so many flows. It
     * saves the largest jobs from having a flow for each leaf and adapter. */
    g_autofree unsigned *alike =
        count_alike(&exchange, network_is_hashed(network) ||
                                   (network_is_adaptive(network) &&
                                    traffic_flow_count(exchange.traffic) > MOST_SIMULATED_FLOWS));
    for (unsigned gpu = 0; routed && gpu < job->gpus_per_node; gpu++) {
        g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));
        g_autofree uint32_t *leaf_of = g_new0(uint32_t, network_topology(network)->node_count);
        exchange.leaves = leaves;
        exchange.leaf_of = leaf_of;
        for (const JobNode *node = job->nodes; node < end; node++)
            count_node(&exchange, node, gpu, 1);
        const uint32_t *first = members;
        for (unsigned domain = 0; routed && domain < domains->count;
             first += domains->hosts[domain++])
            routed = lay_to_domain(&exchange, first, domains->hosts[domain], alike, gpu);
    }
    return routed;
}

bool alltoall_lay(const Job *job, const Domains *domains, Network *network, unsigned pcie_gpus,
                  bool pxn, unsigned queue_pairs, Channels *laid)
{
    unsigned ports = 1;
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        for (unsigned i = 0; i < node->adapter_count; i++)
            ports = MAX(ports, job_node_port_count(node, i));
    double piece_bytes = CHANNELS_BYTES / job_ranks(job) / ports;
    for (unsigned port = 0; port < ports; port++)
        if (!lay_port((Exchange){job, domains, network, laid->traffic, pcie_gpus, pxn, piece_bytes,
                                 port, NULL, NULL}))
            return false;
    /* With PXN, a node's GPUs share their connections to a peer. */
    laid->queue_pair_bytes = piece_bytes * (pxn ? job->gpus_per_node : 1) / queue_pairs;
    if (network_is_hashed(network))
        network_hash_pools(network, laid->queue_pair_bytes, laid->traffic);
    return true;
}
