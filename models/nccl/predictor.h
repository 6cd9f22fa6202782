/* A job, and what the fabric offers each of its algorithms. */
#pragma once

#include "models/nccl/platform.h"
#include "models/nccl/terms.h"

/* What ECMP makes of an algorithm's flows between switches. All 0 under other routing. */
typedef struct {
    double s_per_byte;       /* the busiest trunk's time, like wire_s_per_byte */
    double busiest_share;    /* of the message: the most that one trunk carries */
    double queue_pair_share; /* of the message, that one queue pair carries */
    double leaf_queue_pairs; /* the most that leave or enter one leaf */
} Collisions;

/* What one algorithm gets of the fabric. All of it is 0 in one domain, but for `usable`. */
typedef struct {
    bool usable;       /* false if two nodes that must talk cannot */
    unsigned adapters; /* that each node uses: NCCL's search channels */
    double seen_gbps;  /* the slowest rate that those adapters reported at the start */
    /* The busiest link's time for each byte of the message, at full goodput and with no protocol
     * overhead. NCCL's tuner knows nothing of it. */
    double wire_s_per_byte;
    const char *limit; /* that link, in words; or the node that has fewer adapters than the rest */
    bool short_of_adapters;
    unsigned far_hops; /* switches on an operation's longest chain, beyond one for each step */
    Collisions collisions;
} Supply;

enum { LEAST_THROTTLED_BITS = 16, THROTTLED_SIZES = 13 };

/* How many times longer congestion control makes an alltoall's transfers, for messages of 64 KiB,
 * 128 KiB and so on. Smaller and larger ones fare like the nearest. */
typedef struct {
    double slowdowns[THROTTLED_SIZES];
} Throttling;

typedef struct {
    const Platform *platform;
    Settings settings;
    Collective collective;
    unsigned nodes; /* hosts */
    unsigned gpus_per_node;
    /* NCCL plans an NVLink domain as one node. Most platforms have one in each host. */
    unsigned domains;
    unsigned domain_gpus, least_domain_gpus; /* the job's, in its largest and its smallest */
    double nvlink_share; /* what the weakest GPU has of its NVLink bandwidth: 1 if healthy */
    double straggle_s;   /* how late the slowest host comes to each operation */
    const char *weak_host, *late_host; /* whose those two are, or NULL */
    const Throttling *throttling;      /* borrowed; NULL for none */
    Supply supplies[ALGORITHM_COUNT];
} Predictor;

static inline unsigned predictor_ranks(const Predictor *predictor)
{
    return predictor->nodes * predictor->gpus_per_node;
}

/* The channels that an algorithm's search finds in a domain of so many GPUs, if each has an
 * adapter: at most 32 heads for NVLS, and 16 rings or trees. */
static inline unsigned domain_channels(Algorithm algorithm, unsigned gpus)
{
    unsigned most = algorithm == ALGORITHM_SEND                                  ? gpus
                    : algorithm == ALGORITHM_RING || algorithm == ALGORITHM_TREE ? MOST_CHANNELS / 2
                                                                                 : MOST_CHANNELS;
    return gpus < most ? gpus : most;
}
