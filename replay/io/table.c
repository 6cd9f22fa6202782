#include "replay/io/table.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <csv.h>
#include <string.h>

#define FORMULA_STARTS "=+-@\t\r"

enum { HEADING_SEARCH_ROWS = 30 };

static void row_clear(gpointer row)
{
    g_ptr_array_unref(((Row *)row)->cells);
}

Table *table_new(const char *path)
{
    Table *table = g_new(Table, 1);
    *table = (Table){.path = words_keep(path),
                     .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                     .store = g_string_chunk_new(1 << 16)};
    g_array_set_clear_func(table->rows, row_clear);
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->rows);
    g_string_chunk_free(table->store);
    g_free(table);
}

void table_set(Table *table, unsigned line, unsigned column, const char *text, size_t length)
{
    if (length == 0)
        return;
    if (column >= MOST_TABLE_COLUMNS) {
        if (!table->loss)
            table_lose(table, line,
                       words_intern("the row is past the limit of %s",
                                    words_count(MOST_TABLE_COLUMNS, "column")));
        return;
    }
    char *cell = g_string_chunk_insert_len(table->store, text, (gssize)length);
    text_make_spaces_plain(cell);
    g_strstrip(cell);
    if (cell[0] == '\'' && cell[1] && strchr(FORMULA_STARTS, cell[1]))
        cell++;
    if (cell[0] == '=' && cell[1] == '"' && strchr(cell + 2, '"') == strchr(cell, '\0') - 1) {
        *strrchr(cell, '"') = '\0'; /* ="0012" is how an export keeps a number as text */
        cell = g_strstrip(cell + 2);
    }
    if (!*cell)
        return;
    if (table->rows->len == 0 || table_row(table, table->rows->len - 1)->line != line)
        g_array_append_val(table->rows, ((Row){.line = line, .cells = g_ptr_array_new()}));
    GPtrArray *cells = table_row(table, table->rows->len - 1)->cells;
    g_ptr_array_set_size(cells, (gint)MAX(column + 1, cells->len));
    cells->pdata[column] = cell;
}

void table_lose(Table *table, unsigned line, const char *how)
{
    if (table->loss)
        return;
    table->loss_line = line;
    table->loss = how;
}

bool table_is_whole(const Table *table, GError **error)
{
    return !table->loss || error_at(error, table->path, table->loss_line, "%s", table->loss);
}

/* Decimal commas can outnumber semicolons, so the separator is the one that most lines share. */
static char find_separator(const TextFile *file, unsigned first, unsigned end)
{
    char best = ',';
    unsigned most = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        unsigned lines = 0;
        for (unsigned i = first; i < MIN(end, first + 2 * HEADING_SEARCH_ROWS); i++)
            lines += strchr(file->lines[i], *separator) != NULL;
        if (lines > most) {
            most = lines;
            best = *separator;
        }
    }
    return best;
}

typedef struct {
    Table *table;
    unsigned line; /* where the current row began */
    unsigned index;
    unsigned column;
    unsigned widest; /* the most cells in a row so far */
    bool row_ended;
} CsvPosition;

static void on_cell(void *text, size_t length, void *context)
{
    CsvPosition *at = context;
    table_set(at->table, at->line, at->column++, text, length);
}

static void on_row_end(int terminator G_GNUC_UNUSED, void *context)
{
    CsvPosition *at = context;
    GArray *rows = at->table->rows;
    if (rows->len > 0 && table_row(at->table, rows->len - 1)->line == at->line)
        g_array_index(rows, Row, rows->len - 1).index = at->index;
    at->widest = MAX(at->widest, at->column);
    at->column = 0;
    at->row_ended = true;
}

/* Whether a line within a quoted cell has the cells of a whole row. Prose has a space after a
 * comma. */
static bool looks_like_row(const char *line, char separator, unsigned columns)
{
    unsigned cells = 1;
    for (; *line && *line != '"'; line++)
        cells += *line == separator && line[1] != ' ';
    return columns > 1 && cells >= columns;
}

Table *table_from_csv(const TextFile *file, unsigned first, unsigned end)
{
    CsvPosition at = {.table = table_new(file->path), .row_ended = true};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    char separator = find_separator(file, first, end);
    csv_set_delim(&parser, separator);
    unsigned swallowed = 0;
    for (unsigned i = first; i < end; i++) {
        if (at.row_ended) {
            at.index = i;
            at.line = text_file_line(file, i);
        } else if (!swallowed && looks_like_row(file->lines[i], separator, at.widest)) {
            swallowed = text_file_line(file, i);
        }
        at.row_ended = false;
        const char *line = text_file_whole_line(file, i); /* a leading tab is an empty cell */
        csv_parse(&parser, line, strchrnul(line, '\n') - line, on_cell, on_row_end, &at);
        csv_parse(&parser, "\n", 1, on_cell, on_row_end, &at);
        if (swallowed && at.row_ended && !at.table->loss)
            table_lose(at.table, at.line,
                       words_intern("a quote mark in this row stays open until line %u, and "
                                    "swallows the rows up to there",
                                    text_file_line(file, i)));
    }
    if (!at.row_ended)
        table_lose(at.table, at.line, "a quote mark in this row is never closed");
    csv_fini(&parser, on_cell, on_row_end, &at);
    csv_free(&parser);
    return at.table;
}

int column_from_letters(const char *reference)
{
    int column = 0;
    for (unsigned i = 0; i < 3 && g_ascii_isupper(*reference); i++)
        column = 26 * column + *reference++ - 'A' + 1;
    return *reference && !g_ascii_isdigit(*reference) ? NO_COLUMN : column - 1;
}

const char *row_cell(const Row *row, int column)
{
    return column >= 0 && (unsigned)column < row->cells->len ? row->cells->pdata[column] : NULL;
}

/* The next letter or digit of any script, in lower case; 0 at the end of the text or at `stop`. */
static gunichar next_letter(const char **text, char stop)
{
    while (**text && **text != stop) {
        gunichar letter = g_utf8_get_char(*text);
        *text = g_utf8_find_next_char(*text, NULL);
        if (g_unichar_isalnum(letter))
            return g_unichar_tolower(letter);
    }
    return 0;
}

/* `name` ends at a bar or at its end. */
static bool heading_is(const char *heading, const char *name)
{
    for (;;) {
        gunichar letter = next_letter(&heading, '\0');
        if (letter != next_letter(&name, '|'))
            return false;
        if (!letter)
            return true;
    }
}

int row_find(const Row *heading, const char *names, int after)
{
    for (const char *name = names; name; name = strchr(name, '|') ? strchr(name, '|') + 1 : NULL)
        for (int column = after + 1; column < (int)heading->cells->len; column++)
            if (row_cell(heading, column) && heading_is(row_cell(heading, column), name))
                return column;
    return NO_COLUMN;
}

bool row_repeats(const Row *row, const Row *heading)
{
    for (int column = 0; column < (int)row->cells->len; column++)
        if (g_strcmp0(row_cell(row, column), row_cell(heading, column)) != 0)
            return false;
    return true;
}

bool row_is_total(const Row *row)
{
    for (int column = 0; column < (int)row->cells->len; column++)
        if (row_cell(row, column) &&
            scan_matches(
                row_cell(row, column),
                "(?i)^((grand|sub)[ -]?)?totals?\\b|^(\\w+ ){0,2}(sub-?)?totals?:?$|^sum$"))
            return true;
    return false;
}

int table_find_heading(const Table *table, const char *const *required)
{
    for (unsigned index = 0; index < MIN(table->rows->len, HEADING_SEARCH_ROWS); index++) {
        const char *const *names = required;
        while (*names && row_find(table_row(table, index), *names, NO_COLUMN) != NO_COLUMN)
            names++;
        if (!*names)
            return (int)index;
    }
    return -1;
}

static void append_cell(GString *out, const char *given)
{
    g_autofree char *text = words_printable(given);
    bool is_number = *text == '-' && text[1] && !text[1 + strspn(text + 1, G_CSET_DIGITS ".")];
    g_autofree char *safe =
        g_strconcat(*text && strchr(FORMULA_STARTS, *text) && !is_number ? "'" : "", text, NULL);
    if (!strpbrk(safe, ",;\"")) {
        g_string_append(out, safe);
        return;
    }
    size_t start = out->len;
    size_t size = csv_write(NULL, 0, safe, strlen(safe));
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, safe, strlen(safe));
}

void csv_append_row(GString *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append_cell(out, cells[i] ? cells[i] : "");
        g_string_append_c(out, i + 1 < count ? ',' : '\n');
    }
}
