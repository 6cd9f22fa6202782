/* What `run` and `inspect` share: `run` is `inspect` plus expectations. A function that takes
 * `error` sets it when it returns false or NULL. */
#pragma once

#include "cli/common/command.h"
#include "inspector/repair/projector.h"

/* Inspects the source and models its benchmarks. Free the result with inspection_free. */
Inspection *reporting_inspect(const Source *source, const Rules *rules,
                              const InspectionScope *scope, GError **error);

/* Delivers the report as the options ask, with `outcomes` (of Outcome) unless that is NULL. */
bool reporting_deliver(const Options *options, const Source *source, Projector *projector,
                       const GArray *outcomes, Output *output, GError **error);
