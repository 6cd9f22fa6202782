/* Every inspection that a scenario's expectations call for: at its end, at given times, and after
 * given repairs. */
#pragma once

#include "inspector/plan/prospects.h"
#include "scenarios/source.h"

/* One of them. What it points to is borrowed. */
typedef struct {
    const Checkpoint *checkpoint; /* NULL for the scenario's end */
    const Expectations *expectations;
    const Source *source;
    Inspection *inspection; /* before any repair */
    Prospects *prospects;   /* of that inspection, for a checkpoint after repairs */
} Sitting;

typedef void (*SittingVisit)(const Sitting *sitting, void *context);

/* An array of Outcome, or NULL. `source` was opened by `request`, and `inspection` is of it,
 * like `prospects`. `visit` may be NULL. */
GArray *exam_take(const SourceRequest *request, const Source *source, Inspection *inspection,
                  Prospects *prospects, SittingVisit visit, void *context, GError **error);

/* An array of Outcome, or NULL. */
GArray *sitting_check(const Sitting *sitting, GError **error);
