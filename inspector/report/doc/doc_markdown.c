/* A Doc as GitHub's Markdown, without its drawings. */
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/markdown.h"
#include "models/base/words.h"

static const char *inked(const Span *span, bool in_table)
{
    if (span->is_code)
        return markdown_cell(span->text);
    const char *prose = markdown_prose(span->text, in_table);
    bool strong = *prose && (span->ink == INK_BOLD || span->ink == INK_BAD);
    return strong ? words_intern("**%s**", prose) : prose;
}

static void write_table(GString *out, const Block *table)
{
    for (unsigned i = 0; i < table->cells->len; i++) {
        bool ends_row = (i + 1) % table->columns == 0;
        g_string_append_printf(out, "| %s %s", inked(block_cell(table, i), true),
                               ends_row ? "|\n" : "");
        for (unsigned c = 0; i + 1 == table->columns && c < table->columns; c++)
            g_string_append_printf(out, "|---%s%s", block_cell(table, c)->is_numeric ? ":" : "",
                                   c == i ? "|\n" : "");
    }
}

/* One fence serves a run of lines. Indented by four, none of them can close it. */
static void write_code(GString *out, const Block *block, bool continues)
{
    g_autofree char *line = words_printable(block->span.text);
    if (continues)
        g_string_truncate(out, out->len - strlen("```\n"));
    g_string_append_printf(out, "%s    %s\n```\n", continues ? "" : "\n```text\n", line);
}

/* `nested` says whether a bullet has one to hang from. */
static void write_block(GString *out, const Block *block, bool nested)
{
    static const char *const MARKS[BLOCK_DRAWING] = {[BLOCK_SECTION] = "## ",
                                                     [BLOCK_HEADING] = "### ",
                                                     [BLOCK_LEAD] = "",
                                                     [BLOCK_PARAGRAPH] = "",
                                                     [BLOCK_BULLET] = "- "};
    if (block->kind == BLOCK_TABLE) {
        write_table(out, block);
    } else if (block->kind == BLOCK_FIGURE) {
        g_string_append_printf(out, "- %s: %s, %s\n", inked(block_cell(block, 0), false),
                               inked(block_cell(block, 1), false),
                               inked(block_cell(block, 2), false));

    } else {
        g_string_append_printf(out, "%s%s%s\n", nested ? "  " : "", MARKS[block->kind],
                               inked(&block->span, false));
    }
}

void doc_write_markdown_blocks(const Doc *doc, GString *out)
{
    BlockKind last = BLOCK_PARAGRAPH;
    bool in_list = false;
    FOR_EACH (const Block, block, doc->blocks) {
        if (block->kind == BLOCK_DRAWING)
            continue;
        if (block->kind == BLOCK_CODE) {
            write_code(out, block, last == BLOCK_CODE);
            last = BLOCK_CODE;
            in_list = false;
            continue;
        }
        if (block->kind != last || (last != BLOCK_BULLET && last != BLOCK_FIGURE))
            g_string_append_c(out, '\n');
        in_list = block->kind == BLOCK_BULLET && (in_list || !block->indented);
        write_block(out, block, in_list && block->indented);
        last = block->kind;
    }
}

void doc_write_markdown(const Doc *doc, GString *out)
{
    g_string_append_printf(out, "# %s: %s\n\n", doc->kind, markdown_prose(doc->title, false));
    if (doc->simulated)
        g_string_append(out, "> **Simulated.** " DOC_SIMULATED "\n\n");
    g_string_append_printf(out, "%s\n", markdown_prose(doc->basis, false));
    doc_write_markdown_blocks(doc, out);
}
