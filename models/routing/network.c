#include "models/routing/network.h"

#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"
#include "models/link/lossless.h"
#include "models/routing/ecmp.h"
#include "models/routing/hashing.h"

#include <string.h>

enum { MAX_LEVELS = 4 };

/* The switches up to one tier fall into groups: leaves alone, then pods. */
typedef struct {
    uint32_t *group; /* by NodeId */
    double *out;     /* by group: the capacity of the cables that leave it */
    double *in;
} Level;

typedef struct {
    NodeId source;
    NodeId destination;
} LeafPair;

/* Resources are numbered: each port's sending side, then each level's pools, then leaf pairs. */
struct Network {
    const Snapshot *snapshot;
    const Topology *topology;
    const Layout *layout;
    const Tables *tables; /* NULL for adaptive routing, and for ECMP */
    bool hashes;
    double *capacities; /* by PortId */
    Level levels[MAX_LEVELS];
    unsigned level_count;
    Trunks *trunks;
    bool *drops; /* by NodeId: its SL-to-VL map throws the job's packets away */
    bool spine_drops;
    bool *narrow; /* by PortId: a trunk whose MTU is too small for the adapters' packets */
    GArray *narrow_ports;

    GHashTable *pair_index; /* source and destination to its index in `pairs`, plus 1 */
    GArray *pairs;
    GArray *legs; /* borrowed; may be NULL */
};

/* Errors are counted where they arrive, and it is the sender that must go back and resend. */
double network_resend_efficiency(const Snapshot *snapshot, PortId sender)
{
    PortId receiver = snapshot->topology->ports[sender].peer;
    Fec fec = snapshot_link_number(snapshot, FIELD_FEC, receiver);
    double raw_ber = snapshot_real(snapshot, FIELD_RAW_BER, receiver);
    if (!fec_code(fec) || !fec_code(fec)->retransmits || !(raw_ber > 0))
        return 1;
    double rejected = fec_residue_fast(fec, raw_ber).codeword_error_ratio;
    return MAX(fec_retransmission_efficiency(fec_code(fec), rejected), 1e-6);
}

double network_line_bytes_per_s(const Snapshot *snapshot, PortId port, Speed assumed_speed)
{
    Speed speed = snapshot_link_number(snapshot, FIELD_SPEED, port);
    unsigned width = snapshot_link_number(snapshot, FIELD_WIDTH, port);
    return link_line_bytes_per_s(speed ? speed : assumed_speed, width ? width : USUAL_WIDTH);
}

bool network_drops_packets(const Snapshot *snapshot, PortId port, unsigned payload_bytes)
{
    return snapshot_known(snapshot, FIELD_FRAME_BYTES, port) &&
           roce_mtu_bytes(snapshot_number(snapshot, FIELD_FRAME_BYTES, port)) < payload_bytes;
}

/* The payload of the packets on the port's link; 0 if it is not known. On Ethernet the adapter sets
 * it, and a trunk is taken to carry full ones. */
static unsigned packet_bytes(const Snapshot *snapshot, PortId port)
{
    const Topology *topology = snapshot->topology;
    if (!topology_is_ethernet(topology))
        return snapshot_link_number(snapshot, FIELD_MTU_BYTES, port);
    unsigned near = roce_mtu_bytes(snapshot_number(snapshot, FIELD_FRAME_BYTES, port));
    unsigned far =
        roce_mtu_bytes(snapshot_number(snapshot, FIELD_FRAME_BYTES, topology->ports[port].peer));
    return topology_is_trunk(topology, port) ? 0 : near && far ? MIN(near, far) : MAX(near, far);
}

static double sending_capacity(const Snapshot *snapshot, PortId port, Speed assumed_speed)
{
    if (!snapshot_carries_data(snapshot, port))
        return 0;
    return network_line_bytes_per_s(snapshot, port, assumed_speed) * LINK_PAYLOAD_SHARE *
           link_mtu_efficiency(packet_bytes(snapshot, port)) *
           network_resend_efficiency(snapshot, port);
}

static Level build_level(const Network *network, const Layout *layout, unsigned tier)
{
    const Topology *topology = network->topology;
    g_auto(Edges) inside;
    edges_init(&inside, topology->node_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_is_cabled(topology, port) && layout_is_uplink(layout, port) &&
            layout->positions[topology_neighbour(topology, port)].tier <= tier)
            edges_add(&inside, topology->ports[port].node, topology_neighbour(topology, port));

    Level level = {.group = edges_components(&inside),
                   .out = g_new0(double, topology->node_count),
                   .in = g_new0(double, topology->node_count)};
    for (PortId port = 0; port < topology->port_count; port++) {
        if (!topology_is_trunk(topology, port))
            continue;
        uint32_t here = level.group[topology->ports[port].node];
        uint32_t there = level.group[topology_neighbour(topology, port)];
        if (here != there) {
            level.out[here] += network->capacities[port];
            level.in[there] += network->capacities[port];
        }
    }
    return level;
}

static void find_dropping_devices(Network *network, const Layout *layout)
{
    network->drops = g_new(bool, network->topology->node_count);
    for (NodeId node = 0; node < network->topology->node_count; node++) {
        network->drops[node] =
            sl_to_vl_drops(snapshot_text(network->snapshot, FIELD_SL_TO_VL, node));
        network->spine_drops |= network->drops[node] && layout->positions[node].tier > 1;
    }
}

/* BGP's own packets are small, so the session over such a trunk stays up and routes use it. */
static void find_narrow_trunks(Network *network)
{
    const Snapshot *snapshot = network->snapshot;
    const Topology *topology = network->topology;
    network->narrow = g_new0(bool, topology->port_count + 1);
    network->narrow_ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    if (!topology_is_ethernet(topology))
        return;
    g_autoptr(Tally) tally = tally_new();
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_owner(topology, port)->kind == NODE_ADAPTER &&
            snapshot_known(snapshot, FIELD_FRAME_BYTES, port))
            tally_add(tally, roce_mtu_bytes(snapshot_number(snapshot, FIELD_FRAME_BYTES, port)));
    unsigned usual = tally_close(tally).value;
    for (PortId port = 0; port < topology->port_count; port++) {
        network->narrow[port] =
            network->capacities[port] > 0 && topology_is_trunk(topology, port) &&
            (network_drops_packets(snapshot, port, usual) ||
             network_drops_packets(snapshot, topology->ports[port].peer, usual));
        if (network->narrow[port])
            g_array_append_val(network->narrow_ports, port);
    }
}

static void pool_links(Network *network)
{
    for (unsigned level = 0; level < network->level_count; level++)
        network->levels[level] = build_level(network, network->layout, level + 1);
    network->trunks = trunks_new(network->topology, network->capacities);
}

static void free_pools(Network *network)
{
    for (unsigned level = 0; level < network->level_count; level++) {
        g_free(network->levels[level].group);
        g_free(network->levels[level].out);
        g_free(network->levels[level].in);
    }
    trunks_free(network->trunks);
}

void network_scale(Network *network, const double *shares)
{
    free_pools(network);
    for (PortId port = 0; port < network->topology->port_count; port++)
        network->capacities[port] *= shares[port];
    pool_links(network);
}

Network *network_new(const Snapshot *snapshot, const Layout *layout, Speed assumed_speed)
{
    const Topology *topology = snapshot->topology;
    Network *network = g_new(Network, 1);
    *network = (Network){.snapshot = snapshot,
                         .topology = topology,
                         .layout = layout,
                         .capacities = g_new(double, topology->port_count),
                         .level_count = CLAMP(layout->tiers, 2, MAX_LEVELS + 1) - 1,
                         .pair_index = g_hash_table_new(NULL, NULL),
                         .pairs = g_array_new(FALSE, FALSE, sizeof(LeafPair))};
    for (PortId port = 0; port < topology->port_count; port++)
        network->capacities[port] = sending_capacity(snapshot, port, assumed_speed);
    pool_links(network);
    find_dropping_devices(network, layout);
    find_narrow_trunks(network);
    return network;
}

void network_free(Network *network)
{
    free_pools(network);
    g_free(network->capacities);
    g_free(network->drops);
    g_free(network->narrow);
    g_array_unref(network->narrow_ports);
    g_hash_table_unref(network->pair_index);
    g_array_unref(network->pairs);
    g_free(network);
}

void network_follow_tables(Network *network, const Tables *tables)
{
    network->tables = tables;
}

void network_hash_flows(Network *network, bool hashes)
{
    network->hashes = hashes;
}

bool network_is_hashed(const Network *network)
{
    return network->hashes;
}

bool network_is_adaptive(const Network *network)
{
    return !network->tables && !network->hashes;
}

double network_capacity(const Network *network, PortId port)
{
    return network->capacities[port];
}

static ResourceId pool_resource(const Network *network, unsigned level, uint32_t group, bool in)
{
    return network->topology->port_count + (level * network->topology->node_count + group) * 2 + in;
}

static ResourceId pair_resource(Network *network, LeafPair pair)
{
    gpointer key =
        GSIZE_TO_POINTER((gsize)pair.source * network->topology->node_count + pair.destination);
    unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(network->pair_index, key));
    if (index == 0) {
        index = g_array_append_val(network->pairs, pair)->len;
        g_hash_table_insert(network->pair_index, key, GUINT_TO_POINTER(index));
    }
    return pool_resource(network, network->level_count, 0, false) + index - 1;
}

static bool route_between_leaves(Network *network, LeafPair pair, Traffic *traffic)
{
    double capacity = trunks_capacity(network->trunks, pair.source, pair.destination);
    /* Adaptive routing goes by load, and a switch that drops has none to shun it for. */
    if (capacity == 0 || network->spine_drops)
        return false;
    FOR_EACH_VALUE (PortId, port, network->narrow_ports)
        if (trunks_may_use(network->trunks, pair.source, pair.destination, port))
            return false;
    traffic_cross(traffic, pair_resource(network, pair), capacity);
    for (unsigned i = 0; i < network->level_count; i++) {
        const Level *level = &network->levels[i];
        uint32_t from = level->group[pair.source];
        uint32_t to = level->group[pair.destination];
        if (from != to) {
            traffic_cross(traffic, pool_resource(network, i, from, false), level->out[from]);
            traffic_cross(traffic, pool_resource(network, i, to, true), level->in[to]);
        }
    }
    return true;
}

const Topology *network_topology(const Network *network)
{
    return network->topology;
}

static bool is_open(const Network *network, PortId sender)
{
    return sender != NO_ID && network->capacities[sender] > 0 && !network->narrow[sender] &&
           !network->drops[network->topology->ports[sender].node];
}

bool network_cross_link(const Network *network, PortId sender, Traffic *traffic)
{
    if (!is_open(network, sender))
        return false;
    traffic_cross(traffic, sender, network->capacities[sender]);
    return true;
}

static bool is_pooled(const Network *network, const Leg *leg)
{
    return !network->tables && (!network->hashes || leg->whole_leaf);
}

bool network_trace(const Network *network, const Leg *leg, Path *path)
{
    const Snapshot *snapshot = network->snapshot;
    if (network->tables)
        return tables_trace(network->tables, snapshot, leg->source, leg->destination, path);
    uint64_t key = ecmp_flow_key(hashing_address(snapshot, leg->source),
                                 hashing_address(snapshot, leg->destination), leg->queue_pair);
    if (is_pooled(network, leg) ||
        !hashing_trace(snapshot, network->trunks,
                       topology_neighbour(network->topology, leg->source),
                       topology_neighbour(network->topology, leg->destination), key, path))
        return false;
    memmove(path->senders + 1, path->senders, path->length * sizeof *path->senders);
    path->senders[0] = leg->source;
    path->senders[path->length + 1] = network->topology->ports[leg->destination].peer;
    path->length += 2;
    return true;
}

static bool route_on_one_path(const Network *network, const Leg *leg, Traffic *traffic)
{
    Path path;
    bool routed = network_trace(network, leg, &path);
    for (unsigned i = 1; routed && i + 1 < path.length; i++)
        routed = network_cross_link(network, path.senders[i], traffic);
    return routed;
}

static bool route_trunks(Network *network, Leg leg, Traffic *traffic)
{
    const Topology *topology = network->topology;
    PortId source = leg.source;
    PortId destination = leg.destination;
    if (network->legs)
        g_array_append_val(network->legs, leg);
    LeafPair pair = {topology_neighbour(topology, source),
                     topology_neighbour(topology, destination)};
    /* Two adapters may be cabled to each other. */
    if (pair.source == pair.destination || topology->ports[source].peer == destination)
        return true;
    if (!is_pooled(network, &leg))
        return route_on_one_path(network, &leg, traffic);
    return !network->drops[pair.source] && route_between_leaves(network, pair, traffic);
}

bool network_route(Network *network, PortId source, PortId destination, Traffic *traffic)
{
    return network_route_queue_pair(network, source, destination, 0, traffic);
}

bool network_route_queue_pair(Network *network, PortId source, PortId destination,
                              uint32_t queue_pair, Traffic *traffic)
{
    PortId last_hop = network->topology->ports[destination].peer;
    return network_cross_link(network, source, traffic) &&
           (last_hop == source || network_cross_link(network, last_hop, traffic)) &&
           route_trunks(network, (Leg){source, destination, false, queue_pair}, traffic);
}

bool network_route_trunks(Network *network, PortId source, PortId destination, Traffic *traffic)
{
    return route_trunks(network, (Leg){source, destination, true, 0}, traffic);
}

unsigned network_trunk_hops(Network *network, PortId source, PortId destination)
{
    NodeId from = topology_neighbour(network->topology, source);
    NodeId to = topology_neighbour(network->topology, destination);
    Path path;
    if (from == to || from == NO_ID || to == NO_ID)
        return 0;
    if (!network->tables)
        return trunks_hops(network->trunks, from, to);
    return tables_trace(network->tables, network->snapshot, source, destination, &path)
               ? MAX(path.length, 2) - 2
               : 0;
}

void network_log_legs(Network *network, GArray *legs)
{
    network->legs = legs;
}

Trunks *network_trunks(const Network *network)
{
    return network->trunks;
}

static int compare_destinations(gconstpointer a, gconstpointer b)
{
    NodeId x = ((const Transfer *)a)->destination;
    NodeId y = ((const Transfer *)b)->destination;
    return (x > y) - (x < y);
}

/* An array of Transfer: what the traffic sends from leaf to leaf, by destination. */
static GArray *list_transfers(const Network *network, const Traffic *traffic, double rounds)
{
    GArray *transfers = g_array_new(FALSE, FALSE, sizeof(Transfer));
    ResourceId first_pair = pool_resource(network, network->level_count, 0, false);
    for (unsigned i = 0; i < network->pairs->len; i++) {
        LeafPair pair = g_array_index(network->pairs, LeafPair, i);
        Transfer transfer = {pair.source, pair.destination,
                             rounds * traffic_load(traffic, first_pair + i)};
        if (transfer.bytes > 0)
            g_array_append_val(transfers, transfer);
    }
    g_array_sort(transfers, compare_destinations);
    return transfers;
}

void network_hash_pools(Network *network, double each_bytes, Traffic *traffic)
{
    g_autoptr(GArray) transfers = list_transfers(network, traffic, 1);
    g_autofree double *sent =
        hashing_spread(network->snapshot, network->trunks, transfers, each_bytes);
    for (PortId port = 0; port < network->topology->port_count; port++)
        if (sent[port] > 0 && network_cross_link(network, port, traffic))
            traffic_add_flow(traffic, sent[port]);
}

void network_add_sent(const Network *network, const Traffic *traffic, double rounds, double *sent)
{
    for (PortId port = 0; port < network->topology->port_count; port++)
        sent[port] += rounds * traffic_load(traffic, port);
    if (network->hashes) /* then the links have their own flows */
        return;
    g_autoptr(GArray) transfers = list_transfers(network, traffic, rounds);
    const Transfer *all = (const void *)transfers->data;
    for (unsigned i = 0; i < transfers->len;) {
        NodeId destination = all[i].destination;
        g_autofree double *at = g_new0(double, network->topology->node_count);
        for (; i < transfers->len && all[i].destination == destination; i++)
            at[all[i].source] = all[i].bytes;
        trunks_spread(network->trunks, destination, at, sent);
    }
}

static const char *describe_pool(const Network *network, unsigned level, uint32_t group)
{
    NodeId member = 0;
    while (network->levels[level].group[member] != group)
        member++;
    return words_intern("the uplinks of %s%s", level > 0 ? "the pod of " : "",
                        topology_node_label(network->topology, member));
}

const char *network_describe(const Network *network, ResourceId resource)
{
    const Topology *topology = network->topology;
    if (resource < topology->port_count && topology_is_trunk(topology, resource))
        return words_intern("the link from %s to %s", topology_port_label(topology, resource),
                            topology_node_label(topology, topology_neighbour(topology, resource)));
    if (resource < topology->port_count) {
        PortId peer = topology->ports[resource].peer;
        bool from_host = topology_owner(topology, peer)->kind == NODE_ADAPTER;
        return words_intern("the link of %s",
                            topology_port_label(topology, from_host ? peer : resource));
    }
    ResourceId first_pair = pool_resource(network, network->level_count, 0, false);
    if (resource < first_pair) {
        uint32_t pool = (resource - topology->port_count) / 2;
        return describe_pool(network, pool / topology->node_count, pool % topology->node_count);
    }
    LeafPair pair = g_array_index(network->pairs, LeafPair, resource - first_pair);
    return words_intern("the paths from %s to %s", topology_node_label(topology, pair.source),
                        topology_node_label(topology, pair.destination));
}
