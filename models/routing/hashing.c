#include "models/routing/hashing.h"

#include "models/routing/ecmp.h"

#include <gsl/gsl_cdf.h>

static const double BAD_LUCK = 1e-4;

static uint64_t name_key(const Topology *topology, NodeId node)
{
    const Node *self = &topology->nodes[node];
    return self->name.full ? noise_key_text(0, self->name.key)
                           : noise_key(0, self->guid ? self->guid : node);
}

uint32_t hashing_address(const Snapshot *snapshot, PortId port)
{
    const Port *self = &snapshot->topology->ports[port];
    return snapshot_known(snapshot, FIELD_IPV4, port)
               ? snapshot_number(snapshot, FIELD_IPV4, port)
               : noise_key(name_key(snapshot->topology, self->node), self->number);
}

uint64_t hashing_seed(const Snapshot *snapshot, NodeId node)
{
    return snapshot_known(snapshot, FIELD_HASH_SEED, node)
               ? snapshot_number(snapshot, FIELD_HASH_SEED, node)
               : name_key(snapshot->topology, node);
}

bool hashing_trace(const Snapshot *snapshot, Trunks *trunks, NodeId source, NodeId destination,
                   uint64_t key, Path *path)
{
    path->length = 0;
    for (NodeId at = source; at != destination;) {
        Ways ways = trunks_ways(trunks, at, destination);
        if (ways.count == 0 || path->length + 1 == MAX_PATH_SWITCHES)
            return false;
        PortId sender = ways.ports[ecmp_choice(key, hashing_seed(snapshot, at), ways.count)];
        path->senders[path->length++] = sender;
        at = topology_neighbour(snapshot->topology, sender);
    }
    return true;
}

/* Queue pairs are numbered by chance, so it matters not which of two leaves' adapters they join. */
static void trace_transfer(const Snapshot *snapshot, Trunks *trunks, const Transfer *transfer,
                           double each_bytes, double *sent)
{
    uint32_t count = (uint32_t)fmax(round(transfer->bytes / each_bytes), 1);
    uint32_t from = name_key(snapshot->topology, transfer->source);
    uint32_t to = name_key(snapshot->topology, transfer->destination);
    Path path;
    for (uint32_t queue_pair = 0; queue_pair < count; queue_pair++) {
        hashing_trace(snapshot, trunks, transfer->source, transfer->destination,
                      ecmp_flow_key(from, to, queue_pair), &path);
        for (unsigned i = 0; i < path.length; i++)
            sent[path.senders[i]] += transfer->bytes / count;
    }
}

/* Bytes at a switch whose hashes there lie evenly in one range, of the whole from 0 to 1. */
typedef struct {
    double from, to;
    double bytes;
} Slice;

/* What is on its way to one leaf. */
typedef struct {
    const Snapshot *snapshot;
    Trunks *trunks;
    GArray **slices; /* by NodeId; NULL where there are none */
    GArray *holders; /* of NodeId: the switches that have had some, in that order */
    double *sent;
} Flood;

static void flood_add(const Flood *flood, NodeId node, Slice added)
{
    if (!flood->slices[node]) {
        flood->slices[node] = g_array_new(FALSE, FALSE, sizeof(Slice));
        g_array_append_val(flood->holders, node);
    }
    FOR_EACH (Slice, slice, flood->slices[node])
        if (slice->from == added.from && slice->to == added.to) {
            slice->bytes += added.bytes;
            return;
        }
    g_array_append_val(flood->slices[node], added);
}

/* Each way takes its range of the hash. A next switch with the same seed sees only that range. */
static void flood_pass_on(const Flood *flood, NodeId node, NodeId destination, const Slice *slice)
{
    Ways ways = trunks_ways(flood->trunks, node, destination);
    uint64_t seed = hashing_seed(flood->snapshot, node);
    for (unsigned i = (unsigned)(slice->from * ways.count); i < ways.count; i++) {
        Slice part = {MAX(slice->from, (double)i / ways.count),
                      MIN(slice->to, (i + 1.0) / ways.count), 0};
        if (part.from >= slice->to)
            break;
        if (part.from >= part.to)
            continue;
        part.bytes = slice->bytes * (part.to - part.from) / (slice->to - slice->from);
        flood->sent[ways.ports[i]] += part.bytes;
        NodeId far = topology_neighbour(flood->snapshot->topology, ways.ports[i]);
        if (far != destination)
            flood_add(flood, far,
                      hashing_seed(flood->snapshot, far) == seed ? part
                                                                 : (Slice){0, 1, part.bytes});
    }
}

static void flood_drain(const Flood *flood, NodeId destination)
{
    FOR_EACH_VALUE (NodeId, node, flood->holders) {
        g_autoptr(GArray) slices = g_steal_pointer(&flood->slices[node]);
        FOR_EACH (const Slice, slice, slices)
            flood_pass_on(flood, node, destination, slice);
    }
    g_array_set_size(flood->holders, 0);
}

/* Each link gets its expected share, and then its luck: so large a count is nearly normal, with a
 * variance equal to its mean. */
static void count_transfers(const Snapshot *snapshot, Trunks *trunks, const GArray *transfers,
                            double each_bytes, double *sent)
{
    const Topology *topology = snapshot->topology;
    g_autofree GArray **slices = g_new0(GArray *, topology->node_count);
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(NodeId));
    const Flood flood = {snapshot, trunks, slices, holders, sent};
    const Transfer *all = (const void *)transfers->data;
    for (unsigned i = 0; i < transfers->len; i++) {
        flood_add(&flood, all[i].source, (Slice){0, 1, all[i].bytes});
        if (i + 1 == transfers->len || all[i + 1].destination != all[i].destination)
            flood_drain(&flood, all[i].destination);
    }
    for (PortId port = 0; port < topology->port_count; port++) {
        if (sent[port] == 0)
            continue;
        const Port *self = &topology->ports[port];
        double luck = gsl_cdf_ugaussian_Pinv(
            noise_unit(noise_key(name_key(topology, self->node), self->number)));
        sent[port] = fmax(sent[port] + luck * sqrt(sent[port] * each_bytes), 0);
    }
}

double *hashing_spread(const Snapshot *snapshot, Trunks *trunks, const GArray *transfers,
                       double each_bytes)
{
    double *sent = g_new0(double, snapshot->topology->port_count + 1);
    double bytes = 0;
    FOR_EACH (const Transfer, transfer, transfers)
        bytes += transfer->bytes;
    if (bytes > each_bytes * MOST_TRACED_QUEUE_PAIRS)
        count_transfers(snapshot, trunks, transfers, each_bytes, sent);
    else
        FOR_EACH (const Transfer, transfer, transfers)
            trace_transfer(snapshot, trunks, transfer, each_bytes, sent);
    return sent;
}

/* A link's count is binomial, whose tail lies under Poisson's. */
double hashing_most_by_luck(double mean, unsigned links)
{
    double most = ceil(mean);
    while (mean > 0 && links * gsl_cdf_gamma_P(mean, most + 1, 1) > BAD_LUCK)
        most += ceil(sqrt(mean) / 16);
    return most;
}
