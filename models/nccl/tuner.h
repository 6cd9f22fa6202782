/* NCCL's tuning model (2.30.7, src/graph/tuning.cc), by which it chooses algorithm and protocol.
 * Nothing here is fitted. */
#pragma once

#include "models/nccl/gpu.h"
#include "models/nccl/predictor.h"

typedef struct {
    Algorithm algorithm;
    Protocol protocol;
} Method;

/* The allowed method that NCCL expects to be quickest, or ALGORITHM_ANY if none is allowed. */
Method tuner_choose(const Predictor *predictor, double bytes);

/* What NCCL expects of any method but SendRecv. */
double tuner_time_us(const Predictor *predictor, Method method, double bytes);
double tuner_latency_us(const Predictor *predictor, Method method);

/* The bus bandwidth that NCCL grants the GPUs' kernels for a Ring or Tree, however fast the links
 * are; INFINITY for Ring/Simple. */
double tuner_kernel_GBps(const Predictor *predictor, Method method);

/* Whether the platform and the settings let this algorithm run the job at all. */
bool predictor_allows(const Predictor *predictor, Algorithm algorithm);

/* Why the platform and the settings leave no algorithm, or NULL if they leave one. Static. */
const char *predictor_refusal(const Predictor *predictor);

/* The share of NVLink that NCCL expects of a reduction in the NVSwitch; 0 if there is none. */
double tuner_nvls_efficiency(Generation generation);

/* What the weakest GPU leaves of the rate that is planned for NVLS. The plan has one link of 18 to
 * spare. */
double tuner_nvls_share(const Predictor *predictor);
