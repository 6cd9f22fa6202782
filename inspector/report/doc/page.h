/* Text for a terminal: wrapped, optionally coloured, and safe whatever a fabric calls its nodes. */
#pragma once

#include "inspector/report/doc/doc.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GString *out;
    bool colour;
    unsigned width; /* in columns */
    unsigned column;

    /* Set by doc_page, and then there is no `out`. */
    struct Doc *doc;
    bool starts_sections;
    const char *line; /* what has been written of it; interned */
} Page;

/* Control characters in the text are shown as escapes. */
void page_write(Page *page, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Pads to `column`, with at least one space if the line has anything in it. */
void page_tab(Page *page, unsigned column);
void page_newline(Page *page);

/* A whole line from `indent`. It is never wrapped, so that it can be copied or searched for. */
void page_line(Page *page, unsigned indent, Ink ink, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Writes from `indent`, wraps there, and ends the line. */
void page_paragraph(Page *page, unsigned indent, Ink ink, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A paragraph behind a dash. */
void page_bullet(Page *page, unsigned indent, const char *text);

/* A blank line and a bold title. */
void page_heading(Page *page, const char *title);

/* A title within a section, after a blank line. */
void page_subheading(Page *page, const char *title);

/* A Page whose headings, paragraphs, bullets and lines become blocks, so that prose is written once
 * for the terminal and for documents. Its headings become blocks of the kind `heading`. */
Page doc_page(Doc *doc, BlockKind heading);
