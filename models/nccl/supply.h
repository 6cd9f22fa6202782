/* What a real fabric, faults and all, offers a job's algorithms. */
#pragma once

#include "models/nccl/channels.h"
#include "models/nccl/predict.h"

/* Like predictor_ideal, with the job's own domains. */
Predictor supply_unblocked(const Platform *platform, Settings settings, Collective collective,
                           const Job *job);

/* The same, with the supplies worked out from the job's flows in closed form. */
Predictor supply_predictor(const Platform *platform, Settings settings, Collective collective,
                           const Job *job, Network *network);

/* Starts to solve one algorithm's flows again, on SimGrid. Past a few thousand flows that takes
 * seconds and gives the same time, so it is left out. Pass the result to supply_await either
 * way. */
Child supply_simulate(const Predictor *predictor, Algorithm algorithm, const Job *job,
                      Network *network);

/* Waits for that, and puts its time into the algorithm's supply. False, with `error` set, if the
 * simulation failed. */
bool supply_await(Supply *supply, Child simulation, GError **error);

/* A new array, by PortId, in proportion to what each port sends when the job runs at this size.
 * NULL if it cannot run. The job has two or more nodes. */
double *supply_sent(const Predictor *predictor, double bytes, const Job *job, Network *network);

/* What holds a prediction back, in words. Interned. */
const char *supply_limit(const Predictor *predictor, const Prediction *prediction);

/* Why a fault makes this size faster, or NULL if it does not. Interned. */
const char *supply_surprise(const Predictor *predictor, const Prediction *prediction, double bytes);

static inline double supply_busbw_GBps(const Predictor *predictor, double bytes, double time_s)
{
    return bytes * bus_factor(predictor->collective, predictor_ranks(predictor)) / time_s / 1e9;
}
