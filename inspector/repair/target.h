/* The cheapest steps that reach a bandwidth, and the hosts to drain in their place. */
#pragma once

#include "inspector/repair/cheapest.h"
#include "inspector/repair/planner.h"

typedef struct {
    double share;        /* of design; NaN for as much as can be had */
    double budget_hours; /* NaN for no limit */
    double hourly_rate;
} Goal;

typedef struct {
    Optimality optimality; /* of the steps, among the sets that get as far */
    double reachable_GBps; /* with every step taken */
} TargetResult;

/* Appends to `steps`, which are taken anyway, the cheapest that reach the goal or come nearest to
 * it, with those that give the first gain first. Under a budget, cheapest means fewest hours. */
TargetResult target_pursue(const Planner *planner, Goal goal, GPtrArray *steps);

typedef struct {
    const char *hosts; /* a Slurm host list; interned. NULL if draining gains nothing */
    unsigned host_count;
    GArray *rest; /* the hosts that are left, for g_array_unref */
    double busbw_GBps, design_GBps;
    const char *racks; /* "rack A" or "racks A and B", where NVLink joins them; or NULL */
} Drain;

/* With no repair: the fewest hosts to leave out, so that a job on all others gets `share`. */
Drain target_drain(const RepairedFabric *as_it_is, double share);
