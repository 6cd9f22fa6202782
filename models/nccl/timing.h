/* How long a chosen method really takes. docs/nccl-model.md explains the model. */
#pragma once

#include "models/nccl/constants.h"
#include "models/nccl/tuner.h"

typedef struct {
    double time_s; /* INFINITY if nothing can run */
    Algorithm algorithm;
    Protocol protocol;
    enum { BOUND_LATENCY, BOUND_GPUS, BOUND_FABRIC } bound;
} Prediction;

Prediction timing_of(const Constants *constants, const Predictor *job, Method method, double bytes);
