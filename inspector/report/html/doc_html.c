/* A Doc as one page. assets/document.css gives the classes their look. */
#include "inspector/report/doc/doc.h"
#include "inspector/report/html/writer.h"
#include "models/base/words.h"

/* A cell with less text than this stays on one line. */
enum { SHORT_TEXT = 22, FEWEST_SECTIONS_LISTED = 5 };

static const char *const INKS[] = {"plain", "bold", "dim", "good", "warn", "bad"};

static void write_cell(GString *out, const Span *cell, const Span *head)
{
    bool is_short = strlen(cell->text) < SHORT_TEXT;
    html_write(out, "<td class=\"%s%s%s\" data-head=\"%s\">", INKS[cell->ink],
               head->is_numeric ? " number" : "", is_short ? " short" : "", head->text);
    if (cell->is_finding)
        html_write(
            out,
            "<button type=\"button\" data-finding=\"%s\" title=\"Show on the map\">%s</button>",
            cell->text, cell->text);
    else
        html_write(out, "<span>%s</span>", cell->text);
    html_write(out, "</td>");
}

/* On a narrow screen, a table that needs the room shows each row as a list. */
static void write_table(GString *out, const Block *table)
{
    unsigned room = 0;
    for (unsigned c = 0; c < table->columns; c++)
        room += block_cell(table, c)->is_numeric ? 1 : 2;
    html_write(out, "<table class=\"sheet%s\">\n<thead><tr>", room > 5 ? " broad" : "");
    for (unsigned c = 0; c < table->columns; c++)
        html_write(out, "<th scope=\"col\" class=\"%s\">%s</th>",
                   block_cell(table, c)->is_numeric ? "number" : "plain",
                   block_cell(table, c)->text);
    html_write(out, "</tr></thead>\n<tbody>\n");
    for (unsigned row = table->columns; row < table->cells->len; row += table->columns) {
        html_write(out, "<tr>");
        for (unsigned c = 0; c < table->columns; c++)
            write_cell(out, block_cell(table, row + c), block_cell(table, c));
        html_write(out, "</tr>\n");
    }
    html_write(out, "</tbody></table>\n");
}

static void write_block(GString *out, const Block *block, unsigned index)
{
    const char *text = block->span.text;
    const char *ink = INKS[block->span.ink];
    const char *indent = block->indented ? " indented" : "";
    switch (block->kind) {
    case BLOCK_SECTION:
        html_write(out, "<h2 id=\"part-%u\">%s</h2>\n", index, text);
        break;
    case BLOCK_HEADING:
        html_write(out, "<h3 class=\"%s\">%s</h3>\n", ink, text);
        break;
    case BLOCK_LEAD:
        html_write(out, "<p class=\"lead\">%s</p>\n", text);
        break;
    case BLOCK_PARAGRAPH:
        html_write(out, "<p class=\"%s%s\">%s</p>\n", ink, indent, text);
        break;
    case BLOCK_BULLET:
        html_write(out, "<li class=\"%s%s\">%s</li>\n", ink, indent, text);
        break;
    case BLOCK_CODE:
        html_write(out, "%s\n", text);
        break;
    case BLOCK_FIGURE:
        html_write(out, "<div class=\"%s\"><dt>%s</dt><dd><b>%s</b> %s</dd></div>\n", ink,
                   block_cell(block, 0)->text, block_cell(block, 1)->text,
                   block_cell(block, 2)->text);
        break;
    case BLOCK_TABLE:
        write_table(out, block);
        break;
    case BLOCK_DRAWING:
        g_string_append(out, block->markup->str);
        break;
    }
}

static void write_masthead(GString *out, const Doc *doc)
{
    if (doc->simulated)
        html_write(out,
                   "<p class=\"simulated\"><b>Simulated.</b> %s</p>\n<div class=\"stamp\" "
                   "aria-hidden=\"true\">Simulated</div>\n",
                   DOC_SIMULATED);
    html_write(out, "<header class=\"masthead\"><p>%s</p><h1>%s</h1><p>%s</p></header>\n",
               doc->kind, doc->title, doc->basis);
    g_autoptr(GString) links = g_string_new(NULL);
    unsigned sections = 0;
    for (unsigned i = 0; i < doc->blocks->len; i++) {
        const Block *block = doc_block(doc, i);
        if (block->kind != BLOCK_SECTION && !block->anchor)
            continue;
        html_write(links, "<a href=\"#%s\">%s</a>\n",
                   block->anchor ? block->anchor : words_intern("part-%u", i), block->span.text);
        sections++;
    }
    if (sections >= FEWEST_SECTIONS_LISTED)
        g_string_append_printf(out, "<nav class=\"contents\" aria-label=\"Contents\">\n%s</nav>\n",
                               links->str);
}

void doc_write_html(const Doc *doc, GString *out)
{
    /* What a run of blocks of one kind stands in. */
    static const char *const AROUND[BLOCK_DRAWING + 1][2] = {
        [BLOCK_BULLET] = {"<ul>\n", "</ul>\n"},
        [BLOCK_CODE] = {"<pre>", "</pre>\n"},
        [BLOCK_FIGURE] = {"<dl class=\"figures\">\n", "</dl>\n"},
        [BLOCK_DRAWING] = {"<div class=\"drawings\">\n", "</div>\n"}};
    g_autoptr(GString) body = g_string_new(NULL);
    write_masthead(body, doc);
    html_write(body, "<main>\n");
    for (unsigned i = 0; i < doc->blocks->len; i++) {
        const Block *block = doc_block(doc, i);
        const char *const *around = AROUND[block->kind];
        if (around[0] && (i == 0 || block[-1].kind != block->kind))
            g_string_append(body, around[0]);
        write_block(body, block, i);
        if (around[1] && (i + 1 == doc->blocks->len || block[1].kind != block->kind))
            g_string_append(body, around[1]);
    }
    html_write(body, "</main>\n<footer class=\"colophon\">Written by ibtwin %s.</footer>",
               IBTWIN_VERSION);
    g_autofree char *title =
        g_strdup_printf("%s: %s%s", doc->title, doc->kind, doc->simulated ? " (simulated)" : "");
    html_page(out, title, doc->simulated ? "SIMULATED: no evidence about real equipment" : NULL,
              body);
}
