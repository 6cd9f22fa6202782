#include "models/nccl/predict.h"

#include <glib.h>

/* The bytes that the busiest domain sends for each byte of the message. */
static double node_load(const Predictor *job, Algorithm algorithm)
{
    double elsewhere = 1 - 1.0 / job->domains;
    switch (algorithm) {
    case ALGORITHM_RING:
        return bus_factor(job->collective, predictor_ranks(job));
    case ALGORITHM_TREE:
    case ALGORITHM_NVLS_TREE:
        return MIN(job->domains, 4) / 2.0;
    case ALGORITHM_SEND:
        return job->least_domain_gpus * (1 - (double)job->least_domain_gpus / predictor_ranks(job));
    default:
        return job->collective == ALL_REDUCE ? 1 : elsewhere;
    }
}

static Supply ideal_supply(const Predictor *job, Algorithm algorithm, unsigned host_adapters,
                           Speed speed, unsigned width)
{
    if (job->domains == 1)
        return (Supply){.usable = true};
    unsigned adapters = domain_channels(algorithm, MIN(host_adapters, job->gpus_per_node) *
                                                       job->least_domain_gpus / job->gpus_per_node);
    if (job->settings.channels > 0 && algorithm != ALGORITHM_SEND)
        adapters = MIN(adapters, (job->settings.channels - 1) / 2 + 1);
    return (Supply){.usable = true,
                    .adapters = adapters,
                    .seen_gbps = width * speed_lane_gbps(speed),
                    .wire_s_per_byte = node_load(job, algorithm) /
                                       (adapters * link_goodput_bytes_per_s(speed, width)),
                    .limit = "the adapters' links"};
}

Predictor predictor_healthy(const Predictor *like)
{
    Predictor job = {like->platform,    like->settings,          like->collective,
                     like->nodes,       like->gpus_per_node,     like->domains,
                     like->domain_gpus, like->least_domain_gpus, .nvlink_share = 1};
    return predictor_with_adapters(job, job.gpus_per_node, job.platform->speed,
                                   platform_adapter_lanes(job.platform));
}

Predictor predictor_ideal(const Platform *platform, Settings settings, Collective collective,
                          unsigned nodes, unsigned gpus_per_node)
{
    unsigned domains = (nodes + platform->domain_hosts - 1) / platform->domain_hosts;
    unsigned fewest = nodes / MAX(domains, 1);
    return predictor_healthy(&(Predictor){platform, settings, collective, nodes, gpus_per_node,
                                          domains,
                                          (fewest + (fewest * domains < nodes)) * gpus_per_node,
                                          fewest * gpus_per_node, .nvlink_share = 1});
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
