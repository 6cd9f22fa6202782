#include "models/nccl/supply.h"

#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/nccl/hops.h"

/* Less than this over what a healthy fabric takes is rounding. */
static const double NOTICEABLE = 1.002;

/* A plan shows no aggregation nodes, and a recording of a fabric that has them does. */
static bool lacks_aggregation_nodes(const Topology *topology)
{
    return g_hash_table_size(topology->by_guid) > 0 &&
           topology_census(topology).aggregation_nodes == 0;
}

static Collisions collisions_of(const Channels *laid, const Network *network)
{
    const Topology *topology = network_topology(network);
    Collisions found = {.queue_pair_share = laid->queue_pair_bytes / CHANNELS_BYTES};
    for (NodeId node = 0; node < topology->node_count; node++) {
        double out = 0, in = 0;
        bool is_leaf = false;
        FOR_EACH_PORT (port, topology, node) {
            double bytes = traffic_load(laid->traffic, port);
            if (!topology_is_trunk(topology, port)) {
                is_leaf |= bytes > 0;
                continue;
            }
            out += bytes;
            found.busiest_share = fmax(found.busiest_share, bytes / CHANNELS_BYTES);
            in += traffic_load(laid->traffic, topology->ports[port].peer);
            if (bytes > 0)
                found.s_per_byte = fmax(found.s_per_byte,
                                        bytes / network_capacity(network, port) / CHANNELS_BYTES);
        }
        if (is_leaf)
            found.leaf_queue_pairs =
                fmax(found.leaf_queue_pairs, fmax(out, in) / laid->queue_pair_bytes);
    }
    return found;
}

static Supply supply_of(const Predictor *ideal, Algorithm algorithm, const Job *job,
                        const Job *heads, Network *network)
{
    const Supply *healthy = &ideal->supplies[algorithm];
    bool in_switches = algorithm == ALGORITHM_SHARP || algorithm == ALGORITHM_NVLS;
    if (in_switches && topology_is_ethernet(network_topology(network)))
        return (Supply){.limit = "Ethernet has no SHARP"};
    if (in_switches && lacks_aggregation_nodes(network_topology(network)))
        return (Supply){.limit = "the switches have no SHARP aggregation nodes"};
    g_auto(Channels) laid =
        channels_lay(job, network, ideal->platform, &ideal->settings, ideal->collective, algorithm);
    if (!laid.traffic)
        return (Supply){.limit = "no path joins some of its nodes"};

    Congestion worst = traffic_closed_form(laid.traffic);
    Supply supply = {.usable = true,
                     .adapters = laid.channels,
                     .seen_gbps = laid.seen_gbps > 0 ? laid.seen_gbps : healthy->seen_gbps,
                     .wire_s_per_byte = worst.time_s / CHANNELS_BYTES,
                     .limit = healthy->limit,
                     .far_hops = hops_beyond_leaves(heads, network, ideal->collective, algorithm)};
    if (network_is_hashed(network))
        supply.collisions = collisions_of(&laid, network);
    /* Sends are laid host by host, and a GPU without an adapter can double another's load. */
    bool sends = algorithm == ALGORITHM_SEND;
    unsigned whole =
        sends ? job->gpus_per_node : domain_channels(algorithm, ideal->least_domain_gpus);
    double with_fewer = !laid.poorest ? 1
                        : sends       ? MAX(2, ceil((double)whole / laid.channels))
                                      : (double)healthy->adapters / laid.channels;
    if (sends)
        supply.adapters = laid.channels * ideal->least_domain_gpus / job->gpus_per_node;
    if (supply.wire_s_per_byte > healthy->wire_s_per_byte * with_fewer * NOTICEABLE) {
        supply.limit = network_describe(network, worst.busiest);
        if (supply.collisions.s_per_byte * NOTICEABLE > supply.wire_s_per_byte)
            supply.limit = words_intern(
                "%s, to which ECMP hashes %s", supply.limit,
                words_count((unsigned)fmax(round(traffic_load(laid.traffic, worst.busiest) /
                                                 laid.queue_pair_bytes),
                                           1),
                            "queue pair"));
    } else if (laid.poorest) {
        supply.limit = words_intern(
            "%s has %u of %u adapters at full rate%s", laid.poorest, laid.channels, whole,
            laid.as_poor > 1
                ? words_intern(", like %s",
                               words_count(laid.as_poor - 1, sends || ideal->domains == ideal->nodes
                                                                 ? "other host"
                                                                 : "other rack"))
                : "");
        supply.short_of_adapters = true;
    }
    return supply;
}

/* With CollNet on, NCCL refuses to start unless every host has as many adapters for it. */
static const char *unequal_adapters(const Job *job)
{
    const JobNode *fewest = job->nodes;
    unsigned most = 0;
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++) {
        fewest = node->adapter_count < fewest->adapter_count ? node : fewest;
        most = MAX(most, node->adapter_count);
    }
    return fewest->adapter_count < most
               ? words_intern(
                     "%s has %u of %u adapters, and with SHARP on that stops the job at its start",
                     fewest->name, fewest->adapter_count, most)
               : NULL;
}

Predictor supply_unblocked(const Platform *platform, Settings settings, Collective collective,
                           const Job *job)
{
    g_auto(Domains) domains = domains_of(job, platform);
    unsigned gpus = job->gpus_per_node;
    return predictor_healthy(&(Predictor){platform, settings, collective, job->node_count, gpus,
                                          domains.count, domains.most_hosts * gpus,
                                          domains.fewest_hosts * gpus, .nvlink_share = 1});
}

Predictor supply_predictor(const Platform *platform, Settings settings, Collective collective,
                           const Job *job, Network *network)
{
    const Predictor ideal = supply_unblocked(platform, settings, collective, job);
    Predictor real = ideal;
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        if (1.0 - node->nvlink_loss < real.nvlink_share) {
            real.nvlink_share = 1.0 - node->nvlink_loss;
            real.weak_host = node->name;
        }
    if (ideal.domains < 2)
        return real;
    g_auto(Domains) domains = domains_of(job, platform);
    bool sharp = settings.sharp && !topology_is_ethernet(network_topology(network));
    const char *refusal = sharp ? unequal_adapters(job) : NULL;
    g_auto(Job) heads = search_plan(job, &domains, platform, &settings, ALGORITHM_RING);
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        if (predictor_allows(&ideal, algorithm))
            real.supplies[algorithm] = refusal ? (Supply){.limit = refusal}
                                               : supply_of(&ideal, algorithm, job, &heads, network);
    return real;
}

Child supply_simulate(const Predictor *predictor, Algorithm algorithm, const Job *job,
                      Network *network)
{
    /* An alltoall's flows are sums of many, as are some under ECMP, which fair sharing would wrong.
     */
    if (predictor->domains < 2 || network_is_hashed(network) || algorithm >= ALGORITHM_SEND ||
        !predictor->supplies[algorithm].usable)
        return (Child){0};
    g_auto(Channels) laid = channels_lay(job, network, predictor->platform, &predictor->settings,
                                         predictor->collective, algorithm);
    return traffic_flow_count(laid.traffic) > MOST_SIMULATED_FLOWS ? (Child){0}
                                                                   : traffic_simulate(laid.traffic);
}

static void keep_time(double time_s, void *supply)
{
    ((Supply *)supply)->wire_s_per_byte = time_s / CHANNELS_BYTES;
}

bool supply_await(Supply *supply, Child simulation, GError **error)
{
    return child_finish(simulation, keep_time, supply, error);
}

double *supply_sent(const Predictor *predictor, double bytes, const Job *job, Network *network)
{
    Prediction chosen = predictor_at(predictor, bytes);
    if (isinf(chosen.time_s))
        return NULL;
    g_auto(Channels) laid = channels_lay(job, network, predictor->platform, &predictor->settings,
                                         predictor->collective, chosen.algorithm);
    double *sent = g_new0(double, network_topology(network)->port_count + 1);
    network_add_sent(network, laid.traffic, 1, sent);
    return sent;
}

const char *supply_limit(const Predictor *predictor, const Prediction *prediction)
{
    if (isinf(prediction->time_s)) {
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
            if (predictor_allows(predictor, algorithm) && predictor->supplies[algorithm].limit)
                return predictor->supplies[algorithm].limit;
        return predictor_refusal(predictor) ? predictor_refusal(predictor)
                                            : "no algorithm can run it";
    }
    if (predictor->late_host && 2 * predictor->straggle_s > prediction->time_s)
        return words_intern("%s comes late", predictor->late_host);
    if (predictor->weak_host && predictor->nvlink_share < 1 && prediction->bound == BOUND_GPUS)
        return words_intern("the NVLink of %s", predictor->weak_host);
    const Supply *supply = &predictor->supplies[prediction->algorithm];
    if (prediction->bound == BOUND_LATENCY)
        return "latency";
    if (predictor->throttling && prediction->bound == BOUND_FABRIC)
        return "congestion control";
    if (supply->limit && (supply->short_of_adapters || prediction->bound == BOUND_FABRIC))
        return supply->limit;
    return "the GPUs";
}

const char *supply_surprise(const Predictor *predictor, const Prediction *prediction, double bytes)
{
    Predictor healthy = predictor_healthy(predictor);
    Prediction usual = predictor_at(&healthy, bytes);
    if (!(prediction->time_s * NOTICEABLE < usual.time_s) ||
        (usual.algorithm == prediction->algorithm && usual.protocol == prediction->protocol))
        return NULL;
    return words_intern("faster than on healthy hosts, where NCCL's tuner would choose %s/%s, "
                        "which is slower at this size",
                        ALGORITHM_NAMES[usual.algorithm], PROTOCOL_NAMES[usual.protocol]);
}
