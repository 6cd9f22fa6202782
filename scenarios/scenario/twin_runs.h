/* A scenario's `benchmarks`: days on which the twin runs an all-reduce on all its hosts. The result
 * is what the NCCL model makes of the twin then, and exists only in evidence marked as simulated.
 */
#pragma once

#include "scenarios/scenario/scenario.h"

/* An array of int64_t: days from the start, ascending and each once. The caller unrefs it. */
GArray *twin_runs_read(Yaml list, const TwinSpan *span);

/* Runs the twin to the scenario's end. Adds its benchmarks, and with `daily` its telemetry. False,
 * with `error` set, on failure. */
bool twin_runs_advance(const Scenario *scenario, Twin *twin, bool daily, Evidence *evidence,
                       GError **error);
