/* The right answer to a drill, and the trainee's material. On failure a function returns NULL or
 * false, and sets `error`. */
#pragma once

#include "scenarios/source/drill.h"

/* The right answer: what the inspector makes of the evidence that the trainee has. */
typedef struct {
    Scenario *scenario;
    Twin *twin;
    Evidence *evidence;
    Rules *rules;
    Inspection *inspection;
} Solution;

Solution *solution_of(const Drill *drill, GError **error);
void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* Makes the drill's folder, which must be new or empty, with everything that the trainee gets. */
bool drill_lay_out(const Drill *drill, const Solution *solution, GError **error);

/* Writes only the papers and the evidence, into any folder. */
bool drill_write_material(const char *folder, const Solution *solution, GError **error);
