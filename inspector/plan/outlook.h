/* The fabric's standing after some steps, in brief. */
#pragma once

#include "inspector/plan/prospects.h"

typedef struct {
    const char *package; /* "high" or "closing" */
    GPtrArray *findings; /* the labels of those that it mends */
    unsigned step_count;
    double hours;
    Score score;
    unsigned gpus; /* of the largest benchmark; 0, like the rest, if bandwidth is not modelled */
    double busbw_GBps, design_GBps;
    bool has_design; /* see planner_has_design */
    unsigned largest_job_gpus;
} Outlook;

/* Of Outlook: after the high findings, and after the closing package, if they have steps. */
GArray *outlooks_for(Prospects *prospects, GError **error);
