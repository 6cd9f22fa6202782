/* What `ibtwin drill` prints once an answer is in. */
#pragma once

#include "cli/common/command.h"
#include "scenarios/drill/answer.h"

/* Returns false, with an error, if the clues or a page cannot be made. */
bool debrief_deliver(const Options *options, const Drill *drill, const Solution *solution,
                     const Grade *grade, Output *output, GError **error);

/* Marks the answer that was handed in. The caller frees the grade. NULL, with an error, if the
 * answer cannot be read. */
Grade *grade_submitted(const Drill *drill, const Solution *solution, GError **error);

/* Appends a CSV heading, and a row for each folder. False, with an error, if one cannot be read. */
bool results_write(char *const *folders, GString *sheet, GError **error);
