/* How long a collective takes, given what the fabric offers each of its algorithms. A Predictor
 * borrows its platform. */
#pragma once

#include "models/nccl/platform.h"
#include "models/nccl/predictor.h"
#include "models/nccl/terms.h"
#include "models/nccl/timing.h"

/* A healthy job on a fabric that never blocks, with one adapter for each GPU, or for each two
 * channels if the settings leave fewer. With C adapters of goodput G (link_goodput_bytes_per_s),
 * n ranks, N NVLink domains and g GPUs in each, wire_s_per_byte is:
 *
 *   Ring            bus_factor / (C G)
 *   Tree, NVLSTree  E / (2 C G), where the busiest node has E edges in the two trees together:
 *                   E is 2 at N = 2, 3 at N = 3, and 4 above
 *   SHARP, NVLS     1 / (C G) for all_reduce, and (N - 1) / N / (C G) otherwise
 *   SendRecv        (n - g) / n / G, whatever the limit on channels
 *
 * Trays are spread evenly over the fewest racks that hold them. */
Predictor predictor_ideal(const Platform *platform, Settings settings, Collective collective,
                          unsigned nodes, unsigned gpus_per_node);

/* The same for the hosts and domains of another job. */
Predictor predictor_healthy(const Predictor *like);

/* The same job with at most so many adapters in a host, of this speed and width. */
Predictor predictor_with_adapters(Predictor ideal, unsigned adapters, Speed speed, unsigned width);

/* Chooses algorithm and protocol as NCCL would, blind to the fabric, and times that choice.
 * `bytes` is the size that nccl-tests prints. */
Prediction predictor_at(const Predictor *predictor, double bytes);
