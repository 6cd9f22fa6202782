/* The result of a query, and the tables that it can ask. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/sql/database.h"
#include "replay/io/json.h"

typedef enum { ROWS_AS_TABLE, ROWS_AS_CSV, ROWS_AS_JSON } RowsForm;

/* Runs the statement, and writes all its rows to the page's text. False, with `error` set, if it
 * fails or the result is too large. */
bool query_write(Database *database, sqlite3_stmt *statement, RowsForm form, Page *page,
                 GError **error);

void schema_text(Page *page, const Database *database);
json_t *schema_json(const Database *database); /* a new reference */
