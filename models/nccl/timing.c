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

static double nvlink_GBps(const Predictor *job)
{
    return job->platform->nvlink_GBps * job->platform->site[SITE_NVLINK] * job->nvlink_share;
}

static double full_node_wire_GBps(const Predictor *job)
{
    return job->platform->domain_gpus *
           link_goodput_bytes_per_s(job->platform->speed, job->platform->lanes) / 1e9;
}

static double ring_GBps(const double *k, const Predictor *job)
{
    if (job->nodes == 1)
        return k[NVLINK_COPY] * nvlink_GBps(job);
    double nvlink = job->gpus_per_node == 1 ? INFINITY : k[NVLINK_RING] * nvlink_GBps(job);
    return job->platform->site[SITE_RING] * MIN(nvlink, full_node_wire_GBps(job));
}

/* The switch reduces, so an all-reduce crosses NVLink once where a ring crosses it twice. */
static double nvls_GBps(const double *k, const Predictor *job, Algorithm algorithm)
{
    double GBps = k[NVLINK_NVLS] * nvlink_GBps(job) *
                  tuner_nvls_efficiency(job->platform->generation) *
                  bus_factor(job->collective, job->gpus_per_node);
    if (algorithm == ALGORITHM_NVLS || job->nodes == 2)
        return GBps;
    return job->platform->site[SITE_NVLS_TREE] * MIN(GBps, k[WIRE_FORK] * full_node_wire_GBps(job));
}

/* The bus bandwidth that a node's GPUs reach with all their channels. */
static double node_GBps(const double *k, const Predictor *job, Method method)
{
    double nvlink = job->gpus_per_node == 1 ? INFINITY : nvlink_GBps(job);
    switch (method.algorithm) {
    case ALGORITHM_RING:
        return ring_GBps(k, job);
    case ALGORITHM_NVLS:
    case ALGORITHM_NVLS_TREE:
        return nvls_GBps(k, job, method.algorithm);
    case ALGORITHM_SEND:
        return k[NVLINK_SEND] * nvlink;
    default:
        return k[NVLINK_COPY] * nvlink;
    }
}

/* A lost adapter takes its channels with it, and their share of the GPUs' work. */
static double channel_share(const Predictor *job, Algorithm algorithm)
{
    double share = job->nodes == 1 || algorithm == ALGORITHM_SEND
                       ? 1
                       : (double)job->supplies[algorithm].adapters / job->gpus_per_node;
    unsigned limit = job->settings.channels;
    return limit > 0 ? MIN(share, (double)limit / (CHANNELS_PER_GPU * job->platform->domain_gpus))
                     : share;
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
    return MAX(links_s, (method.algorithm == ALGORITHM_TREE ? 2 : factor) / (1e9 * kernel_GBps));
}

static double fabric_s_per_byte(const double *k, const Predictor *job, Method method)
{
    if (job->nodes == 1)
        return 0;
    double share = job->platform->site[SITE_NETWORK] * PAYLOAD[method.protocol];
    if (method.algorithm == ALGORITHM_SEND) /* senders contend only if there are several */
        share *= 1 - (1 - k[WIRE_SEND]) * (job->nodes - 2) / (job->nodes - 1);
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
    if (method.algorithm == ALGORITHM_TREE || job->nodes == 1 || method.protocol == PROTOCOL_LL)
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
 * until they are full. Nothing overlaps that wait. */
static double levels_us(const double *k, const Predictor *job, Method method, double bytes)
{
    if (method.algorithm != ALGORITHM_NVLS_TREE)
        return 0;
    double chunk = -expm1(-bytes / job->gpus_per_node / (k[NVLS_TREE_FULL_MIB] * (1 << 20)));
    return log2(job->nodes) * (NVLS_TREE_LEVEL_US + k[NVLS_TREE_CHUNK_US] * chunk);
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
    double transfer_s = MAX(gpus_s, fabric_s);
    /* At 1 the two add up. Below, a pipeline also has to fill; above, steps overlap transfers. */
    double p =
        k[method.algorithm == ALGORITHM_RING && job->nodes > 1 ? OVERLAP_RING : OVERLAP_PIPELINE];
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
