/* Rewriting a scenario's expectations to what came out. */
#pragma once

#include "scenarios/scenario/scenario.h"

/* Changes only the values that were not met, or gives a scenario that expects nothing its score and
 * findings. Sets `*changed`. On failure returns false, sets `error` and leaves the file as it was.
 */
bool update_expectations(const Scenario *scenario, const Inspection *inspection,
                         const GArray *outcomes, bool *changed, GError **error);
