#include "models/nccl/tuner.h"

#include <glib.h>
#include <math.h>

/* In microseconds, for LL, LL128 and Simple. SHARP is CollNetDirect. */
static const struct {
    double base[PROTOCOL_COUNT], nvlink[PROTOCOL_COUNT], network[PROTOCOL_COUNT];
} LATENCIES[ALGORITHM_COUNT] = {
    [ALGORITHM_RING] = {{6.6, 14, 8.4}, {0.6, 1.9, 3.4}, {2.7, 4, 14}},
    [ALGORITHM_TREE] = {{6.8, 14, 8.4}, {0.6, 1.25, 4}, {5, 8.5, 14}},
    [ALGORITHM_NVLS] = {{0}, {0, 0, 25}, {0, 0, 18}},
    [ALGORITHM_NVLS_TREE] = {{0}, {0, 0, 25}, {0, 0, 20.9}},
    [ALGORITHM_SHARP] = {{0}, {0, 0, 3.7}, {0, 0, 31}},
};

/* In GB/s, on one, two and more nodes. Those of LL are for a node, with Intel processors; the rest
 * are for a channel. Volta takes Ampere's, but for LL. */
typedef struct {
    double ll[3], ring_ll128, tree_ll128[3], tree[3], nvls_tree[3];
    double nvls_efficiency;
    double nvls_head; /* what the search gives a head inside the node; Blackwell's is inferred */
} Caps;

static const Caps CAPS[GPU_GENERATION_COUNT] = {
    [GPU_VOLTA] = {{39, 39, 20.4}, 20, {20, 20, 20}, {24, 23.6, 17.8}, {0}, 0, 0},
    [GPU_AMPERE] = {{87.7, 39, 20.4}, 20, {20, 20, 20}, {24, 23.6, 17.8}, {0}, 0, 0},
    [GPU_HOPPER] =
        {{141, 39, 20.4}, 36.7, {36.7, 36.7, 29}, {38.7, 41.4, 36}, {0, 57.7, 45.5}, 0.85, 40},
    [GPU_BLACKWELL] =
        {{282, 39, 20.4}, 40, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 80}, 0.74, 80},
};

enum { MOST_COLLNET_GPUS = 8 };

/* The search channels of a lone node, inferred from its NVLink and the search's speeds. */
static const unsigned LONE_CHANNELS[GPU_GENERATION_COUNT] = {6, 12, 12, 16};

/* Tenths of a tree's bandwidth, for each doubling of the size from 64 B. */
static const unsigned char TREE_TENTHS[PROTOCOL_COUNT][24] = {
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10, 10},
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9, 9},
};

static unsigned scale_of(const Predictor *job)
{
    return MIN(job->domains, 3) - 1;
}

static double search_channels(const Predictor *job, Algorithm algorithm)
{
    if (job->domains > 1)
        return job->supplies[algorithm].adapters;
    return algorithm == ALGORITHM_NVLS ? domain_channels(algorithm, job->domain_gpus)
                                       : LONE_CHANNELS[job->platform->generation];
}

static double weakest_nvlink_GBps(const Predictor *job)
{
    return job->platform->nvlink_GBps * job->nvlink_share;
}

/* The search tries these rates for a channel. This is the highest that is within `most`. */
static double search_rate(double most)
{
    static const double RATES[] = {96, 80, 60, 50, 48, 45, 42, 40, 30,
                                   24, 22, 20, 19, 18, 15, 12, 6,  3};
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++)
        if (RATES[i] <= most)
            return RATES[i];
    return most;
}

/* What rings or trees between domains are planned to carry. All but one of them cross the weakest
 * GPU's NVLink, so the search takes fewer or slower ones once that is too little. */
static double planned_GBps(const Predictor *job, double channels, double rate)
{
    double nvlink = weakest_nvlink_GBps(job);
    if (job->domains == 1 || job->domain_gpus == 1 || (channels - 1) * rate <= nvlink)
        return channels * rate;
    double best = 0;
    for (unsigned count = 2; count <= (unsigned)channels; count++)
        best = MAX(best, count * MIN(rate, search_rate(nvlink / (count - 1))));
    return best;
}

/* The search counts 400 Gb/s as 48 GB/s. An adapter that reports no rate is taken as usual. */
static double channel_GBps(const Predictor *job, Algorithm algorithm)
{
    if (job->domains == 1)
        return weakest_nvlink_GBps(job) / search_channels(job, algorithm);
    double gbps = job->supplies[algorithm].seen_gbps;
    return 0.12 * (gbps > 0 ? gbps : platform_adapter_gbps(job->platform));
}

double tuner_kernel_GBps(const Predictor *predictor, Method method)
{
    const Caps *caps = &CAPS[predictor->platform->generation];
    unsigned scale = scale_of(predictor);
    double channels = search_channels(predictor, method.algorithm);
    if (method.protocol == PROTOCOL_LL)
        return caps->ll[scale];
    if (method.algorithm == ALGORITHM_RING)
        return method.protocol == PROTOCOL_LL128 ? channels * caps->ring_ll128 : INFINITY;
    return channels * (method.protocol == PROTOCOL_LL128 ? caps->tree_ll128 : caps->tree)[scale];
}

static double tree_GBps(const Predictor *job, Protocol protocol, double links_GBps)
{
    const double shares[] = {1 / 3.8, job->domains == 1 ? 7.0 / 9 : 120.0 / 128, 1};
    double simple =
        MIN(0.92 * links_GBps, tuner_kernel_GBps(job, (Method){ALGORITHM_TREE, PROTOCOL_SIMPLE}));
    double pattern = job->platform->generation >= GPU_HOPPER ? 0.85 : 1;
    return pattern * MIN(simple * shares[protocol],
                         tuner_kernel_GBps(job, (Method){ALGORITHM_TREE, protocol}));
}

static double nvls_GBps(const Predictor *job, Algorithm algorithm)
{
    const Caps *caps = &CAPS[job->platform->generation];
    double heads = search_channels(job, algorithm);
    double head = MIN(caps->nvls_head, search_rate(weakest_nvlink_GBps(job) / (heads + 1))) *
                  caps->nvls_efficiency * (heads - 1) / heads *
                  (job->collective == ALL_REDUCE ? 2 : 1 - 1.0 / job->domain_gpus);
    if (job->domains == 1)
        return heads * head;
    double network = channel_GBps(job, algorithm);
    if (algorithm == ALGORITHM_NVLS_TREE)
        network = MIN(network * (job->domains == 2 ? 2 : 1), caps->nvls_tree[scale_of(job)]);
    return heads * MIN(head, network);
}

static double algorithm_GBps(const Predictor *job, Method method)
{
    double channels = search_channels(job, method.algorithm);
    double links = planned_GBps(job, channels, channel_GBps(job, method.algorithm));
    double factor = bus_factor(job->collective, predictor_ranks(job));
    const double ring_shares[] = {0.5, 0.92, 1};
    switch (method.algorithm) {
    case ALGORITHM_RING:
        return MIN(links * ring_shares[method.protocol], tuner_kernel_GBps(job, method)) / factor;
    case ALGORITHM_TREE:
        return tree_GBps(job, method.protocol, links) / 2;
    case ALGORITHM_SHARP:
        if (job->collective != ALL_REDUCE)
            return links;
        return links / (1 + job->domain_gpus / channels) *
               (job->platform->generation >= GPU_HOPPER ? 0.85 : 1);
    default:
        return nvls_GBps(job, method.algorithm) / (job->collective == ALL_REDUCE ? factor : 1);
    }
}

static double ring_steps_us(const Predictor *job, Protocol protocol)
{
    double passes = job->collective == ALL_REDUCE ? 2 : 1;
    Algorithm like = job->domain_gpus == 1 ? ALGORITHM_TREE : ALGORITHM_RING;
    double posting_us = job->domains == 1 ? 0 : protocol == PROTOCOL_SIMPLE ? 3 : 1;
    return passes * ((predictor_ranks(job) - job->domains) *
                         MAX(LATENCIES[ALGORITHM_RING].nvlink[protocol], posting_us) +
                     (job->domains - 1) * LATENCIES[like].network[protocol]);
}

double tuner_latency_us(const Predictor *predictor, Method method)
{
    double base = LATENCIES[method.algorithm].base[method.protocol];
    double nvlink = LATENCIES[method.algorithm].nvlink[method.protocol];
    double network = LATENCIES[method.algorithm].network[method.protocol];
    double peers = predictor->domain_gpus - 1;
    double levels = floor(log2(predictor->domains));
    switch (method.algorithm) {
    case ALGORITHM_RING:
        return base + ring_steps_us(predictor, method.protocol);
    case ALGORITHM_TREE:
        return base + 2 * (peers * nvlink + levels * network);
    case ALGORITHM_NVLS:
        return nvlink + (predictor->domains > 1 ? network : 0);
    case ALGORITHM_NVLS_TREE:
        return nvlink + 2 * levels * network;
    default:
        return 2 * (MIN(1, peers) * nvlink + 0.4 * peers) + network;
    }
}

static double tree_correction(const Predictor *job, Method method, double bytes)
{
    unsigned doublings = (unsigned)log2(MAX(bytes / 64, 1));
    bool applies = method.algorithm == ALGORITHM_TREE
                       ? doublings < 23
                       : method.algorithm == ALGORITHM_NVLS_TREE &&
                             job->platform->generation == GPU_BLACKWELL && doublings < 24;
    return applies ? TREE_TENTHS[method.protocol][doublings] / 10.0 : 1;
}

static double ring_plateau(const Predictor *job, Method method, double bytes)
{
    if (method.algorithm != ALGORITHM_RING || method.protocol != PROTOCOL_SIMPLE ||
        job->collective != ALL_REDUCE || job->domains == 1 ||
        bytes < 64 * 2 * search_channels(job, ALGORITHM_RING) * predictor_ranks(job))
        return 1;
    return job->platform->generation == GPU_VOLTA ? 1.9 : 1.4;
}

double tuner_time_us(const Predictor *predictor, Method method, double bytes)
{
    double GBps = algorithm_GBps(predictor, method) * tree_correction(predictor, method, bytes);
    return tuner_latency_us(predictor, method) * ring_plateau(predictor, method, bytes) +
           bytes / (1e3 * GBps);
}

static bool may_run(const Predictor *job, Method method)
{
    const Supply *supply = &job->supplies[method.algorithm];
    bool nvls = method.algorithm == ALGORITHM_NVLS || method.algorithm == ALGORITHM_NVLS_TREE;
    bool simple_only = nvls || method.algorithm == ALGORITHM_SHARP;
    return predictor_allows(job, method.algorithm) && supply->usable &&
           (job->domains == 1 || supply->adapters >= (nvls ? 2U : 1U)) &&
           (!simple_only || method.protocol == PROTOCOL_SIMPLE) &&
           (job->settings.protocol == PROTOCOL_ANY || job->settings.protocol == method.protocol);
}

Method tuner_choose(const Predictor *predictor, double bytes)
{
    Method best = {ALGORITHM_ANY, PROTOCOL_ANY};
    if (predictor->collective == ALLTOALL)
        return predictor->supplies[ALGORITHM_SEND].usable
                   ? (Method){ALGORITHM_SEND, PROTOCOL_SIMPLE}
                   : best;
    double best_us = INFINITY;
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_SEND; algorithm++)
        for (Protocol protocol = 0; protocol < PROTOCOL_COUNT; protocol++) {
            Method method = {algorithm, protocol};
            double us =
                may_run(predictor, method) ? tuner_time_us(predictor, method, bytes) : INFINITY;
            if (us < best_us) {
                best = method;
                best_us = us;
            }
        }
    return best;
}

double tuner_nvls_share(const Predictor *predictor)
{
    if (predictor->nvlink_share >= 17.0 / 18 - 1e-6)
        return 1;
    double heads = domain_channels(ALGORITHM_NVLS, predictor->domain_gpus) + 1;
    return MAX(predictor->nvlink_share, search_rate(weakest_nvlink_GBps(predictor) / heads) /
                                            search_rate(predictor->platform->nvlink_GBps / heads));
}

double tuner_nvls_efficiency(Generation generation)
{
    return CAPS[generation].nvls_efficiency;
}

static bool has_nvls(const Predictor *job)
{
    return tuner_nvls_efficiency(job->platform->generation) > 0 && job->domain_gpus > 1;
}

static bool can_run(const Predictor *job, Algorithm algorithm)
{
    bool reduces = job->collective == ALL_REDUCE;
    bool nvls = has_nvls(job);
    bool sharp = job->settings.sharp && !job->platform->ethernet;
    switch (algorithm) {
    case ALGORITHM_RING:
        return true;
    case ALGORITHM_TREE:
        return reduces;
    case ALGORITHM_NVLS:
        return nvls && (job->domains == 1 || sharp);
    case ALGORITHM_NVLS_TREE:
        return nvls && reduces && job->domains > 1;
    case ALGORITHM_SHARP:
        return sharp && job->domains > 1 && job->domain_gpus <= MOST_COLLNET_GPUS;
    default:
        return false;
    }
}

bool predictor_allows(const Predictor *predictor, Algorithm algorithm)
{
    if (predictor->collective == ALLTOALL)
        return algorithm == ALGORITHM_SEND;
    const Settings *settings = &predictor->settings;
    bool any_protocol = algorithm == ALGORITHM_RING || algorithm == ALGORITHM_TREE;
    return can_run(predictor, algorithm) &&
           (settings->algorithm == ALGORITHM_ANY || settings->algorithm == algorithm) &&
           (any_protocol || settings->protocol == PROTOCOL_ANY ||
            settings->protocol == PROTOCOL_SIMPLE);
}

const char *predictor_refusal(const Predictor *predictor)
{
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        if (predictor_allows(predictor, algorithm))
            return NULL;
    Algorithm forced = predictor->settings.algorithm;
    if (predictor->collective != ALL_REDUCE &&
        (forced == ALGORITHM_TREE || forced == ALGORITHM_NVLS_TREE))
        return "trees serve only all_reduce";
    if (can_run(predictor, forced))
        return "only Ring and Tree have LL and LL128";
    if (predictor->platform->ethernet && predictor->domains > 1 &&
        (forced == ALGORITHM_SHARP || forced == ALGORITHM_NVLS))
        return "it needs SHARP, which Ethernet does not have";
    if (forced != ALGORITHM_SHARP && !has_nvls(predictor))
        return "NVLS needs two or more GPUs a node, of Hopper or later";
    return forced == ALGORITHM_NVLS ? "between nodes NVLS needs SHARP"
           : predictor->domains > 1 ? "SHARP without NVLS serves at most 8 GPUs in an NVLink domain"
                                    : "that algorithm needs two or more nodes";
}
