/* What repairs would make of an inspected fabric. Each part is worked out when it is first asked
 * for, and kept, since a report and a scenario's expectations ask for the same. */
#pragma once

#include "inspector/plan/planner.h"

/* The evidence as it would be, inspected. It has no logs, since those were made before. */
typedef struct {
    Evidence *evidence;
    Inspection *inspection;
} Sequel;

Sequel sequel_open(const Planner *planner, const GPtrArray *steps);
void sequel_clear(Sequel *sequel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequel, sequel_clear)

/* Starts with only `inspection`, which it borrows. */
typedef struct {
    const Inspection *inspection;
    Costs *costs;
    Planner planner;
    GPtrArray *kept;
} Prospects;

void prospects_clear(Prospects *prospects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prospects, prospects_clear)

/* With the shipped costs. */
const Planner *prospects_planner(Prospects *prospects, GError **error);

/* The inspection after some of that planner's steps. Borrowed, until the next call. */
Inspection *prospects_after(Prospects *prospects, const GPtrArray *steps);
