/* What slows a job and shows in no link's rate: faults inside hosts, and packets that are sent
 * again. The topology may be the twin's own or a reading of it, since devices are found by GUID. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/predict.h"
#include "models/routing/network.h"
#include "twin/hardware/state.h"

/* `warm` says that a job has run for long enough to heat its adapters. */
void impair_network(const TwinState *state, bool warm, Network *network);

/* Adds the weakest and the latest GPU of the job, which is on `topology`. */
void impair_predictor(const TwinState *state, const Topology *topology, const Job *job,
                      Predictor *predictor);

/* Whether any adapter would slow down once it is warm. */
bool impair_has_hot_adapters(const TwinState *state);
