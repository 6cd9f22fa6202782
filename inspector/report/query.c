#include "inspector/report/query.h"

#include "inspector/report/doc/page_table.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/table.h"

#include <inttypes.h>

enum { GAP = 2, WIDEST_COLUMN = 100 };

/* Results can have millions of cells, so nothing here is interned or kept as a tree. */
typedef struct {
    sqlite3_stmt *statement;
    int count;
    GPtrArray *heads; /* each is another */
    GString *out;
} Writer;

static void name_columns(Writer *writer)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < writer->count; i++) {
        const char *name = sqlite3_column_name(writer->statement, i);
        const char *head = words_keep(name);
        for (unsigned number = 2; !g_hash_table_add(taken, (gpointer)head); number++)
            head = words_intern("%s_%u", name, number);
        g_ptr_array_add(writer->heads, (gpointer)head);
    }
}

static void append_number(GString *out, SqlValue value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (value.type == SQL_WHOLE)
        snprintf(text, sizeof text, "%" PRId64, value.whole);
    else /* a sum of counters keeps its digits */
        snprintf(text, sizeof text, "%.*g", fabs(value.real) < 1e12 ? 12 : 17, value.real);
    g_string_append(out, text);
}

static void append_json_text(GString *out, const char *text)
{
    const char *c = text;
    while (*c >= ' ' && *c <= '~' && *c != '"' && *c != '\\')
        c++;
    if (!*c) {
        g_string_append_c(g_string_append(g_string_append_c(out, '"'), text), '"');
        return;
    }
    g_autoptr(json_t) string = json_text(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(out, dumped);
    free(dumped);
}

static void write_json_row(const Writer *writer, size_t index)
{
    GString *out = writer->out;
    g_string_append(out, index ? ",\n    {" : "\n    {");
    for (int i = 0; i < writer->count; i++) {
        SqlValue value = database_value(writer->statement, i);
        append_json_text(g_string_append(out, i ? ", " : ""), writer->heads->pdata[i]);
        g_string_append(out, ": ");
        if (value.type == SQL_TEXT)
            append_json_text(out, value.text);
        else if (sql_is_null(value) || (value.type == SQL_REAL && isinf(value.real)))
            g_string_append(out, "null");
        else
            append_number(out, value);
    }
    g_string_append_c(out, '}');
}

/* Cell by cell, since only text may get the mark that keeps a spreadsheet from running it. */
static void write_csv_row(const Writer *writer)
{
    for (int i = 0; i < writer->count; i++) {
        SqlValue value = database_value(writer->statement, i);
        g_string_append(writer->out, i ? "," : "");
        if (value.type == SQL_TEXT) {
            csv_append_row(writer->out, &value.text, 1);
            g_string_truncate(writer->out, writer->out->len - 1);
        } else if (!sql_is_null(value)) {
            append_number(writer->out, value);
        }
    }
    g_string_append_c(writer->out, '\n');
}

/* A table's cells wait in `out`, each behind a mark of its side and ending in a newline. */
static void keep_text(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *printable = words_printable(valid);
    g_string_append_c(g_string_append(g_string_append_c(out, '<'), printable), '\n');
}

static void keep_row(const Writer *writer)
{
    for (int i = 0; i < writer->count; i++) {
        SqlValue value = database_value(writer->statement, i);
        if (value.type == SQL_TEXT) {
            keep_text(writer->out, value.text);
        } else if (sql_is_null(value)) {
            g_string_append(writer->out, "-NULL\n");
        } else {
            append_number(g_string_append_c(writer->out, '>'), value);
            g_string_append_c(writer->out, '\n');
        }
    }
}

static void append_spaces(GString *out, long count)
{
    for (; count > 0; count--)
        g_string_append_c(out, ' ');
}

/* Nothing is wrapped or cut. A very long cell pushes the rest of its own row aside. */
static void lay_out(const GString *cells, size_t count, GString *out)
{
    g_autofree long *widths = g_new0(long, count);
    g_autofree bool *numeric = g_new0(bool, count);
    size_t i = 0;
    for (const char *cell = cells->str, *end = NULL; (end = strchr(cell, '\n'));
         cell = end + 1, i = (i + 1) % count) {
        widths[i] = MIN(MAX(widths[i], g_utf8_strlen(cell + 1, end - cell - 1)), WIDEST_COLUMN);
        numeric[i] |= *cell == '>';
    }
    for (const char *cell = cells->str, *end = NULL; (end = strchr(cell, '\n'));
         cell = end + 1, i = (i + 1) % count) {
        long spare = widths[i] - g_utf8_strlen(cell + 1, end - cell - 1);
        append_spaces(out, numeric[i] ? spare : 0);
        g_string_append_len(out, cell + 1, end - cell - 1);
        if (i + 1 < count)
            append_spaces(out, GAP + (numeric[i] ? 0 : MAX(spare, 0)));
        else
            g_string_append_c(out, '\n');
    }
}

bool query_write(Database *database, sqlite3_stmt *statement, RowsForm form, Page *page,
                 GError **error)
{
    g_autoptr(GPtrArray) heads = g_ptr_array_new();
    g_autoptr(GString) cells = g_string_new(NULL);
    Writer writer = {statement, sqlite3_column_count(statement), heads,
                     form == ROWS_AS_TABLE ? cells : page->out};
    name_columns(&writer);
    if (form == ROWS_AS_JSON)
        g_string_append_printf(writer.out, "{\n  \"schema\": %d,\n  \"rows\": [", JSON_SCHEMA);
    else if (form == ROWS_AS_CSV)
        csv_append_row(writer.out, (const char *const *)heads->pdata, heads->len);
    for (unsigned i = 0; form == ROWS_AS_TABLE && i < heads->len; i++)
        keep_text(cells, heads->pdata[i]);
    size_t rows = 0;
    for (; database_step(database, statement, error); rows++) {
        if (form == ROWS_AS_JSON)
            write_json_row(&writer, rows);
        else if (form == ROWS_AS_CSV)
            write_csv_row(&writer);
        else
            keep_row(&writer);
        if (writer.out->len > (form == ROWS_AS_TABLE ? SQL_TABLE_BYTES : SQL_RESULT_BYTES))
            return error_set(
                error, "its result is larger than the limit of %s%s",
                words_bytes(form == ROWS_AS_TABLE ? SQL_TABLE_BYTES : SQL_RESULT_BYTES),
                form == ROWS_AS_TABLE ? " for a table; --csv and --json take more" : "");
    }
    if (*error)
        return false;
    if (form == ROWS_AS_JSON)
        g_string_append(writer.out, rows ? "\n  ]\n}\n" : "]\n}\n");
    if (form == ROWS_AS_TABLE) {
        lay_out(cells, MAX(heads->len, 1), page->out);
        page_line(page, 0, INK_DIM, "(%s%s)", words_count(rows, "row"),
                  database_facts(database)->survey->evidence->simulated ? ", simulated" : "");
    }
    return true;
}

static const char *type_words(const SqlColumn *column)
{
    static const char *const TYPES[] = {
        [SQL_WHOLE] = "whole",     [SQL_REAL] = "real",       [SQL_TEXT] = "text",
        [SQL_COUNTER] = "counter", [SQL_VERSION] = "version", [SQL_DATE] = "date"};
    return column->words ? "word" : TYPES[column->type];
}

static GPtrArray *words_of(const SqlColumn *column)
{
    GPtrArray *words = g_ptr_array_new();
    for (const char *const *word = column->words; word && *word; word++)
        g_ptr_array_add(words, (gpointer)*word);
    return words;
}

void schema_text(Page *page, const Database *database)
{
    page_paragraph(
        page, 0, INK_PLAIN,
        "NULL is what was not read, or does not exist there. Text compares without regard to case, "
        "versions number by number, and speeds and tiers in their order.");
    FOR_EACH_POINTER (const View, view, database_views(database)) {
        const GArray *columns = sql_columns(view_table(view));
        page_heading(page, view_table(view)->name);
        page_paragraph(page, 2, INK_PLAIN, "%s.", view_table(view)->help);
        Doc *table = page_table(page, "Column|Type|Meaning");
        FOR_EACH (const SqlColumn, column, columns) {
            g_autoptr(GPtrArray) words = words_of(column);
            if (!column->hidden)
                DOC_CELLS(table, column->name, type_words(column),
                          words->len ? words_intern("%s. One of %s", column->help,
                                                    words_list(words, words->len))
                                     : column->help);
        }
        page_end_table(page, 2, table);
    }
}

json_t *schema_json(const Database *database)
{
    json_t *tables = json_array();
    FOR_EACH_POINTER (const View, view, database_views(database)) {
        const GArray *columns = sql_columns(view_table(view));
        json_t *listed = json_array();
        FOR_EACH (const SqlColumn, column, columns) {
            g_autoptr(GPtrArray) words = words_of(column);
            json_array_append_new(listed,
                                  json_pack("{ss ss ss so sb}", "name", column->name, "type",
                                            type_words(column), "meaning", column->help, "words",
                                            json_texts(words), "hidden", column->hidden));
        }
        json_array_append_new(tables,
                              json_pack("{ss ss so}", "name", view_table(view)->name, "meaning",
                                        view_table(view)->help, "columns", listed));
    }
    return json_pack("{si so}", "schema", JSON_SCHEMA, "tables", tables);
}
