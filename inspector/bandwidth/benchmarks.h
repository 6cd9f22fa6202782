/* What the fabric as inspected would deliver to jobs of a few sizes. Modelled, and worth no points:
 * it is the consequence of the findings. */
#pragma once

#include "inspector/bandwidth/all_reduce.h"
#include "inspector/bandwidth/design_model.h"

typedef struct {
    unsigned gpus;
    AllReduce model;
    Availability availability;
    double design_GBps;
    bool design_is_claim;
    /* If benchmarks_have_alltoall. Otherwise its design is 0. */
    AllReduce alltoall;
    double alltoall_design_GBps;
} Benchmark;

/* Strings are interned. */
typedef struct {
    GArray *runs;        /* of Benchmark */
    const char *premise; /* what the figures assume, or why there are none */
    /* The rest is set only if there are runs. */
    const char *design_words;
    GPtrArray *left_out; /* the names of the hosts that a job must leave out */
    GPtrArray *assumed;  /* of "platform", "gpus_per_host" and "routing" */
    unsigned available_hosts, gpus_per_host;
    bool gpus_declared;
} Benchmarks;

/* Solved on SimGrid if `simulates`, and otherwise in closed form. False, with an error, if SimGrid
 * fails. Either way, release them with benchmarks_clear. */
bool benchmarks_model(const Survey *survey, bool simulates, Benchmarks *benchmarks, GError **error);
void benchmarks_clear(Benchmarks *benchmarks);

/* A new array of the sizes of the jobs, in nodes and ascending, as unsigned: those claimed, or else
 * a few. The last is the whole cluster, or nearly. */
GArray *benchmarks_sizes(const JobModel *job_model);

/* Whether an all-reduce would hide faults: across racks it leaves most adapters idle, and under
 * ECMP it sends too few flows over the spines to show a bad hash. */
bool benchmarks_have_alltoall(const JobModel *job_model);

/* One of them in closed form, which is quicker than SimGrid and within 1% of it. */
Benchmark benchmarks_estimate(const DesignModel *design, unsigned nodes);

/* While no link of the job is down, times the share of the time that none is. */
static inline double benchmark_sustained_GBps(const Benchmark *run)
{
    return availability_apply(run->availability, run->model.busbw_GBps);
}
