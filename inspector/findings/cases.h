/* Running a rule whose terms differ from place to place. */
#pragma once

#include "inspector/findings/check.h"

/* Runs the check of the finding's rule, with its cases. Each item gets the first case that holds at
 * its place, and is found by the limits of that case. */
void cases_run(const Survey *survey, Finding *finding);

/* The table whose columns a case's condition can name. NULL if the check's items are no places. */
const SqlTable *cases_table(const Check *check);

/* Adds a note for each case that has items. */
void cases_note(Finding *finding);
