#include "models/nccl/channels.h"

static uint32_t binary_tree_parent(uint32_t node, uint32_t node_count)
{
    if (node == 0)
        return NO_ID;
    uint32_t lowest_bit = node & -node;
    uint32_t above = (node ^ lowest_bit) | lowest_bit << 1;
    return above < node_count ? above : node ^ lowest_bit;
}

uint32_t tree_parent(uint32_t node, uint32_t node_count, bool second_tree)
{
    if (!second_tree)
        return binary_tree_parent(node, node_count);
    /* The second tree is the first mirrored, or shifted by one, so that leaves trade places. */
    bool mirrored = node_count % 2 == 0;
    uint32_t last = node_count - 1;
    uint32_t parent =
        binary_tree_parent(mirrored ? last - node : (node + last) % node_count, node_count);
    if (parent == NO_ID)
        return NO_ID;
    return mirrored ? last - parent : (parent + 1) % node_count;
}

/* NCCL_MAX_NCHANNELS counts two channels for each adapter. */
static Channels agree_on_channels(const Job *job, const Settings *settings, unsigned whole)
{
    const JobNode *poorest = job->nodes;
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        poorest = node->adapter_count < poorest->adapter_count ? node : poorest;
    unsigned most = settings->channels ? MIN((settings->channels + 1) / 2, whole) : whole;
    Channels agreed = {.traffic = traffic_new(),
                       .channels = MIN(poorest->adapter_count, most),
                       .poorest = poorest->adapter_count < most ? poorest->name : NULL};
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        for (unsigned i = 0; i < agreed.channels; i++)
            if (node->gbps[i] > 0 && (agreed.seen_gbps == 0 || node->gbps[i] < agreed.seen_gbps))
                agreed.seen_gbps = node->gbps[i];
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        agreed.as_poor += node->adapter_count == poorest->adapter_count;
    return agreed;
}

/* By default a channel enters a node by one adapter and leaves by its neighbour's. Odd nodes swap
 * each pair of channels, which keeps a ring on its rail, but only if the channel count is even
 * (connect.cc). */
static unsigned ring_adapter(const Job *job, CrossNic cross_nic, unsigned channels, unsigned index,
                             unsigned channel, bool leaving)
{
    const JobNode *node = &job->nodes[index];
    if (cross_nic != CROSS_NIC_IF_FASTER)
        return (channel + (leaving && cross_nic == CROSS_NIC_ALWAYS)) % node->adapter_count;
    bool swapped = channels % 2 == 0 && index % 2 == 1;
    unsigned adapter = channel ^ swapped ^ leaving;
    return adapter < node->adapter_count ? adapter : channel;
}

/* One node's adapter. */
typedef struct {
    const JobNode *node;
    unsigned adapter;
} End;

/* What passes between two adapters in one ring or tree. */
typedef struct {
    Network *network;
    Channels *laid;
    unsigned queue_pairs; /* for each port */
    double bytes;
    bool both_ways; /* at one pace, and so as one flow */
} Connection;

/* The bytes are split equally among the queue pairs, which are numbered from `first` on. They are
 * told apart only where a hash can part them. */
static bool connect_ends(const Connection *connection, End from, End to, unsigned first)
{
    Network *network = connection->network;
    Traffic *traffic = connection->laid->traffic;
    const Topology *topology = network_topology(network);
    unsigned ports =
        MAX(job_node_port_count(from.node, from.adapter), job_node_port_count(to.node, to.adapter));
    connection->laid->queue_pair_bytes = fmax(connection->laid->queue_pair_bytes,
                                              connection->bytes / ports / connection->queue_pairs);
    for (unsigned port = 0; port < ports; port++) {
        PortId near = job_node_port(from.node, from.adapter, port);
        PortId far = job_node_port(to.node, to.adapter, port);
        bool parted = network_is_hashed(network) &&
                      topology_neighbour(topology, near) != topology_neighbour(topology, far);
        unsigned flows = parted ? connection->queue_pairs : 1;
        for (unsigned number = first; number < first + flows; number++) {
            if (!network_route_queue_pair(network, near, far, number, traffic) ||
                (connection->both_ways &&
                 !network_route_queue_pair(network, far, near, number, traffic)))
                return false;
            traffic_add_flow(traffic, connection->bytes / ports / flows);
        }
    }
    return true;
}

/* Every hop between nodes carries `bytes` in all. */
static bool lay_rings(const Job *job, Network *network, CrossNic cross_nic, double bytes,
                      unsigned queue_pairs, Channels *rings)
{
    const Connection hop = {network, rings, queue_pairs, bytes / rings->channels, false};
    for (unsigned channel = 0; channel < rings->channels; channel++)
        for (unsigned node = 0; node < job->node_count; node++) {
            unsigned next = (node + 1) % job->node_count;
            End from = {&job->nodes[node],
                        ring_adapter(job, cross_nic, rings->channels, node, channel, true)};
            End to = {&job->nodes[next],
                      ring_adapter(job, cross_nic, rings->channels, next, channel, false)};
            if (!connect_ends(&hop, from, to, 0))
                return false;
        }
    return true;
}

/* A double binary tree on each adapter. Data goes up an edge and results come down it at one pace,
 * so both are a single flow. */
static bool lay_trees(const Job *job, Network *network, unsigned queue_pairs, Channels *trees)
{
    const Connection edge = {network, trees, queue_pairs, CHANNELS_BYTES / (2 * trees->channels),
                             true};
    for (unsigned tree = 0; tree < 2 * trees->channels; tree++)
        for (unsigned node = 0; node < job->node_count; node++) {
            uint32_t parent = tree_parent(node, job->node_count, tree % 2);
            if (parent == NO_ID)
                continue;
            if (!connect_ends(&edge, (End){&job->nodes[node], tree / 2},
                              (End){&job->nodes[parent], tree / 2}, tree % 2 * queue_pairs))
                return false;
        }
    return true;
}

/* Each host link carries a channel's bytes once each way. A leaf reduces them, so it passes on no
 * more than one of its hosts sent. */
static bool lay_sharp_channel(const Job *job, Network *network, unsigned channel, double bytes,
                              Traffic *traffic)
{
    const Topology *topology = network_topology(network);
    g_autoptr(GHashTable) leaves = g_hash_table_new(NULL, NULL);
    PortId last = NO_ID;
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++) {
        PortId port = node->adapters[channel];
        if (!network_cross_link(network, port, traffic) ||
            !network_cross_link(network, topology->ports[port].peer, traffic))
            return false;
        if (g_hash_table_add(leaves, GUINT_TO_POINTER(topology_neighbour(topology, port)))) {
            if (last != NO_ID && !network_route_trunks(network, port, last, traffic))
                return false;
            last = port;
        }
        traffic_add_flow(traffic, bytes);
    }
    return true;
}

static bool lay(const Job *plan, Network *network, const Settings *settings, Collective collective,
                Algorithm algorithm, unsigned ranks, unsigned queue_pairs, Channels *laid)
{
    if (algorithm == ALGORITHM_RING)
        return lay_rings(plan, network, settings->cross_nic,
                         CHANNELS_BYTES * bus_factor(collective, ranks), queue_pairs, laid);
    if (algorithm == ALGORITHM_TREE || algorithm == ALGORITHM_NVLS_TREE)
        return lay_trees(plan, network, queue_pairs, laid);
    double share = collective == ALL_REDUCE ? 1 : (plan->node_count - 1.0) / plan->node_count;
    bool routed = true;
    for (unsigned channel = 0; routed && channel < laid->channels; channel++)
        routed = lay_sharp_channel(plan, network, channel, share * CHANNELS_BYTES / laid->channels,
                                   laid->traffic);
    return routed;
}

/* Each peer gets a channel for every 14 GB/s of the adapter, and fewer while the peers, in eights,
 * would need more than the job has (paths.cc). */
static unsigned channels_for_a_peer(const Platform *platform, unsigned channels, unsigned ranks)
{
    double wanted = platform_adapter_gbps(platform) / 8 / 14;
    unsigned count = 1;
    while (count < wanted && 2 * count * ((ranks + 7) / 8) <= channels)
        count *= 2;
    return count;
}

/* Each channel has its own connections. A ring has two channels on an adapter, and the two trees
 * one each. Every channel of NVLS runs one of the trees on every adapter (connect.cc and nvls.cc).
 */
unsigned channels_queue_pairs(const Platform *platform, const Settings *settings,
                              Algorithm algorithm, unsigned adapters, unsigned ranks)
{
    unsigned limit = settings->channels ? settings->channels : G_MAXUINT;
    unsigned nvls_channels = platform->generation == GPU_HOPPER ? 16 : 32;
    unsigned connections = algorithm == ALGORITHM_RING ? MIN(limit, 2)
                           : algorithm == ALGORITHM_NVLS_TREE
                               ? MAX(MIN(limit, nvls_channels) / 2, 1)
                           : algorithm == ALGORITHM_SEND
                               ? channels_for_a_peer(platform, MIN(limit, 2 * adapters), ranks)
                               : 1;
    return connections * MAX(settings->queue_pairs, 1);
}

Channels channels_lay(const Job *job, Network *network, const Platform *platform,
                      const Settings *settings, Collective collective, Algorithm algorithm)
{
    g_auto(Domains) domains = domains_of(job, platform);
    if (domains.count == 1)
        return (Channels){.traffic = traffic_new()};
    g_auto(Job) plan = search_plan(job, &domains, platform, settings, algorithm);
    bool sends = algorithm == ALGORITHM_SEND;
    Channels laid = agree_on_channels(
        &plan, settings,
        domain_channels(algorithm, job->gpus_per_node * (sends ? 1 : domains.fewest_hosts)));
    unsigned queue_pairs =
        channels_queue_pairs(platform, settings, algorithm, job->gpus_per_node, job_ranks(job));
    if (sends ? !alltoall_lay(&plan, &domains, network, platform->pcie_gpus, settings->pxn,
                              queue_pairs, &laid)
              : !lay(&plan, network, settings, collective, algorithm, job_ranks(job), queue_pairs,
                     &laid))
        channels_clear(&laid);
    return laid;
}

void channels_clear(Channels *channels)
{
    g_clear_pointer(&channels->traffic, traffic_free);
}
