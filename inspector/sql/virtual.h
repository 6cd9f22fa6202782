/* Shows an SqlTable to SQLite, as a virtual table that cannot be written. */
#pragma once

#include "inspector/sql/table.h"

#include <sqlite3.h>

/* A column of every table: the row's own number. `WHERE ROW_COLUMN = ?` reads that row of a table
 * of ports, links or devices, even if it is not listed. Only ibtwin's own SQL may name it. */
#define ROW_COLUMN "ibtwin_row"

typedef struct View View;

/* Borrows all three. The connection frees the result when it closes. */
View *view_add(sqlite3 *connection, const SqlTable *table, Facts *facts);

const SqlTable *view_table(const View *view);

/* Of uint64_t. Borrowed. */
const GArray *view_rows(View *view);

/* INTEGER, REAL or TEXT. */
const char *sql_declared_type(const SqlColumn *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
