/* SQLite on a survey. SQL can come from strangers, so it can only read these tables, and stops at a
 * budget (models/base/limits.h). A function that takes `error` sets it when it fails. */
#pragma once

#include "inspector/sql/virtual.h"

/* A rule has the smaller budget, no recursion, and only functions that give the same result each
 * time and build no long text. */
typedef enum { SQL_FOR_RULE, SQL_FOR_QUERY } SqlUse;

typedef struct Database Database;

/* Borrows the survey. With NULL, statements can be prepared and not run. */
Database *database_open(const Survey *survey, SqlUse use);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

/* One more table, whose columns find `extra` in their Facts. */
void database_add_table(Database *database, const SqlTable *table, const void *extra);

Facts *database_facts(Database *database);

/* Of View. Borrowed. */
const GPtrArray *database_views(const Database *database);

/* NULL if there is no such table. */
View *database_view(const Database *database, const char *name);

/* A table or column that a statement names. */
typedef struct {
    View *view;
    const SqlColumn *column; /* NULL if it only counts the rows */
} SqlRead;

/* One statement. Finalize it before the database closes. NULL on an error, which for an unknown
 * name suggests the nearest: first among the columns of `about`, if that is given. */
sqlite3_stmt *database_prepare(Database *database, const char *sql, const SqlTable *about,
                               GError **error);

/* Of SqlRead: what the statements so far name, each once. Borrowed. */
const GArray *database_reads(const Database *database);

/* False at the end, and on an error. All statements draw on one budget. */
bool database_step(Database *database, sqlite3_stmt *statement, GError **error);

/* Of the current row. Text lives until the next step. */
SqlValue database_value(sqlite3_stmt *statement, int column);
