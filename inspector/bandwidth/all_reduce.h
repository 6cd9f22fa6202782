/* The one large all-reduce by which fabrics are compared. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/platform.h"
#include "models/nccl/predictor.h"
#include "models/routing/network.h"

#define BENCHMARK_BYTES (UINT64_C(8) << 30)

typedef struct {
    double busbw_GBps; /* 0 if the job cannot run */
    const char *algorithm;
    unsigned channels; /* one for each adapter in use */
    const char *limit; /* what holds it back, in words; interned */
} AllReduce;

/* A large all-reduce with NCCL's usual settings, in closed form. */
AllReduce all_reduce_predict(const Platform *platform, const Job *job, Network *network);

AllReduce all_reduce_of(const Predictor *predictor);
