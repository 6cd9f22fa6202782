#include "inspector/report/doc/page.h"

#include "models/base/words.h"

#include <math.h>

/* Whatever is indented further belongs to what comes before it. */
enum { MARGIN = 2 };

static const char *const INK_CODES[] = {[INK_BOLD] = "1",
                                        [INK_DIM] = "2",
                                        [INK_GOOD] = "1;32",
                                        [INK_WARN] = "1;33",
                                        [INK_BAD] = "1;31"};

static void append(Page *page, Ink ink, const char *printable)
{
    if (page->doc)
        page->line = words_intern("%s%s", page->line ? page->line : "", printable);
    else if (page->colour && ink != INK_PLAIN)
        g_string_append_printf(page->out, "\033[%sm%s\033[0m", INK_CODES[ink], printable);
    else
        g_string_append(page->out, printable);
    page->column += g_utf8_strlen(printable, -1);
}

void page_write(Page *page, Ink ink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = words_printable(text);
    append(page, ink, printable);
}

void page_tab(Page *page, unsigned column)
{
    if (page->column > 0)
        column = MAX(column, page->column + 1);
    else if (page->doc)
        return;
    g_autofree char *padding = g_strnfill(column - page->column, ' ');
    append(page, INK_PLAIN, padding);
}

void page_newline(Page *page)
{
    if (!page->doc)
        g_string_append_c(page->out, '\n');
    else if (page->line)
        doc_add(page->doc, BLOCK_CODE, INK_PLAIN, "%s", page->line);
    page->line = NULL;
    page->column = 0;
}

void page_line(Page *page, unsigned indent, Ink ink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    page_tab(page, indent);
    page_write(page, ink, "%s", text);
    page_newline(page);
}

void page_paragraph(Page *page, unsigned indent, Ink ink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (page->doc) {
        page_newline(page);
        doc_add(page->doc, BLOCK_PARAGRAPH, ink, "%s", text)->indented = indent > MARGIN;
        return;
    }
    g_autofree char *printable = words_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    for (char **word = words; *word; word++) {
        if (page->column > indent && page->column + 1 + g_utf8_strlen(*word, -1) > page->width)
            page_newline(page);
        page_tab(page, indent);
        append(page, ink, *word);
    }
    page_newline(page);
}

void page_bullet(Page *page, unsigned indent, const char *text)
{
    if (page->doc) {
        doc_bullet(page->doc, "%s", text)->indented = indent > MARGIN;
        return;
    }
    page_tab(page, indent);
    page_write(page, INK_PLAIN, "-");
    page_paragraph(page, indent + 2, INK_PLAIN, "%s", text);
}

void page_heading(Page *page, const char *title)
{
    page_newline(page);
    if (page->doc)
        doc_add(page->doc, page->starts_sections ? BLOCK_SECTION : BLOCK_HEADING, INK_PLAIN, "%s",
                title);
    else
        page_paragraph(page, 0, INK_BOLD, "%s", title);
}

void page_subheading(Page *page, const char *title)
{
    page_newline(page);
    if (page->doc)
        doc_heading(page->doc, "%s", title);
    else
        page_paragraph(page, MARGIN, INK_BOLD, "%s", title);
}

Page doc_page(Doc *doc, BlockKind heading)
{
    return (Page){.doc = doc, .starts_sections = heading == BLOCK_SECTION};
}
