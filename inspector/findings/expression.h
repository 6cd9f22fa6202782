/* Checks that are conditions in SQL. */
#pragma once

#include "inspector/findings/check.h"
#include "inspector/sql/database.h"

/* A Check's `run`. If the expression cannot be run, the rules record why. */
void expression_run(const Survey *survey, Finding *finding);

/* What is wrong with a condition on the table, which may name the rule's limits; or NULL. If it
 * names limit i, that bit is set in `*limits_used`. Interned, like the next. */
const char *condition_mistake(const SqlTable *table, const char *condition, const Rule *rule,
                              unsigned *limits_used);

/* What is wrong with the rule's message, or NULL. */
const char *message_mistake(const Rule *rule);

/* `select` has conditions that condition_mistake has passed. NULL, with `error` set, on a failure.
 */
sqlite3_stmt *condition_prepare(Database *database, const char *select, const Rule *rule,
                                GError **error);

/* Of one column of the current row. */
Answer condition_answer(sqlite3_stmt *statement, int column);

/* Makes the finding not assessed, and the rules remember why. */
void expression_fail(const Survey *survey, Finding *finding, const char *origin,
                     const GError *cause);
