#include "inspector/findings/expression.h"

#include "inspector/sql/mistakes.h"
#include "inspector/sql/tables.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

static int limit_index(const Rule *rule, const char *name)
{
    for (int i = 0; rule->check->limits[i].name; i++)
        if (g_str_equal(rule->check->limits[i].name, name))
            return i;
    return -1;
}

static SqlValue limit_value(const Rule *rule, int index)
{
    return index < 0                  ? sql_null(false)
           : rule->limit_texts[index] ? sql_text(rule->limit_texts[index])
                                      : sql_real(rule->limits[index]);
}

static SqlValue parameter_value(const char *name, const void *rule)
{
    return limit_value(rule, limit_index(rule, name + 1));
}

static const char *suggest_limit(const Rule *rule, const char *name)
{
    const char *names[MOST_LIMITS + 1] = {0};
    for (unsigned i = 0; rule->check->limits[i].name; i++)
        names[i] = rule->check->limits[i].name;
    return words_suggest(name, names);
}

sqlite3_stmt *condition_prepare(Database *database, const char *select, const Rule *rule,
                                GError **error)
{
    g_autoptr(sqlite3_stmt) statement =
        database_prepare(database, select, rule->check->expression.table, error);
    for (int i = 1; statement && i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        if (!name || *name != ':') {
            error_set(error, "a limit is named with a colon, as :max_age");
            return NULL;
        }
        SqlValue value = parameter_value(name, rule);
        if (value.type == SQL_TEXT)
            sqlite3_bind_text(statement, i, value.text, -1, SQLITE_STATIC);
        else if (value.type == SQL_REAL)
            sqlite3_bind_double(statement, i, value.real);
        else if (!g_str_equal(name + 1, ROW_COLUMN)) {
            error_set(error, "unknown limit '%s': %s", name, suggest_limit(rule, name + 1));
            return NULL;
        }
    }
    return g_steal_pointer(&statement);
}

/* Behind WHERE, SQLite refuses max() and count() of the rule's own rows. */
const char *condition_mistake(const SqlTable *table, const char *condition, const Rule *rule,
                              unsigned *limits_used)
{
    if (strlen(condition) > SQL_RULE_TEXT_BYTES)
        return words_intern("it is longer than the limit of %s", words_bytes(SQL_RULE_TEXT_BYTES));
    const char *mistake = mistake_in_shape(condition);
    if (mistake)
        return mistake;
    g_autoptr(GError) error = NULL;
    g_autoptr(Database) database = database_open(NULL, SQL_FOR_RULE);
    g_autofree char *select =
        g_strdup_printf("SELECT 1 FROM %s WHERE (%s\n)", table->name, condition);
    g_autoptr(sqlite3_stmt) statement = condition_prepare(database, select, rule, &error);
    if (!statement && g_str_has_prefix(error->message, "misuse of"))
        return words_intern("%s: a rule sees one row at a time, so put that in a subquery, as "
                            "(SELECT max(...) FROM %s)",
                            error->message, table->name);
    if (!statement)
        return words_keep(g_str_has_prefix(error->message, "near \")\"") ? "it ends too early"
                                                                         : error->message);
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++)
        *limits_used |=
            1U << MAX(limit_index(rule, sqlite3_bind_parameter_name(statement, i) + 1), 0);
    bool reads_rows = false;
    FOR_EACH (const SqlRead, read, database_reads(database))
        reads_rows |= read->column || view_table(read->view) != table;
    return reads_rows ? mistake_in_values(database, condition, parameter_value, rule)
                      : "it names no column, so it says the same of every fabric";
}

Answer condition_answer(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    return type != SQLITE_INTEGER && type != SQLITE_FLOAT  ? ANSWER_UNKNOWN
           : sqlite3_column_double(statement, column) != 0 ? ANSWER_YES
                                                           : ANSWER_NO;
}

void expression_fail(const Survey *survey, Finding *finding, const char *origin,
                     const GError *cause)
{
    RulesStore *store = survey->rules->store;
    if (!store->failure)
        store->failure = g_strdup_printf("%s: the rule '%s' could not be run: %s", origin,
                                         finding->rule->check->id, error_words(cause));
    g_array_set_size(finding->items, 0);
    finding_needs(finding, COVERAGE_NONE, "an expression that can be run");
}

/* Takes from `*text` up to the next {name}, and returns the name; NULL at the end. Interned. */
static const char *next_blank(const char **text, GString *out)
{
    const char *open = strchrnul(*text, '{');
    const char *close = strchrnul(open, '}');
    g_string_append_len(out, *text, (*close ? open : close) - *text);
    *text = *close ? close + 1 : close;
    open += *close && open[1] == ':';
    return *close ? words_intern("%.*s", (int)(close - open - 1), open + 1) : NULL;
}

const char *message_mistake(const Rule *rule)
{
    const Expression *expression = &rule->check->expression;
    g_autoptr(GString) ignored = g_string_new(NULL);
    const char *text = expression->message;
    for (const char *name = NULL; (name = next_blank(&text, ignored));) {
        if (limit_index(rule, name) >= 0 || sql_column_find(expression->table, name))
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        for (const Limit *limit = rule->check->limits; limit->name; limit++)
            g_ptr_array_add(names, (gpointer)limit->name);
        sql_add_names(names, expression->table);
        return words_intern("{%s} is no column of %s, and no limit: %s", name,
                            expression->table->name, sql_nearest_name(name, names));
    }
    return NULL;
}

typedef struct {
    const Survey *survey;
    Finding *finding;
    const Expression *expression;
    Facts *facts;
    GPtrArray *columns;  /* those of the rule's own table that it reads */
    GPtrArray *counters; /* those of them that can be full */
} Judging;

static const char *describe(const Judging *judging, uint64_t row)
{
    const Rule *rule = judging->finding->rule;
    const char *text = judging->expression->message;
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *name = NULL; text && (name = next_blank(&text, out));) {
        int limit = limit_index(rule, name);
        SqlValue value =
            limit >= 0
                ? limit_value(rule, limit)
                : sql_read(judging->facts, sql_column_find(judging->expression->table, name), row);
        g_string_append(out, sql_is_null(value) ? "unknown" : sql_value_words(value));
    }
    for (unsigned i = 0; !text && i < judging->columns->len; i++) {
        const SqlColumn *column = judging->columns->pdata[i];
        SqlValue value = sql_read(judging->facts, column, row);
        if (strcasestr(judging->expression->where, column->name))
            g_string_append_printf(out, "%s%s is %s", out->len ? ", " : "", column->name,
                                   sql_is_null(value) ? "unknown" : sql_value_words(value));
    }
    return words_keep(out->len ? out->str : "meets the rule's condition");
}

static NodeId first_adapter(const Layout *layout, uint32_t host)
{
    for (unsigned rail = 0; rail < layout->rails; rail++)
        if (layout->hosts[host].adapters[rail] != NO_ID)
            return layout->hosts[host].adapters[rail];
    NodeId node = 0;
    while (node < layout->topology->node_count && layout->positions[node].host != host)
        node++;
    return node < layout->topology->node_count ? node : NO_ID;
}

static Item *add_item(const Judging *judging, uint64_t row)
{
    const Layout *layout = judging->survey->layout;
    Finding *finding = judging->finding;
    Item *item = NULL;
    switch (judging->expression->table->kind) {
    case ROWS_DEVICES:
        return finding_add_node(finding, layout, row);
    case ROWS_HOSTS:
        item = finding_add(finding, layout->hosts[row].name);
        if (first_adapter(layout, row) != NO_ID)
            item_add_node(item, layout, first_adapter(layout, row));
        return item;
    case ROWS_LINKS:
        return finding_add_link(finding, layout, row);
    case ROWS_LANES:
        item = finding_add_port(finding, layout, row / LANES);
        item->subject = words_intern("%s lane %u", item->subject, (unsigned)(row % LANES));
        return item;
    default:
        item = finding_add_port(finding, layout, row);
        /* So that either port of a twin-port module names it. */
        PortId mate = judging->expression->table == &TABLE_MODULES
                          ? survey_module_mate(judging->survey, row)
                          : NO_ID;
        if (mate != NO_ID)
            item_add_place(item, layout, mate);
        return item;
    }
}

static void add_gap(const Judging *judging, uint64_t row, const char *reason)
{
    const Layout *layout = judging->survey->layout;
    RowKind kind = judging->expression->table->kind;
    if (kind == ROWS_HOSTS)
        finding_named_gap(judging->finding, layout->hosts[row].name, reason);
    else if (kind == ROWS_DEVICES)
        finding_node_gap(judging->finding, layout, row, reason);
    else
        finding_gap(judging->finding, layout, kind == ROWS_LANES ? row / LANES : row, reason);
}

/* Why the answer is NULL; or NULL if that is only because the row has no such thing. */
static const char *why_unknown(const Judging *judging, uint64_t row)
{
    bool absent = false;
    FOR_EACH_POINTER (const SqlColumn, column, judging->columns) {
        SqlType type = sql_read(judging->facts, column, row).type;
        if (type == SQL_UNKNOWN)
            return words_intern("%s is not known", column->name);
        absent |= type == SQL_ABSENT;
    }
    return absent ? NULL : "the condition is neither true nor false there";
}

/* A counter that sticks when it is full cannot show that the count is low. */
static const char *why_doubted(const Judging *judging, uint64_t row)
{
    FOR_EACH_POINTER (const SqlColumn, column, judging->counters) {
        SqlValue value = sql_read(judging->facts, column, row);
        if (value.type == SQL_WHOLE && field_is_saturated(column->which, (uint64_t)value.whole))
            return words_intern("%s is full, so the true count is not known", column->name);
    }
    return NULL;
}

static void judge_row(const Judging *judging, uint64_t row, Answer applies, Answer holds)
{
    bool known = applies == ANSWER_YES && holds != ANSWER_UNKNOWN;
    /* Where the condition is false, it does not matter whether the rule applies. */
    const char *doubt = holds == ANSWER_NO ? why_doubted(judging, row)
                        : known            ? NULL
                                           : why_unknown(judging, row);
    judging->finding->population += known || doubt;
    if (doubt)
        add_gap(judging, row, doubt);
    else if (known && holds == ANSWER_YES)
        add_item(judging, row)->detail = describe(judging, row);
}

static bool is_withheld(Facts *facts, const SqlRead *read)
{
    const SqlTable *table = view_table(read->view);
    if (table->is_known ? !table->is_known(facts) : view_rows(read->view)->len == 0)
        return true;
    bool unknown = false;
    const GArray *rows = view_rows(read->view);
    for (unsigned i = 0; read->column && i < rows->len; i++) {
        SqlValue value = sql_read(facts, read->column, g_array_index(rows, uint64_t, i));
        if (!sql_is_null(value))
            return false;
        unknown |= value.type == SQL_UNKNOWN;
    }
    return unknown;
}

/* coalesce(), EXISTS and count() turn NULL into an answer. So a reading that the evidence lacks
 * altogether is looked for apart from the answers. */
static void note_withheld(const Judging *judging, const GArray *reads)
{
    Finding *finding = judging->finding;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const SqlRead, read, reads) {
        bool whole_table = is_withheld(judging->facts, &(SqlRead){read->view, NULL});
        if (whole_table || (finding->population > 0 && is_withheld(judging->facts, read)))
            words_add_once(names, whole_table ? words_intern("the %s", view_table(read->view)->name)
                                              : words_keep(read->column->name));
    }
    if (names->len == 0 && (finding->population == 0 || !finding_read_nothing(finding)))
        return;
    const char *needs = judging->expression->needs ? judging->expression->needs
                        : names->len
                            ? words_intern("evidence that gives %s", words_list(names, names->len))
                            : words_intern("more evidence: %s", finding_gap_at(finding, 0)->reason);
    if (names->len > 0 &&
        (can_hide_null(judging->expression->where) || can_hide_null(judging->expression->only)))
        g_array_set_size(finding->items, 0);
    finding_needs(finding, finding->items->len ? COVERAGE_PARTIAL : COVERAGE_NONE, needs);
}

static bool is_doubtful(const SqlColumn *column, SqlValue value)
{
    return value.type == SQL_UNKNOWN || (value.type == SQL_WHOLE && column->is_reading &&
                                         field_is_saturated(column->which, (uint64_t)value.whole));
}

/* A subquery passes over the rows that lack a reading, and nothing shows whose answer that changes.
 * Tables of the past and of the design have holes by their nature. */
static void note_holes(const Judging *judging, const GArray *reads)
{
    const Expression *expression = judging->expression;
    FOR_EACH (const SqlRead, read, or_empty(judging->finding->needs ? NULL : reads)) {
        if (!read->column || !(is_in_subquery(expression->where, read->column->name) ||
                               is_in_subquery(expression->only, read->column->name)))
            continue;
        const SqlTable *table = view_table(read->view);
        const GArray *rows = view_rows(read->view);
        unsigned holes = 0;
        for (unsigned i = 0; !table->is_known && i < rows->len; i++)
            holes += is_doubtful(read->column, sql_read(judging->facts, read->column,
                                                        g_array_index(rows, uint64_t, i)));
        if (holes > 0)
            finding_named_gap(judging->finding, "its subquery",
                              words_intern("a subquery reads %s, which is not known at %s",
                                           read->column->name, words_count(holes, table->noun)));
    }
}

typedef struct {
    uint64_t row;
    Answer applies, holds;
} Exception;

/* Nearly every row is one that the rule is for, and passes it. Handing a row over costs more than
 * judging it, so SQLite hands over only the others. They come in the table's order. */
static bool find_exceptions(const Judging *judging, Database *database, GArray *exceptions,
                            GError **error)
{
    enum { ROW, APPLIES, HOLDS };
    const Expression *expression = judging->expression;
    const char *only = expression->only ? expression->only : "1";
    g_autofree char *select = g_strdup_printf(
        "SELECT " ROW_COLUMN
        ", (%s\n), iif((%s\n) IS FALSE, 0, (%s\n)) FROM %s WHERE iif((%s\n), (%s\n) IS NOT 0, 1)",
        only, only, expression->where, expression->table->name, only, expression->where);
    g_autoptr(sqlite3_stmt) statement =
        condition_prepare(database, select, judging->finding->rule, error);
    while (statement && database_step(database, statement, error)) {
        if (sqlite3_column_type(statement, HOLDS) == SQLITE_TEXT ||
            sqlite3_column_type(statement, APPLIES) == SQLITE_TEXT)
            return error_set(error, "its condition gives a text, and must be true or false");
        Exception exception = {(uint64_t)sqlite3_column_int64(statement, ROW),
                               condition_answer(statement, APPLIES),
                               condition_answer(statement, HOLDS)};
        g_array_append_val(exceptions, exception);
    }
    return !*error;
}

static bool judge_rows(const Judging *judging, Database *database, GError **error)
{
    const SqlTable *table = judging->expression->table;
    g_autoptr(GArray) exceptions = g_array_new(FALSE, FALSE, sizeof(Exception));
    if (!find_exceptions(judging, database, exceptions, error))
        return false;
    FOR_EACH (const SqlRead, read, database_reads(database)) {
        if (!read->column || view_table(read->view) != table)
            continue;
        g_ptr_array_add(judging->columns, (gpointer)read->column);
        if (read->column->is_reading && FIELDS[read->column->which].legacy_bits)
            g_ptr_array_add(judging->counters, (gpointer)read->column);
    }
    const GArray *rows = view_rows(database_view(database, table->name));
    unsigned next = 0;
    FOR_EACH_VALUE (uint64_t, row, rows) {
        Exception answers = {row, ANSWER_YES, ANSWER_NO};
        if (next < exceptions->len && g_array_index(exceptions, Exception, next).row == row)
            answers = g_array_index(exceptions, Exception, next++);
        if (answers.applies != ANSWER_NO)
            judge_row(judging, row, answers.applies, answers.holds);
    }
    return next == exceptions->len ||
           error_set(error, "its rows came in another order than the table's");
}

void expression_run(const Survey *survey, Finding *finding)
{
    const Expression *expression = &finding->rule->check->expression;
    g_autoptr(GError) error = NULL;
    g_autoptr(Database) database = database_open(survey, SQL_FOR_RULE);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    const Judging judging = {survey,  finding, expression, database_facts(database),
                             columns, counters};
    /* After one failure the command is lost, and no further budget is spent. */
    if (!rules_ran_well(survey->rules, &error) || !judge_rows(&judging, database, &error)) {
        expression_fail(survey, finding, expression->origin, error);
        return;
    }
    note_withheld(&judging, database_reads(database));
    note_holes(&judging, database_reads(database));
    if (!survey->whole && !finding->needs && finding_has_trait(finding, TRAIT_OWN))
        finding_named_gap(finding, "the rest of the fabric", "only part of the fabric was read");
}
