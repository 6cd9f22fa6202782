/* Mistakes that SQLite would let pass, and that make a condition quietly false. A mistake is
 * returned as an interned sentence; NULL means none. */
#pragma once

#include "inspector/sql/database.h"

/* Whatever would reach outside the brackets that an expression is put in. */
const char *mistake_in_shape(const char *expression);

/* Whether it can be true just because a reading is NULL, as IS NULL and NOT EXISTS can. These two
 * take NULL.
 */
bool can_hide_null(const char *expression);
bool is_in_subquery(const char *expression, const char *name);

/* The value of a parameter, such as ":least"; NULL in SQL if it is not known. */
typedef SqlValue (*ParameterValue)(const char *name, const void *context);

/* A column that is compared with a value that it can never have: `speed = 'NRD'`, or a date without
 * quotes. The database must have prepared the SQL. `parameter` may be NULL. */
const char *mistake_in_values(const Database *database, const char *sql, ParameterValue parameter,
                              const void *context);
