/* A modelled benchmark's traffic, shown in the twin's counters as a real one's would be. */
#pragma once

#include "models/fabric/match.h"
#include "models/nccl/timed_run.h"
#include "twin/twin.h"

/* Moves the twin on by the run's duration, with no other traffic, and adds what the collector then
 * reads to `evidence`. The run must have been on that evidence's latest snapshot. False, with
 * `error` set, on failure. */
bool traffic_counters_add(Twin *twin, const TimedRun *timed_run, Evidence *evidence,
                          GError **error);

/* Only adds the traffic to the counters. `match` leads from the run's topology to the twin's. */
void traffic_counters_count(TwinState *state, const Match *match, const TimedRun *timed_run);
