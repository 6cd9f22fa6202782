#include "models/nccl/predict.h"

#include "models/nccl/timing.h"

#include <glib.h>

static bool has_nvls(const Predictor *job)
{
    return tuner_nvls_efficiency(job->platform->generation) > 0 && job->gpus_per_node > 1;
}

static bool can_run(const Predictor *job, Algorithm algorithm)
{
    bool reduces = job->collective == ALL_REDUCE;
    bool nvls = has_nvls(job);
    switch (algorithm) {
    case ALGORITHM_RING:
        return true;
    case ALGORITHM_TREE:
        return reduces;
    case ALGORITHM_NVLS:
        return nvls && (job->nodes == 1 || job->settings.sharp);
    case ALGORITHM_NVLS_TREE:
        return nvls && reduces && job->nodes > 1;
    case ALGORITHM_SHARP:
        return job->settings.sharp && job->nodes > 1;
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
    if (forced != ALGORITHM_SHARP && !has_nvls(predictor))
        return "NVLS needs two or more GPUs a node, of Hopper or later";
    return forced == ALGORITHM_NVLS ? "between nodes NVLS needs SHARP"
                                    : "that algorithm needs two or more nodes";
}

/* The bytes that the busiest node sends for each byte of the message. */
static double node_load(const Predictor *job, Algorithm algorithm)
{
    double elsewhere = 1 - 1.0 / job->nodes;
    switch (algorithm) {
    case ALGORITHM_RING:
        return bus_factor(job->collective, predictor_ranks(job));
    case ALGORITHM_TREE:
    case ALGORITHM_NVLS_TREE:
        return MIN(job->nodes, 4) / 2.0;
    case ALGORITHM_SEND:
        return job->gpus_per_node * elsewhere;
    default:
        return job->collective == ALL_REDUCE ? 1 : elsewhere;
    }
}

static Supply ideal_supply(const Predictor *job, Algorithm algorithm, unsigned adapters,
                           Speed speed, unsigned width)
{
    if (job->nodes == 1)
        return (Supply){.usable = true};
    adapters = MIN(adapters, job->gpus_per_node);
    if (job->settings.channels > 0 && algorithm != ALGORITHM_SEND)
        adapters = MIN(adapters, (job->settings.channels - 1) / 2 + 1);
    return (Supply){.usable = true,
                    .adapters = adapters,
                    .seen_gbps = width * speed_lane_gbps(speed),
                    .wire_s_per_byte = node_load(job, algorithm) /
                                       (adapters * link_goodput_bytes_per_s(speed, width)),
                    .limit = "the adapters' links"};
}

Predictor predictor_ideal(const Platform *platform, Settings settings, Collective collective,
                          unsigned nodes, unsigned gpus_per_node)
{
    Predictor job = {platform, settings, collective, nodes, gpus_per_node, .nvlink_share = 1};
    return predictor_with_adapters(job, gpus_per_node, platform->speed, LANES);
}

Predictor predictor_with_adapters(Predictor ideal, unsigned adapters, Speed speed, unsigned width)
{
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        ideal.supplies[algorithm] = ideal_supply(&ideal, algorithm, adapters, speed, width);
    return ideal;
}

Prediction predictor_at(const Predictor *predictor, double bytes)
{
    Constants constants = constants_shipped();
    return timing_of(&constants, predictor, tuner_choose(predictor, bytes), bytes);
}
