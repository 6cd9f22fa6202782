#include "inspector/bandwidth/all_reduce.h"

#include "models/nccl/supply.h"

AllReduce all_reduce_of(const Predictor *predictor)
{
    Prediction prediction = predictor_at(predictor, BENCHMARK_BYTES);
    bool runs = isfinite(prediction.time_s);
    return (AllReduce){supply_busbw_GBps(predictor, BENCHMARK_BYTES, prediction.time_s),
                       runs ? ALGORITHM_NAMES[prediction.algorithm] : "none",
                       runs ? predictor->supplies[prediction.algorithm].adapters : 0,
                       supply_limit(predictor, &prediction)};
}

AllReduce all_reduce_predict(const Platform *platform, const Job *job, Network *network)
{
    Predictor predictor = supply_predictor(platform, USUAL_SETTINGS, ALL_REDUCE, job, network);
    return all_reduce_of(&predictor);
}
