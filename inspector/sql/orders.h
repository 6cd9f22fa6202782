/* How texts compare: versions, dates, and words that have an order. */
#pragma once

#include "inspector/sql/table.h"

#include <sqlite3.h>

/* The name of the column's collation, which the connection then knows. Static. */
const char *order_of(sqlite3 *connection, const SqlColumn *column);

/* SQLite forgets a column's collation once its value has passed through a function or a subquery,
 * and then compares bytes. This gives the SQL with the collation named again wherever such a result
 * is compared. Free it with g_free. */
char *orders_restored(sqlite3 *connection, const char *sql, const SqlTable *const *tables,
                      size_t count);
