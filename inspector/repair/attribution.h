/* How much of the lost bandwidth each finding explains. The worst fault hides the others, so each
 * gets what repairing it adds, averaged over every order of repairing: its Shapley value. */
#pragma once

#include "inspector/repair/planner.h"

typedef struct {
    const Finding *finding;
    double lost_GBps; /* NaN if no step can close it, and so nothing is known */
} Blame;

typedef struct {
    double now_GBps, repaired_GBps; /* the blames add up to the difference */
    GArray *blames;                 /* of Blame, one for each finding, by number */
    bool sampled;                   /* there were too many orders to try them all */
} Attribution;

/* The caller frees `blames` with g_array_unref. */
Attribution attribution_make(const Planner *planner);
