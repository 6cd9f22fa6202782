/* From a run that fails to the smallest scenario that fails in the same way. */
#pragma once

#include "scenarios/campaign/run.h"

/* How long one run may take before it counts as hung. */
enum { RUN_TIMEOUT_S = 900 };

/* Changes the draft until no single step makes it smaller. Returns an object with the `scenario`'s
 * text, which `ibtwin run` fails on; the failure's `detail` there; and its `faults` and `nodes`.
 * The caller frees it. NULL, with `error` set, if the draft does not fail like that. */
json_t *shrink(Draft *draft, const json_t *failure, const Rules *rules, GError **error);
