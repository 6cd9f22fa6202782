#include "inspector/report/doc/page_table.h"

#include "models/base/words.h"

#include <string.h>

enum { GAP = 2, NARROWEST_TEXT = 12 };

typedef struct {
    unsigned width;
    unsigned cells; /* the width that its cells need, and its head on two lines */
    unsigned least; /* the width to which it may be wrapped */
} Column;

static unsigned letters(const char *start, const char *end)
{
    return (unsigned)g_utf8_strlen(start, end - start);
}

static unsigned length(const char *text)
{
    return (unsigned)g_utf8_strlen(text, -1);
}

/* Interned. */
static const char *shown_text(const Block *table, unsigned index)
{
    g_autofree char *printable = words_printable(block_cell(table, index)->text);
    return g_str_equal(printable, DOC_DASH) ? "-" : words_keep(printable);
}

/* Takes from `*text` the words that fit `width`, and at least one. Interned. */
static const char *take_line(const char **text, unsigned width)
{
    const char *start = *text;
    const char *end = strchrnul(start + strspn(start, " "), ' ');
    while (*end && letters(start, strchrnul(end + 1, ' ')) <= width)
        end = strchrnul(end + 1, ' ');
    *text = *end ? end + 1 : end;
    return words_intern("%.*s", (int)(end - start), start);
}

static unsigned two_line_width(const char *head)
{
    unsigned width = length(head);
    for (const char *space = strchr(head, ' '); space; space = strchr(space + 1, ' '))
        width = MIN(width, MAX(letters(head, space), length(space + 1)));
    return width;
}

static unsigned longest_word(const char *text)
{
    unsigned longest = 0;
    while (*text) {
        unsigned word = length(take_line(&text, 0));
        longest = MAX(longest, word);
    }
    return longest;
}

static Column measure_column(const Block *table, unsigned index)
{
    const char *head = shown_text(table, index);
    Column column = {.cells = two_line_width(head)};
    column.least = MAX(column.cells, NARROWEST_TEXT);
    for (unsigned i = index + table->columns; i < table->cells->len; i += table->columns) {
        const char *text = shown_text(table, i);
        unsigned unbroken =
            block_cell(table, index)->is_numeric ? length(text) : longest_word(text);
        column.cells = MAX(column.cells, length(text));
        column.least = MAX(column.least, unbroken);
    }
    column.width = MAX(column.cells, length(head));
    return column;
}

static unsigned total_width(const Column *columns, unsigned count)
{
    unsigned total = GAP * (count - 1);
    for (unsigned c = 0; c < count; c++)
        total += columns[c].width;
    return total;
}

static void fit_columns(Column *columns, unsigned count, unsigned room)
{
    if (total_width(columns, count) <= room)
        return;
    for (unsigned c = 0; c < count; c++)
        columns[c].width = columns[c].cells;
    while (total_width(columns, count) > room) {
        Column *widest = NULL;
        for (Column *column = columns; column < columns + count; column++)
            if (column->width > column->least && (!widest || column->width >= widest->width))
                widest = column;
        if (!widest)
            return;
        widest->width--;
    }
}

/* `first` is the index of the row's first cell. */
static void write_row(Page *page, unsigned indent, const Block *table, const Column *columns,
                      unsigned first)
{
    g_autofree const char **unwritten = g_new(const char *, table->columns);
    for (unsigned c = 0; c < table->columns; c++)
        unwritten[c] = shown_text(table, first + c);
    for (bool more = true; more; page_newline(page)) {
        more = false;
        for (unsigned c = 0, left = indent; c < table->columns; left += columns[c++].width + GAP) {
            const char *line = take_line(&unwritten[c], columns[c].width);
            more |= *unwritten[c] != '\0';
            if (!*line)
                continue;
            bool to_right = block_cell(table, c)->is_numeric;
            page_tab(page, to_right ? left + columns[c].width - length(line) : left);
            page_write(page, first == 0 ? INK_DIM : block_cell(table, first + c)->ink, "%s", line);
        }
    }
}

Doc *page_table(Page *page, const char *heads)
{
    Doc *doc = page->doc ? page->doc : doc_new(NULL, NULL, NULL, false);
    doc_table(doc, heads);
    return doc;
}

void page_end_table(Page *page, unsigned indent, Doc *table)
{
    if (page->doc)
        return;
    const Block *block = doc_block(table, 0);
    g_autofree Column *columns = g_new(Column, block->columns);
    for (unsigned c = 0; c < block->columns; c++)
        columns[c] = measure_column(block, c);
    fit_columns(columns, block->columns, page->width - MIN(indent, page->width));
    for (unsigned first = 0; first < block->cells->len; first += block->columns)
        write_row(page, indent, block, columns, first);
    doc_free(table);
}
