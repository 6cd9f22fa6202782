#include "models/nccl/predict.h"

#include <glib.h>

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
    return predictor_with_adapters(job, gpus_per_node, platform->speed, platform->lanes);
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
