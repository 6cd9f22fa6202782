/* Rows of text cells, as a CSV file or a spreadsheet holds them. Columns are found by name. Free a
 * table with table_free; its rows and cells belong to it. */
#pragma once

#include "replay/io/text_file.h"

typedef struct {
    unsigned line; /* in the file, or the row's number in the sheet */
    GPtrArray *cells;
    unsigned index; /* of a CSV row: its first line among the TextFile's lines */
} Row;

typedef struct {
    const char *path;
    GArray *rows; /* of Row; blank rows are left out */
    GStringChunk *store;
    bool hidden;        /* a sheet that its workbook does not show; it has no rows here */
    unsigned loss_line; /* where cells were first lost, or 0 */
    const char *loss;   /* how; interned */
} Table;

Table *table_new(const char *path);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Sets a cell, which must lie after all cells set so far. White space around it is dropped. */
void table_set(Table *table, unsigned line, unsigned column, const char *text, size_t length);

/* Reads lines `first` up to `end` (counted from 0), separated by commas, semicolons or tabs. */
Table *table_from_csv(const TextFile *file, unsigned first, unsigned end);

/* Records that cells were lost. The first loss stands. */
void table_lose(Table *table, unsigned line, const char *how);

/* False, with an error, if cells were lost. Any text splits into cells, so ask only once the table
 * has been recognised. */
bool table_is_whole(const Table *table, GError **error);

static inline const Row *table_row(const Table *table, unsigned index)
{
    return &g_array_index(table->rows, Row, index);
}

enum { NO_COLUMN = -1 };

/* The column of a reference such as "AB" or "AB12", counted from 0; or NO_COLUMN. */
int column_from_letters(const char *reference);

/* NULL for NO_COLUMN or an empty cell. */
const char *row_cell(const Row *row, int column);

/* The column whose heading is one of `names` ("a|b|c", the best first), comparing only letters and
 * digits and ignoring case; or NO_COLUMN. Of repeated headings, the first after `after`. */
int row_find(const Row *heading, const char *names, int after);

/* Whether the row is the heading again, as at the top of each printed page. */
bool row_repeats(const Row *row, const Row *heading);

/* Whether a cell says that the row sums up others. */
bool row_is_total(const Row *row);

/* The index of the first row near the top that has all the NULL-terminated `required` columns, so
 * that title rows are passed over; or -1. */
int table_find_heading(const Table *table, const char *const *required);

/* Appends one CSV row. A cell that a spreadsheet would run as a formula gets a leading quote mark,
 * which table_set takes off again. Control codes become escapes. NULL cells are empty. */
void csv_append_row(GString *out, const char *const *cells, size_t count);
#define CSV_APPEND(out, ...)                                                                       \
    csv_append_row(out, (const char *const[]){__VA_ARGS__},                                        \
                   G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))
