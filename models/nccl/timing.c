#include "models/nccl/timing.h"

#include "models/packet/settings.h"

#include <glib.h>
#include <math.h>

/* It takes two channels to keep a GPU and its adapter busy. */
enum { CHANNELS_PER_GPU = 2 };

/* The rest of what LL and LL128 send is flags. */
static const double PAYLOAD[PROTOCOL_COUNT] = {0.5, 120.0 / 128, 1};

/* Up and down one level, in NCCL's own table. */
static const double NVLS_TREE_LEVEL_US = 2 * 20.9;

/* With half of its adapters, a pair of H100 hosts was measured at 354 GB/s, which is 3/4 of what
 * its GPUs reach. NCCL's search gives 7/8 and 6/8 for seven and six. */
static const double LEAST_HEADS_SHARE = 0.75;

static double whole_nvlink_GBps(const Predictor *job)
{
    return job->platform->nvlink_GBps * job->platform->site[SITE_NVLINK];
}

static double nvlink_GBps(const Predictor *job)
{
    return whole_nvlink_GBps(job) * job->nvlink_share;
}

static double adapter_GBps(const Predictor *job)
{
    return link_goodput_bytes_per_s(job->platform->speed, platform_adapter_lanes(job->platform)) /
           1e9;
}

static double full_node_wire_GBps(const Predictor *job, Algorithm algorithm)
{
    return domain_channels(algorithm, MAX(job->platform->host_gpus, job->domain_gpus)) *
           adapter_GBps(job);
}

static double further_trays(const Predictor *job)
{
    return (double)job->domain_gpus / job->gpus_per_node - 1;
}

static double ring_GBps(const double *k, const Predictor *job)
{
    if (job->domains == 1)
        return k[NVLINK_COPY] * nvlink_GBps(job);
    double nvlink = job->domain_gpus == 1 ? INFINITY : k[NVLINK_RING] * whole_nvlink_GBps(job);
    return job->platform->site[SITE_RING] * MIN(nvlink, full_node_wire_GBps(job, ALGORITHM_RING));
}

/* The switch reduces, so an all-reduce crosses NVLink once where a ring crosses it twice. */
static double nvls_GBps(const double *k, const Predictor *job, Algorithm algorithm)
{
    double GBps = k[NVLINK_NVLS] * whole_nvlink_GBps(job) * tuner_nvls_share(job) *
                  tuner_nvls_efficiency(job->platform->generation) *
                  bus_factor(job->collective, job->domain_gpus);
    bool in_racks = further_trays(job) > 0;
    if (in_racks)
        GBps *= k[algorithm == ALGORITHM_NVLS ? RACK_NVLS : RACK_NVLS_TREE];
    if (algorithm == ALGORITHM_NVLS || job->domains == 2)
        return GBps;
    /* A rack has adapters to spare, so there the fork holds up the heads. */
    return job->platform->site[SITE_NVLS_TREE] *
           MIN(GBps * (in_racks ? k[WIRE_FORK] : 1),
               k[WIRE_FORK] * full_node_wire_GBps(job, algorithm));
}

/* The bus bandwidth that a domain's GPUs reach with all their channels. */
static double node_GBps(const double *k, const Predictor *job, Method method)
{
    switch (method.algorithm) {
    case ALGORITHM_RING:
        return ring_GBps(k, job);
    case ALGORITHM_NVLS:
    case ALGORITHM_NVLS_TREE:
        return nvls_GBps(k, job, method.algorithm);
    default:
        break;
    }
    bool by_channels = method.algorithm == ALGORITHM_TREE && job->domains > 1;
    double nvlink = job->domain_gpus == 1 ? INFINITY
                    : by_channels         ? whole_nvlink_GBps(job)
                                          : nvlink_GBps(job);
    return k[method.algorithm == ALGORITHM_SEND ? NVLINK_SEND : NVLINK_COPY] * nvlink;
}

/* One ring or tree enters the domain at the weakest GPU, and only the others need its NVLink. The
 * search keeps as many as fit, at 45 GB/s of an adapter's 49. So two links of 18 cost nothing. */
static double weak_gpu_share(const Predictor *job, Algorithm algorithm)
{
    if (job->nvlink_share >= 1 || job->domains == 1 || job->domain_gpus == 1 ||
        (algorithm != ALGORITHM_RING && algorithm != ALGORITHM_TREE))
        return 1;
    double rate = MIN(0.92 * adapter_GBps(job),
                      whole_nvlink_GBps(job) / domain_channels(algorithm, job->domain_gpus));
    return MIN((floor(nvlink_GBps(job) / rate + 1e-9) + 1) / job->supplies[algorithm].adapters, 1);
}

/* A lost adapter takes its channels with it, and their share of the GPUs' work. The heads of NVLS
 * that are left take some of that on. */
static double channel_share(const Predictor *job, Algorithm algorithm)
{
    double share = job->domains == 1 || algorithm == ALGORITHM_SEND
                       ? 1
                       : (double)job->supplies[algorithm].adapters /
                             domain_channels(algorithm, job->domain_gpus);
    if (algorithm == ALGORITHM_NVLS_TREE)
        share = MAX(share, LEAST_HEADS_SHARE);
    unsigned limit = job->settings.channels;
    unsigned gpus =
        domain_channels(ALGORITHM_RING, MAX(job->platform->host_gpus, job->domain_gpus));
    return limit > 0 ? MIN(share, (double)limit / (CHANNELS_PER_GPU * gpus)) : share;
}

/* A tree leaves its links idle for part of the time, and that part stays when they are slower. */
static double tree_rate_share(const Predictor *job)
{
    double seen = job->supplies[ALGORITHM_TREE].seen_gbps;
    double usual = platform_adapter_gbps(job->platform);
    return seen > 0 ? MIN(seen / usual, 1) : 1;
}

static double gpus_s_per_byte(const double *k, const Predictor *job, Method method)
{
    double factor = bus_factor(job->collective, predictor_ranks(job));
    double links_s = factor / (1e9 * node_GBps(k, job, method) * PAYLOAD[method.protocol] *
                               channel_share(job, method.algorithm));
    if (method.algorithm != ALGORITHM_RING && method.algorithm != ALGORITHM_TREE)
        return links_s;
    const double shares[] = {k[KERNEL_LL], k[KERNEL_LL128], 1};
    double kernel_GBps = shares[method.protocol] * tuner_kernel_GBps(job, method);
    if (method.algorithm == ALGORITHM_RING)
        return MAX(links_s, factor / (1e9 * kernel_GBps));
    return MAX(links_s, 2 / (1e9 * kernel_GBps)) / tree_rate_share(job);
}

static double fabric_s_per_byte(const double *k, const Predictor *job, Method method)
{
    if (job->domains == 1)
        return 0;
    double share = job->platform->site[SITE_NETWORK] * PAYLOAD[method.protocol];
    double senders = MAX(job->nodes - further_trays(job) - 1, 1);
    if (method.algorithm == ALGORITHM_SEND) /* they contend only if there are several */
        share *= 1 - (1 - k[WIRE_SEND]) * (senders - 1) / senders;
    else if (method.algorithm != ALGORITHM_RING)
        share *= k[WIRE_TREE];
    return job->supplies[method.algorithm].wire_s_per_byte / share;
}

static double latency_us(const double *k, const Predictor *job, Method method)
{
    unsigned ranks = predictor_ranks(job);
    switch (method.algorithm) {
    case ALGORITHM_SEND:
        return k[SEND_US] + k[SEND_PEER_US] * (ranks - job->gpus_per_node);
    case ALGORITHM_NVLS_TREE:
        return k[NVLS_TREE_US];
    case ALGORITHM_NVLS:
    case ALGORITHM_SHARP:
        return k[LATENCY_NVLS] * tuner_latency_us(job, method);
    default:
        break;
    }
    double path_us = k[LATENCY_LL + method.protocol] * tuner_latency_us(job, method);
    if (method.algorithm == ALGORITHM_TREE || job->domains == 1 || method.protocol == PROTOCOL_LL)
        return path_us;
    /* Every step also waits for the host to post a chunk of each GPU's ring. */
    double step_us =
        k[method.protocol == PROTOCOL_LL128 ? RING_POST_LL128_US : RING_POST_SIMPLE_US] *
        job->gpus_per_node;
    return path_us + step_us * ranks * bus_factor(job->collective, ranks);
}

/* The host queues one operation while the GPUs run the last, so this is a floor and not a term. */
static double launch_us(const double *k, const Predictor *job)
{
    unsigned gpus = job->settings.gpus_per_thread;
    if (gpus == 0)
        gpus = job->nodes == 1 ? job->gpus_per_node : 1;
    unsigned peers = job->collective == ALLTOALL ? predictor_ranks(job) : 0;
    return gpus * (k[LAUNCH_US] + k[LAUNCH_PEER_US] * peers);
}

/* Each level of an NVLSTree stores a chunk before it forwards it, and chunks grow with the message
 * until they are full. Nothing overlaps that wait. In a rack, NVLS has such a wait for each tray.
 */
static double levels_us(const double *k, const Predictor *job, Method method, double bytes)
{
    if (method.algorithm != ALGORITHM_NVLS_TREE && method.algorithm != ALGORITHM_NVLS)
        return 0;
    double chunk = -expm1(-bytes / job->domain_gpus / (k[NVLS_TREE_FULL_MIB] * (1 << 20)));
    double levels = method.algorithm == ALGORITHM_NVLS_TREE ? log2(job->domains) : 0;
    return levels * (NVLS_TREE_LEVEL_US + k[NVLS_TREE_CHUNK_US] * chunk) +
           further_trays(job) * (k[RACK_TRAY_US] + (1 + levels) * k[RACK_FILL_US] * chunk);
}

static double throttling_at(const Predictor *job, double bytes)
{
    double size = round(log2(MAX(bytes, 1))) - LEAST_THROTTLED_BITS;
    return job->throttling->slowdowns[(int)CLAMP(size, 0, THROTTLED_SIZES - 1)];
}

Prediction timing_of(const Constants *constants, const Predictor *job, Method method, double bytes)
{
    Prediction prediction = {INFINITY, method.algorithm, method.protocol, BOUND_FABRIC};
    if (method.algorithm == ALGORITHM_ANY)
        return prediction;
    const double *k = constants->of;
    const double *site = job->platform->site;
    double age = job->platform->generation < GPU_HOPPER ? k[LATENCY_AMPERE] : 1;
    double latency_s = 1e-6 * site[SITE_LATENCY] * age * latency_us(k, job, method);
    double levels_s = 1e-6 * site[SITE_LATENCY] * levels_us(k, job, method, bytes);
    double gpus_s = bytes * gpus_s_per_byte(k, job, method);
    double fabric_s = bytes * fabric_s_per_byte(k, job, method) *
                      (job->throttling ? throttling_at(job, bytes) : 1);
    double kept = weak_gpu_share(job, method.algorithm);
    if (kept < 1)
        gpus_s = MAX(gpus_s, fabric_s) / kept;
    double transfer_s = MAX(gpus_s, fabric_s);
    /* At 1 the two add up. Below, a pipeline also has to fill; above, steps overlap transfers. */
    double p =
        k[method.algorithm == ALGORITHM_RING && job->domains > 1 ? OVERLAP_RING : OVERLAP_PIPELINE];
    double running_s = levels_s + pow(pow(latency_s, p) + pow(transfer_s, p), 1 / p);
    /* Distance slows each step of a small message. A large one's pipeline hides it. */
    running_s =
        MAX(running_s, levels_s + latency_s + job->supplies[method.algorithm].far_hops * hop_s());
    double launch_s = 1e-6 * site[SITE_LAUNCH] * launch_us(k, job);
    prediction.time_s = MAX(running_s, launch_s) + job->straggle_s;
    if (MAX(levels_s + latency_s, launch_s) > transfer_s)
        prediction.bound = BOUND_LATENCY;
    else if (gpus_s > fabric_s * (1 + 1e-9))
        prediction.bound = BOUND_GPUS;
    return prediction;
}
