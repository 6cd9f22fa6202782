/* The fabric's standing after some steps, in brief. */
#pragma once

#include "inspector/plan/planner.h"

/* The evidence as it would be, inspected. It has no logs, since those were made before. */
typedef struct {
    Evidence *evidence;
    Inspection *inspection;
} Sequel;

Sequel sequel_open(const Planner *planner, const GPtrArray *steps);
void sequel_clear(Sequel *sequel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequel, sequel_clear)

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

/* An array of Outlook: after the high findings, and after the closing package, if they have steps.
 */
GArray *outlooks_for(const Inspection *inspection, GError **error);
