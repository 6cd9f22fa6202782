/* A port's counters are what they were at its last change, and the rates since. So time passes at
 * no cost, and reading them, however often, changes no sum. */
#pragma once

#include "twin/hardware/state.h"

/* As of now. */
TwinCounters counters_read(const TwinState *state, const TwinPort *port);

/* Brings `counters` up to now, all but the traffic. Call it before changing the port's `growth`. */
void counters_settle(const TwinState *state, TwinPort *port);

/* The same for the traffic of every port. Call it before changing any flow. */
void counters_settle_traffic(TwinState *state);

/* Both, so that the port's `counters` may be set. */
TwinCounters *counters_to_set(TwinState *state, TwinPort *port);

/* Clears the counters at both ends, as whoever repairs a link does to see whether that helped. */
void counters_clear_link(TwinState *state, PortId port);

/* Clears those of every port of a device. */
void counters_clear_node(TwinState *state, NodeId node);

/* How long a job has been sending, in all. */
static inline double counters_job_ran_s(const TwinState *state, const TwinJobClock *job)
{
    double since_s = (double)state->now_s - job->runs_from_s;
    return since_s > 0 ? job->ran_s + since_s : job->ran_s;
}
