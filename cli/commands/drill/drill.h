/* What `ibtwin drill` prints once an answer is in. */
#pragma once

#include "cli/common/command.h"
#include "scenarios/drill/answer.h"

bool debrief_print(const Options *options, const Drill *drill, const Solution *solution,
                   const Grade *grade, GError **error);

/* Marks the answer that a drill has had handed in. */
Grade *grade_submitted(const Drill *drill, const Solution *solution, GError **error);

/* One CSV row for each folder. Returns the exit status. */
int results_print(char *const *folders, const char *output_path, GError **error);
