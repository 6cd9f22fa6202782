/* What repairs would make of an inspected fabric. Each part is worked out when it is first asked
 * for, and kept, since a report and a scenario's expectations ask for the same. */
#pragma once

#include "inspector/repair/planner.h"

/* The evidence as it would be, inspected. It has no logs, since those were made before. */
typedef struct {
    Evidence *evidence;
    Inspection *inspection;
} ProjectedInspection;

/* After these steps of the planner. Release the result with projected_inspection_clear. */
ProjectedInspection projected_inspection_open(const Planner *planner, const GPtrArray *steps);
void projected_inspection_clear(ProjectedInspection *projected);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProjectedInspection, projected_inspection_clear)

/* Starts with only `inspection`, which it borrows. */
typedef struct {
    const Inspection *inspection;
    Costs *costs;
    Planner planner;
    GPtrArray *kept;
} Projector;

void projector_clear(Projector *projector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Projector, projector_clear)

/* With the shipped costs; the projector owns it. NULL, with an error, if they cannot be read. */
const Planner *projector_planner(Projector *projector, GError **error);

/* The inspection after some of that planner's steps. Borrowed, until the next call. */
Inspection *projector_after(Projector *projector, const GPtrArray *steps);
