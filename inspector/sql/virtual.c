#include "inspector/sql/virtual.h"

#include "inspector/sql/orders.h"
#include "models/base/words.h"

struct View {
    const SqlTable *table;
    Facts *facts;
    GArray *rows;         /* these two are made when they are first needed */
    GHashTable **indexes; /* by column: from the hash of a value to an array of rows */
};

typedef struct {
    sqlite3_vtab base;
    View *view;
    const GArray *columns;
} Connected;

typedef struct {
    sqlite3_vtab_cursor base;
    const uint64_t *next, *end;
    uint64_t chosen;
} Scan;

/* A plan is one of these, or the index of the column to look up. */
enum { PLAN_ALL = -1, PLAN_ONE_ROW = -2 };

const SqlTable *view_table(const View *view)
{
    return view->table;
}

const GArray *view_rows(View *view)
{
    if (!view->rows) {
        view->rows = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        view->table->list(view->facts, view->rows);
    }
    return view->rows;
}

const char *sql_declared_type(const SqlColumn *column)
{
    return column->type == SQL_REAL                                   ? "REAL"
           : column->type == SQL_WHOLE || column->type == SQL_COUNTER ? "INTEGER"
                                                                      : "TEXT";
}

static int connect_view(sqlite3 *connection, void *context, int count G_GNUC_UNUSED,
                        const char *const *arguments G_GNUC_UNUSED, sqlite3_vtab **made,
                        char **message G_GNUC_UNUSED)
{
    View *view = context;
    const GArray *columns = sql_columns(view->table);
    g_autoptr(GString) sql = g_string_new("CREATE TABLE x(");
    FOR_EACH (const SqlColumn, column, columns)
        g_string_append_printf(sql, "%s %s%s COLLATE %s, ", column->name, sql_declared_type(column),
                               column->hidden ? " HIDDEN" : "", order_of(connection, column));
    g_string_append(sql, ROW_COLUMN " INTEGER HIDDEN)");
    int limit = sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, G_MAXINT);
    int status = sqlite3_declare_vtab(connection, sql->str);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, limit);
    if (status != SQLITE_OK)
        return status;
    Connected *connected = g_new(Connected, 1);
    *connected = (Connected){.view = view, .columns = columns};
    *made = &connected->base;
    return SQLITE_OK;
}

static int disconnect_view(sqlite3_vtab *table)
{
    g_free(table);
    return SQLITE_OK;
}

static int plan_for(const Connected *connected, sqlite3_index_info *info, int index)
{
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[index];
    int column = constraint->iColumn;
    if (!constraint->usable || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ || column < 0)
        return PLAN_ALL;
    if (column == (int)connected->columns->len)
        return PLAN_ONE_ROW;
    bool plain = words_index(sqlite3_vtab_collation(info, index),
                             (const char *const[]){"BINARY", "NOCASE", NULL}) >= 0;
    return plain && g_array_index(connected->columns, SqlColumn, column).key ? column : PLAN_ALL;
}

/* SQLite still tests each row that an index gives, so a hash is enough. */
static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    int chosen = -1;
    info->idxNum = PLAN_ALL;
    for (int i = 0; i < info->nConstraint; i++) {
        int plan = plan_for((Connected *)table, info, i);
        if (plan != PLAN_ALL && (chosen < 0 || plan == PLAN_ONE_ROW)) {
            info->idxNum = plan;
            chosen = i;
        }
    }
    if (chosen >= 0)
        info->aConstraintUsage[chosen].argvIndex = 1;
    info->estimatedRows = chosen < 0 ? 100000 : 4;
    info->estimatedCost = (double)info->estimatedRows;
    return SQLITE_OK;
}

static gpointer hash_of(SqlValue value)
{
    uint64_t hash = value.type == SQL_WHOLE ? (uint64_t)value.whole : 0;
    for (const char *c = value.type == SQL_TEXT ? value.text : ""; *c; c++)
        hash = hash * 131 + (uint8_t)g_ascii_tolower(*c);
    return GSIZE_TO_POINTER(hash);
}

static GHashTable *index_of(const Connected *connected, int number)
{
    View *view = connected->view;
    if (!view->indexes)
        view->indexes = g_new0(GHashTable *, connected->columns->len);
    if (view->indexes[number])
        return view->indexes[number];
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    const GArray *all = view_rows(view);
    FOR_EACH_VALUE (uint64_t, row, all) {
        SqlValue value =
            sql_read(view->facts, &g_array_index(connected->columns, SqlColumn, number), row);
        if (sql_is_null(value))
            continue;
        GArray *rows = g_hash_table_lookup(index, hash_of(value));
        if (!rows) {
            rows = g_array_new(FALSE, FALSE, sizeof row);
            g_hash_table_insert(index, hash_of(value), rows);
        }
        g_array_append_val(rows, row);
    }
    return view->indexes[number] = index;
}

static const GArray *rows_with(const Connected *connected, int number, sqlite3_value *wanted)
{
    bool of_text = g_array_index(connected->columns, SqlColumn, number).type == SQL_TEXT;
    int type = sqlite3_value_type(wanted);
    if (type == SQLITE_NULL)
        return or_empty(NULL);
    if (type != (of_text ? SQLITE_TEXT : SQLITE_INTEGER))
        return view_rows(connected->view);
    SqlValue value = of_text ? sql_text((const char *)sqlite3_value_text(wanted))
                             : sql_whole(sqlite3_value_int64(wanted));
    return or_empty(g_hash_table_lookup(index_of(connected, number), hash_of(value)));
}

static int start_scan(sqlite3_vtab_cursor *cursor, int plan, const char *unused G_GNUC_UNUSED,
                      int count G_GNUC_UNUSED, sqlite3_value **values)
{
    Scan *scan = (Scan *)cursor;
    const Connected *connected = (Connected *)cursor->pVtab;
    if (plan == PLAN_ONE_ROW) {
        const Topology *topology = connected->view->facts->survey->topology;
        RowKind kind = connected->view->table->kind;
        uint64_t rows = kind == ROWS_DEVICES                       ? topology->node_count
                        : kind == ROWS_PORTS || kind == ROWS_LINKS ? topology->port_count
                        : kind == ROWS_LANES ? lane_row(topology->port_count, 0)
                        : kind == ROWS_HOSTS ? connected->view->facts->survey->layout->host_count
                                             : 0;
        scan->chosen = (uint64_t)sqlite3_value_int64(values[0]);
        scan->next = &scan->chosen;
        scan->end = scan->next + (scan->chosen < rows);
        return SQLITE_OK;
    }
    const GArray *rows =
        plan == PLAN_ALL ? view_rows(connected->view) : rows_with(connected, plan, values[0]);
    scan->next = rows->len ? &g_array_index(rows, uint64_t, 0) : &scan->chosen;
    scan->end = scan->next + rows->len;
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *table G_GNUC_UNUSED, sqlite3_vtab_cursor **cursor)
{
    Scan *scan = g_new0(Scan, 1);
    *cursor = &scan->base;
    return SQLITE_OK;
}

static int close_scan(sqlite3_vtab_cursor *cursor)
{
    g_free(cursor);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *cursor)
{
    ((Scan *)cursor)->next++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
    return ((Scan *)cursor)->next == ((Scan *)cursor)->end;
}

static int give_row(sqlite3_vtab_cursor *cursor, sqlite3_int64 *row)
{
    *row = (sqlite3_int64) * ((Scan *)cursor)->next;
    return SQLITE_OK;
}

/* SQL divides whole numbers without a fraction, which would make a rate of errors 0. So a counter
 * is a real number, as long as one can hold it exactly. */
static int give_value(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int number)
{
    const Connected *connected = (Connected *)cursor->pVtab;
    uint64_t row = *((Scan *)cursor)->next;
    if (number == (int)connected->columns->len) {
        sqlite3_result_int64(result, (sqlite3_int64)row);
        return SQLITE_OK;
    }
    const SqlColumn *column = &g_array_index(connected->columns, SqlColumn, number);
    SqlValue value = sql_read(connected->view->facts, column, row);
    if (value.type == SQL_WHOLE && column->type == SQL_COUNTER && value.whole < SQL_EXACT_REALS)
        sqlite3_result_double(result, (double)value.whole);
    else if (value.type == SQL_WHOLE)
        sqlite3_result_int64(result, value.whole);
    else if (value.type == SQL_REAL)
        sqlite3_result_double(result, value.real);
    else if (value.type == SQL_TEXT)
        sqlite3_result_text(result, value.text, -1, SQLITE_STATIC);
    return SQLITE_OK;
}

static void view_free(void *data)
{
    View *view = data;
    for (unsigned i = 0; view->indexes && i < sql_columns(view->table)->len; i++)
        g_clear_pointer(&view->indexes[i], g_hash_table_unref);
    g_free(view->indexes);
    g_clear_pointer(&view->rows, g_array_unref);
    g_free(view);
}

View *view_add(sqlite3 *connection, const SqlTable *table, Facts *facts)
{
    static const sqlite3_module MODULE = {.xConnect = connect_view,
                                          .xBestIndex = choose_plan,
                                          .xDisconnect = disconnect_view,
                                          .xOpen = open_scan,
                                          .xClose = close_scan,
                                          .xFilter = start_scan,
                                          .xNext = next_row,
                                          .xEof = is_at_end,
                                          .xColumn = give_value,
                                          .xRowid = give_row};
    View *view = g_new(View, 1);
    *view = (View){.table = table, .facts = facts};
    sqlite3_create_module_v2(connection, table->name, &MODULE, view, view_free);
    return view;
}
