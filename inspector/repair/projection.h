/* The fabric's standing after some steps, in brief. */
#pragma once

#include "inspector/repair/projector.h"

typedef struct {
    const char *package; /* "high" or "closing" */
    GPtrArray *findings; /* the labels of those that it repairs */
    unsigned step_count;
    double hours;
    Score score;
    unsigned gpus; /* of the largest benchmark; 0, like the rest, if bandwidth is not modelled */
    double busbw_GBps, design_GBps;
    bool has_design; /* see planner_has_design */
    unsigned largest_job_gpus;
} Projection;

/* A new array of Projection: after the high findings, and after the closing package, if they have
 * steps. NULL, with an error, as for projector_planner. */
GArray *projections_for(Projector *projector, GError **error);
