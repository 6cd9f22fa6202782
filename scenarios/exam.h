/* Every inspection that a scenario's expectations call for: at its end, at given times, and after
 * given repairs. */
#pragma once

#include "inspector/plan/outlook.h"
#include "scenarios/source.h"

/* The steps that an inspection calls for, worked out when a sitting first needs them. */
typedef struct {
    Costs *costs;
    Planner planner;
} Repairs;

/* One of them. What it points to is borrowed. */
typedef struct {
    const Checkpoint *checkpoint; /* NULL for the scenario's end */
    const Expectations *expectations;
    const Source *source;
    Inspection *inspection; /* before any repair */
    Repairs *repairs;       /* of that inspection, to share between sittings; may be NULL */
} Sitting;

typedef void (*SittingVisit)(const Sitting *sitting, void *context);

/* An array of Outcome, or NULL. `source` was opened by `request`, and `inspection` is of it.
 * `visit` may be NULL. */
GArray *exam_take(const SourceRequest *request, const Source *source, Inspection *inspection,
                  SittingVisit visit, void *context, GError **error);

/* An array of Outcome, or NULL. */
GArray *sitting_check(const Sitting *sitting, GError **error);
