/* What some steps take, when each is tried again until it is verified. */
#pragma once

#include "inspector/repair/steps/steps.h"

typedef struct {
    double least; /* if every first try works */
    double mean;
    double p90;
} Outlay;

typedef struct {
    Outlay hours, parts;
    double one_visit; /* the chance that every first try works */
} Effort;

Effort effort_of(const GPtrArray *steps);
