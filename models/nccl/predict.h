/* How long a collective takes, given what the fabric offers each of its algorithms. */
#pragma once

#include "models/nccl/platform.h"
#include "models/nccl/terms.h"

/* What one algorithm gets of the fabric. All of it is 0 on one node, but for `usable`. */
typedef struct {
    bool usable;       /* false if two nodes that must talk cannot */
    unsigned adapters; /* that each node uses: NCCL's search channels */
    double seen_gbps;  /* the slowest rate that those adapters reported at the start */
    /* The busiest link's time for each byte of the message, at full goodput and with no protocol
     * overhead. NCCL's tuner knows nothing of it. */
    double wire_s_per_byte;
    const char *limit; /* that link, in words; or the node that has fewer adapters than the rest */
    bool short_of_adapters;
} Supply;

typedef struct {
    const Platform *platform;
    Settings settings;
    Collective collective;
    unsigned nodes;
    unsigned gpus_per_node;
    double nvlink_share; /* what the weakest GPU has of its NVLink bandwidth: 1 if healthy */
    double straggle_s;   /* how late the slowest host comes to each operation */
    const char *weak_host, *late_host; /* whose those two are, or NULL */
    Supply supplies[ALGORITHM_COUNT];
} Predictor;

typedef struct {
    double time_s; /* INFINITY if nothing can run */
    Algorithm algorithm;
    Protocol protocol;
    enum { BOUND_LATENCY, BOUND_GPUS, BOUND_FABRIC } bound;
} Prediction;

static inline unsigned predictor_ranks(const Predictor *predictor)
{
    return predictor->nodes * predictor->gpus_per_node;
}

/* Whether the platform and the settings let this algorithm run the job at all. */
bool predictor_allows(const Predictor *predictor, Algorithm algorithm);

/* Why the platform and the settings leave no algorithm, or NULL if they leave one. */
const char *predictor_refusal(const Predictor *predictor);

/* A healthy job on a fabric that never blocks, with one adapter for each GPU, or for each two
 * channels if the settings leave fewer. With C adapters of goodput G (link_goodput_bytes_per_s),
 * n ranks, N nodes and g GPUs a node, wire_s_per_byte is:
 *
 *   Ring            bus_factor / (C G)
 *   Tree, NVLSTree  E / (2 C G), where the busiest node has E edges in the two trees together:
 *                   E is 2 at N = 2, 3 at N = 3, and 4 above
 *   SHARP, NVLS     1 / (C G) for all_reduce, and (N - 1) / N / (C G) otherwise
 *   SendRecv        (n - g) / n / G, whatever the limit on channels */
Predictor predictor_ideal(const Platform *platform, Settings settings, Collective collective,
                          unsigned nodes, unsigned gpus_per_node);

/* The same job with at most so many adapters in a node, of this speed and width. */
Predictor predictor_with_adapters(Predictor ideal, unsigned adapters, Speed speed, unsigned width);

/* Chooses algorithm and protocol as NCCL would, blind to the fabric, and times that choice.
 * `bytes` is the size that nccl-tests prints. */
Prediction predictor_at(const Predictor *predictor, double bytes);
