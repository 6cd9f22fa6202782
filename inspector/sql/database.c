#include "inspector/sql/database.h"

#include "inspector/sql/orders.h"
#include "inspector/sql/tables.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <time.h>

enum { STEPS_A_LOOK = 200, LONGEST_PATTERN = 256 };

struct Database {
    sqlite3 *connection;
    SqlUse use;
    Facts facts;
    GPtrArray *views;
    GArray *reads;
    const char *refusal; /* why the last statement was not allowed, or was stopped */
    int64_t budget_steps, steps;
    clock_t began;
    int64_t began_us; /* by the wall's clock, which is much quicker to read, and never behind */
};

static const SqlTable *const TABLES[] = {EVIDENCE_TABLES};

static const char *const RULE_FUNCTIONS[] = {
    "abs",   "avg",    "ceil", "coalesce", "count",  "exp",       "floor", "glob",  "ifnull", "iif",
    "instr", "length", "like", "ln",       "log10",  "lower",     "max",   "min",   "nullif", "pow",
    "power", "round",  "sign", "sqrt",     "substr", "substring", "sum",   "total", "upper",  NULL};

/* These reach outside the database. */
static const char *const UNSAFE_FUNCTIONS[] = {"load_extension", "fts3_tokenizer", NULL};

View *database_view(const Database *database, const char *name)
{
    FOR_EACH_POINTER (View, view, database->views)
        if (g_ascii_strcasecmp(view_table(view)->name, name) == 0)
            return view;
    return NULL;
}

static void note_read(Database *database, const char *table, const char *column)
{
    View *view = database_view(database, table);
    if (!view)
        return;
    SqlRead read = {view, sql_column_find(view_table(view), column)};
    FOR_EACH (const SqlRead, known, database->reads)
        if (known->view == read.view && known->column == read.column)
            return;
    g_array_append_val(database->reads, read);
}

static const char *objection(const Database *database, int action, const char *function)
{
    bool is_rule = database->use == SQL_FOR_RULE;
    switch (action) {
    case SQLITE_READ:
    case SQLITE_SELECT:
        return NULL;
    case SQLITE_RECURSIVE:
        return is_rule ? "a rule cannot recurse, since that might never end" : NULL;
    case SQLITE_FUNCTION:
        if (is_rule && words_index(function, RULE_FUNCTIONS) < 0)
            return words_intern(
                "a rule cannot use the function '%s', since rules have no files, clock "
                "or randomness, and build no long text",
                function);
        return words_index(function, UNSAFE_FUNCTIONS) < 0
                   ? NULL
                   : words_intern("the function '%s' is not allowed", function);
    default:
        return "the evidence can only be read, with SELECT";
    }
}

static int authorize(void *context, int action, const char *first, const char *second,
                     const char *schema G_GNUC_UNUSED, const char *trigger G_GNUC_UNUSED)
{
    Database *database = context;
    if (action == SQLITE_READ)
        note_read(database, first, second);
    /* Some releases of SQLite ask this when a virtual table is declared, and then do nothing. */
    if (action == SQLITE_UPDATE && g_str_equal(first, "sqlite_master"))
        return SQLITE_OK;
    const char *refusal = objection(database, action, second);
    database->refusal = database->refusal ? database->refusal : refusal;
    return refusal ? SQLITE_DENY : SQLITE_OK;
}

static int look_at_budget(void *context)
{
    Database *database = context;
    database->steps += STEPS_A_LOOK;
    int64_t most_s = database->budget_steps / SQL_STEPS_PER_SECOND;
    if (database->steps > database->budget_steps)
        database->refusal = words_intern("it was stopped at the limit of %s for this fabric",
                                         words_count(database->budget_steps, "step"));
    else if ((g_get_monotonic_time() - database->began_us) / G_USEC_PER_SEC >= most_s &&
             (clock() - database->began) / CLOCKS_PER_SEC >= most_s)
        database->refusal = words_intern("it was stopped at the limit of %s for this fabric",
                                         words_count(most_s, "second"));
    return database->refusal != NULL;
}

static int64_t memory_bytes(const Database *database)
{
    return database->use == SQL_FOR_RULE ? SQL_RULE_MEMORY_BYTES : SQL_QUERY_MEMORY_BYTES;
}

static int text_bytes(const Database *database)
{
    return database->use == SQL_FOR_RULE ? SQL_RULE_TEXT_BYTES : SQL_QUERY_TEXT_BYTES;
}

static void confine(Database *database)
{
    sqlite3 *connection = database->connection;
    sqlite3_hard_heap_limit64(memory_bytes(database));
    /* Large sorts would otherwise go to files. */
    sqlite3_exec(connection, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    sqlite3_drop_modules(connection, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    /* Or a mistyped column in double quotes would pass for text. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, text_bytes(database));
    sqlite3_limit(connection, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, LONGEST_PATTERN);
    sqlite3_set_authorizer(connection, authorize, database);
    sqlite3_progress_handler(connection, STEPS_A_LOOK, look_at_budget, database);
}

Database *database_open(const Survey *survey, SqlUse use)
{
    Database *database = g_new(Database, 1);
    int64_t steps =
        SQL_STEPS + (int64_t)SQL_STEPS_PER_PORT * (survey ? survey->topology->port_count : 0);
    *database = (Database){.use = use,
                           .facts = {.survey = survey},
                           .views = g_ptr_array_new(),
                           .reads = g_array_new(FALSE, FALSE, sizeof(SqlRead)),
                           .budget_steps = steps * (use == SQL_FOR_RULE ? 1 : SQL_QUERY_BUDGETS),
                           .began = clock(),
                           .began_us = g_get_monotonic_time()};
    if (sqlite3_open_v2(":memory:", &database->connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        g_error("SQLite has no memory");
    confine(database);
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
        database_add_table(database, TABLES[i], NULL);
    return database;
}

void database_close(Database *database)
{
    sqlite3_close(database->connection);
    facts_clear(&database->facts);
    g_ptr_array_unref(database->views);
    g_array_unref(database->reads);
    g_free(database);
}

void database_add_table(Database *database, const SqlTable *table, const void *extra)
{
    database->facts.extra = extra;
    g_ptr_array_add(database->views, view_add(database->connection, table, &database->facts));
}

Facts *database_facts(Database *database)
{
    return &database->facts;
}

const GPtrArray *database_views(const Database *database)
{
    return database->views;
}

const GArray *database_reads(const Database *database)
{
    return database->reads;
}

static bool names_table(const char *sql, const SqlTable *table)
{
    return scan_matches(sql, words_intern("(?i)\\b%s\\b", table->name));
}

static const char *unknown_column(const Database *database, const char *sql, const char *name,
                                  const SqlTable *about)
{
    if (strstr(sql, words_intern("\"%s\"", name)))
        return words_intern("unknown column \"%s\": text goes in single quotes, as '%s'", name,
                            name);
    const char *bare = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) homes = g_ptr_array_new();
    if (about)
        sql_add_names(names, about);
    FOR_EACH_POINTER (const View, view, database->views) {
        const SqlColumn *column = sql_column_find(view_table(view), bare);
        if (column && !column->hidden)
            g_ptr_array_add(homes, (gpointer)view_table(view)->name);
        if (names_table(sql, view_table(view)))
            sql_add_names(names, view_table(view));
    }
    if (sql_column_find(&TABLE_LINKS, words_intern("a_%s", bare)) &&
        (about == &TABLE_LINKS || names_table(sql, &TABLE_LINKS)) &&
        !sql_column_find(&TABLE_LINKS, bare))
        return words_intern("unknown column '%s' here: a link has a_%s and b_%s, one for each end",
                            name, bare, bare);
    if (homes->len > 0)
        return words_intern("unknown column '%s' here: it is in %s", name,
                            words_list(homes, homes->len));
    return words_intern("unknown column '%s': %s", name, sql_nearest_name(bare, names));
}

static const char *unknown_table(const Database *database, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    FOR_EACH_POINTER (const View, view, database->views)
        g_ptr_array_add(names, (gpointer)view_table(view)->name);
    return words_intern("unknown table '%s': %s", name,
                        words_suggest(name, (const char *const *)names->pdata));
}

static const char *failure_words(const Database *database, const char *sql, const SqlTable *about)
{
    static const char COLUMN[] = "no such column: ";
    static const char TABLE[] = "no such table: ";
    const char *message = sqlite3_errmsg(database->connection);
    int status = sqlite3_errcode(database->connection);
    if (database->refusal)
        return database->refusal;
    if (status == SQLITE_NOMEM)
        return words_intern("it was stopped at the limit of %s of memory",
                            words_bytes(memory_bytes(database)));
    if (status == SQLITE_TOOBIG)
        return words_intern("a text in it is longer than the limit of %s",
                            words_bytes(text_bytes(database)));
    if (g_str_has_prefix(message, COLUMN))
        return unknown_column(database, sql, message + strlen(COLUMN), about);
    if (g_str_has_prefix(message, TABLE))
        return unknown_table(database, message + strlen(TABLE));
    return strstr(message, "may not be modified") ? objection(database, SQLITE_UPDATE, NULL)
                                                  : words_keep(message);
}

sqlite3_stmt *database_prepare(Database *database, const char *sql, const SqlTable *about,
                               GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest = NULL;
    database->refusal = NULL;
    g_autofree char *ordered =
        orders_restored(database->connection, sql, TABLES, G_N_ELEMENTS(TABLES));
    if (sqlite3_prepare_v2(database->connection, ordered, -1, &statement, &rest) != SQLITE_OK)
        error_set(error, "%s", failure_words(database, sql, about));
    else if (!statement)
        error_set(error, "there is no statement");
    else if (!sqlite3_stmt_readonly(statement))
        error_set(error, "%s", objection(database, SQLITE_UPDATE, NULL));
    else if (sqlite3_prepare_v2(database->connection, rest, -1, &second, NULL) != SQLITE_OK ||
             second)
        error_set(error, "give one statement, not several");
    else
        return g_steal_pointer(&statement);
    return NULL;
}

bool database_step(Database *database, sqlite3_stmt *statement, GError **error)
{
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        error_set(error, "%s", failure_words(database, "", NULL));
    return status == SQLITE_ROW;
}

SqlValue database_value(sqlite3_stmt *statement, int column)
{
    double real = 0;
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return sql_null(false);
    case SQLITE_INTEGER:
        return sql_whole(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        real = sqlite3_column_double(statement, column);
        return real == floor(real) && fabs(real) < (double)SQL_EXACT_REALS
                   ? sql_whole((int64_t)real)
                   : sql_real(real);
    default:
        return sql_text((const char *)sqlite3_column_text(statement, column));
    }
}
