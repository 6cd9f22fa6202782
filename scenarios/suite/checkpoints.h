/* Every inspection that a scenario's expectations call for: at its end, at given times, and after
 * given repairs. The caller unrefs the arrays. NULL means failure, and `error` is set. */
#pragma once

#include "inspector/repair/projector.h"
#include "scenarios/source/source.h"

/* One of them. What it points to is borrowed. */
typedef struct {
    const Checkpoint *checkpoint; /* NULL for the scenario's end */
    const Expectations *expectations;
    const Source *source;
    Inspection *inspection; /* before any repair */
    Projector *projector;   /* of that inspection, for a checkpoint after repairs */
} CheckpointInspection;

/* A scenario after the commissioning tests. What it points to is borrowed. */
typedef struct {
    const SourceRequest *request;
    const Rules *rules;
    const Source *source;
    const GPtrArray *logbook;
} Commissioned;

/* Each is called once the expectations on that evidence have been checked. */
typedef struct {
    void (*inspection)(const CheckpointInspection *inspected, void *context);
    void (*gates)(const Commissioned *commissioned, void *context);
    void (*covenants)(const SourceRequest *request, const Source *source, void *context);
} CheckpointVisitor;

/* An array of Outcome, or NULL. `source` was opened by `request`, and `inspection` is of it,
 * like `projector`. `visit` may be NULL. */
GArray *checkpoints_inspect(const SourceRequest *request, const Source *source,
                            Inspection *inspection, Projector *projector,
                            const CheckpointVisitor *visit, void *context, GError **error);

/* An array of Outcome, or NULL. */
GArray *checkpoint_check(const CheckpointInspection *inspected, GError **error);

/* Adds an Outcome for each gate that the scenario names, as judged by `commissioned->rules`. */
void checkpoint_check_gates(const Commissioned *commissioned, GArray *outcomes);
