/* What a measured run fell short by, how much of that the findings explain, and what repairs can
 * therefore be expected to give back. */
#pragma once

#include "inspector/bandwidth/measured.h"
#include "inspector/repair/planner.h"

typedef struct {
    const MeasuredRun *run; /* the inspection's; its model has the known faults */
    double healthy_GBps;    /* NaN, like the rest, if the run cannot be modelled */
    double explained_GBps, unexplained_GBps;
    double promised_GBps; /* the most that the steps add to the measured figure */
    GPtrArray *cautions;  /* interned sentences */
} Shortfall;

/* A new array of Shortfall, one for each log. `after` is the fabric once the steps are taken. */
GArray *shortfalls_split(const Inspection *before, const Survey *after);
