#include "inspector/sql/copy.h"

#include "models/base/error.h"

static void bind_value(sqlite3_stmt *insert, int index, SqlValue value)
{
    if (value.type == SQL_WHOLE)
        sqlite3_bind_int64(insert, index, value.whole);
    else if (value.type == SQL_REAL)
        sqlite3_bind_double(insert, index, value.real);
    else
        sqlite3_bind_text(insert, index, value.type == SQL_TEXT ? value.text : NULL, -1,
                          SQLITE_STATIC);
}

/* The comments stay in the file, where `.schema` shows them. */
static sqlite3_stmt *create_table(sqlite3 *copy, const SqlTable *table)
{
    g_autoptr(GString) create = g_string_new(NULL);
    g_autoptr(GString) insert = g_string_new(NULL);
    const GArray *columns = sql_columns(table);
    const char *comma = "";
    g_string_printf(create, "CREATE TABLE %s (", table->name);
    g_string_printf(insert, "INSERT INTO %s VALUES (", table->name);
    FOR_EACH (const SqlColumn, column, columns) {
        if (column->hidden)
            continue;
        g_string_append_printf(create, "%s\n  %s %s COLLATE NOCASE /* %s */", comma, column->name,
                               sql_declared_type(column), column->help);
        g_string_append_printf(insert, "%s?", comma);
        comma = ",";
    }
    sqlite3_stmt *statement = NULL;
    if (sqlite3_exec(copy, g_string_append(create, "\n)")->str, NULL, NULL, NULL) == SQLITE_OK)
        sqlite3_prepare_v2(copy, g_string_append(insert, ")")->str, -1, &statement, NULL);
    return statement;
}

static bool copy_table(sqlite3 *copy, Facts *facts, View *view)
{
    g_autoptr(sqlite3_stmt) insert = create_table(copy, view_table(view));
    const GArray *columns = sql_columns(view_table(view));
    const GArray *rows = view_rows(view);
    for (unsigned i = 0; insert && i < rows->len; i++) {
        int index = 0;
        FOR_EACH (const SqlColumn, column, columns)
            if (!column->hidden)
                bind_value(insert, ++index,
                           sql_read(facts, column, g_array_index(rows, uint64_t, i)));
        if (sqlite3_step(insert) != SQLITE_DONE)
            return false;
        sqlite3_reset(insert);
    }
    return insert != NULL;
}

bool database_copy(Database *database, GString *out, GError **error)
{
    g_autoptr(sqlite3) copy = NULL;
    sqlite3_hard_heap_limit64(0); /* no stranger's SQL runs here */
    bool well =
        sqlite3_open(":memory:", &copy) == SQLITE_OK &&
        sqlite3_exec(copy, "PRAGMA journal_mode = OFF; BEGIN", NULL, NULL, NULL) == SQLITE_OK;
    FOR_EACH_POINTER (View, view, database_views(database))
        well = well && copy_table(copy, database_facts(database), view);
    sqlite3_int64 size = 0;
    unsigned char *bytes = well && sqlite3_exec(copy, "COMMIT", NULL, NULL, NULL) == SQLITE_OK
                               ? sqlite3_serialize(copy, "main", &size, 0)
                               : NULL;
    if (!bytes)
        return error_set(error, "the database could not be made: %s", sqlite3_errmsg(copy));
    g_string_append_len(out, (const char *)bytes, size);
    sqlite3_free(bytes);
    return true;
}
