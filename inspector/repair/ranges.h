/* How far an estimate may be off, given what the evidence does not say: the order of ranks, the
 * routes, and the model's own error. A repair counts once it is verified, however many tries that
 * takes: effort.h has what those cost. */
#pragma once

#include "inspector/repair/planner.h"

/* The 90th percentile of the model's error on public logs: docs/nccl-model.md. */
#define MODEL_ERROR 0.146

typedef struct {
    double GBps;      /* in topology order, with the routing as found, and every repair verified */
    double low, high; /* the 10th and 90th percentiles, or the figure if it lies beyond */
} Estimate;

typedef struct {
    unsigned nodes;
    double design_GBps;
    Estimate before, after, gain;
} Recovery;

/* A new array, with one Recovery for each benchmark's size, and for the planner's job. */
GArray *ranges_recoveries(const Planner *planner, const GPtrArray *steps);

/* A job on these hosts of the fabric as it is. */
Estimate ranges_on_hosts(const Planner *planner, const GArray *hosts);
