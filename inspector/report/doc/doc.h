/* A report as a list of blocks, which is built once and written as HTML or as Markdown. A Page
 * (page.h) writes the same prose and tables to a Doc or to a terminal. Whatever goes in is text,
 * and each back end keeps it so. Strings are interned. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { INK_PLAIN, INK_BOLD, INK_DIM, INK_GOOD, INK_WARN, INK_BAD } Ink;

typedef enum {
    BLOCK_SECTION,
    BLOCK_HEADING, /* within a section */
    BLOCK_LEAD,    /* the paragraph that says what the report comes to */
    BLOCK_PARAGRAPH,
    BLOCK_BULLET,
    BLOCK_CODE,    /* one line, with its spaces */
    BLOCK_FIGURE,  /* a headline number: its cells are a label, the number and a remark */
    BLOCK_TABLE,   /* its first row holds the heads */
    BLOCK_DRAWING, /* markup, which only a page shows */
} BlockKind;

typedef struct {
    const char *text;
    Ink ink;
    bool is_finding; /* the text is a finding's label, and chooses it on the map */
    bool is_code;    /* Markdown shows the whole cell as one code span */
    bool is_numeric; /* of a head: its column is set to the right */
} Span;

typedef struct {
    BlockKind kind;
    Span span;
    bool indented;
    GArray *cells; /* of Span, row by row */
    unsigned columns;
    GString *markup;
    const char *anchor; /* of a drawing that is a whole section, with `span` as its title */
} Block;

typedef struct Doc {
    const char *kind; /* "Fabric inspection report" */
    const char *title;
    const char *basis; /* what it rests on, in a line */
    bool simulated;
    GArray *blocks;
} Doc;

Doc *doc_new(const char *kind, const char *title, const char *basis, bool simulated);
void doc_free(Doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doc, doc_free)

/* The block is borrowed, and valid until the next is added. */
Block *doc_add(Doc *doc, BlockKind kind, Ink ink, const char *format, ...) G_GNUC_PRINTF(4, 5);
#define doc_section(doc, ...) doc_add(doc, BLOCK_SECTION, INK_PLAIN, __VA_ARGS__)
#define doc_heading(doc, ...) doc_add(doc, BLOCK_HEADING, INK_PLAIN, __VA_ARGS__)
#define doc_paragraph(doc, ...) doc_add(doc, BLOCK_PARAGRAPH, INK_PLAIN, __VA_ARGS__)
#define doc_note(doc, ...) doc_add(doc, BLOCK_PARAGRAPH, INK_DIM, __VA_ARGS__)
#define doc_bullet(doc, ...) doc_add(doc, BLOCK_BULLET, INK_PLAIN, __VA_ARGS__)

void doc_figure(Doc *doc, Ink ink, const char *label, const char *number, const char *remark);

/* Starts a table, which the cells then fill. "Layer|>Score" names two columns, the last numeric. */
void doc_table(Doc *doc, const char *heads);
void doc_cell(Doc *doc, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
void doc_finding_cell(Doc *doc, const char *label); /* for one that the map shows */
void doc_code_cell(Doc *doc, const char *text);

/* A plain cell for each text. */
#define DOC_CELLS(doc, ...) doc_cells(doc, (const char *const[]){__VA_ARGS__, NULL})
void doc_cells(Doc *doc, const char *const *texts);

/* To a tenth, or a dash if it is not a number. */
void doc_number_cell(Doc *doc, double number);
#define DOC_DASH "–"

/* Adds a drawing, and returns the string, which the Doc owns, to write it in with html_write. */
GString *doc_drawing(Doc *doc);
GString *doc_drawn_section(Doc *doc, const char *anchor, const char *title);

void doc_write_html(const Doc *doc, GString *out);
void doc_write_markdown(const Doc *doc, GString *out);
void doc_write_markdown_blocks(const Doc *doc, GString *out); /* without its title and basis */

#define DOC_SIMULATED "This report is of a twin, and is no evidence about real equipment."

static inline const Block *doc_block(const Doc *doc, unsigned index)
{
    return &g_array_index(doc->blocks, Block, index);
}

static inline const Span *block_cell(const Block *block, unsigned index)
{
    return &g_array_index(block->cells, Span, index);
}
