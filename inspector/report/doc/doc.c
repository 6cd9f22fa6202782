#include "inspector/report/doc/doc.h"

#include "models/base/words.h"

#include <math.h>

static void block_clear(gpointer data)
{
    Block *block = data;
    if (block->cells)
        g_array_unref(block->cells);
    if (block->markup)
        g_string_free(block->markup, TRUE);
}

Doc *doc_new(const char *kind, const char *title, const char *basis, bool simulated)
{
    Doc *doc = g_new(Doc, 1);
    *doc = (Doc){kind, words_keep(title), words_keep(basis), simulated,
                 g_array_new(FALSE, FALSE, sizeof(Block))};
    g_array_set_clear_func(doc->blocks, block_clear);
    return doc;
}

void doc_free(Doc *doc)
{
    g_array_unref(doc->blocks);
    g_free(doc);
}

static Block *last_block(const Doc *doc)
{
    return &g_array_index(doc->blocks, Block, doc->blocks->len - 1);
}

static Block *append(Doc *doc, Block block)
{
    if (block.kind == BLOCK_FIGURE || block.kind == BLOCK_TABLE)
        block.cells = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_append_val(doc->blocks, block);
    return last_block(doc);
}

static void append_cell(Doc *doc, Span cell)
{
    g_array_append_val(last_block(doc)->cells, cell);
}

Block *doc_add(Doc *doc, BlockKind kind, Ink ink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Span span = {.text = words_intern_va(format, args), .ink = ink};
    va_end(args);
    return append(doc, (Block){.kind = kind, .span = span});
}

void doc_figure(Doc *doc, Ink ink, const char *label, const char *number, const char *remark)
{
    append(doc, (Block){.kind = BLOCK_FIGURE, .span.ink = ink});
    doc_cell(doc, INK_PLAIN, "%s", label);
    doc_cell(doc, INK_BOLD, "%s", number);
    doc_cell(doc, INK_PLAIN, "%s", remark);
}

void doc_table(Doc *doc, const char *heads)
{
    g_auto(GStrv) names = g_strsplit(heads, "|", -1);
    append(doc, (Block){.kind = BLOCK_TABLE, .columns = g_strv_length(names)});
    for (char **name = names; *name; name++)
        append_cell(
            doc, (Span){.text = words_keep(*name + (**name == '>')), .is_numeric = **name == '>'});
}

void doc_cell(Doc *doc, Ink ink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    append_cell(doc, (Span){.text = words_intern_va(format, args), .ink = ink});
    va_end(args);
}

void doc_cells(Doc *doc, const char *const *texts)
{
    for (; *texts; texts++)
        append_cell(doc, (Span){.text = words_keep(*texts)});
}

void doc_code_cell(Doc *doc, const char *text)
{
    append_cell(doc, (Span){.text = words_keep(text), .is_code = true});
}

void doc_finding_cell(Doc *doc, const char *label)
{
    append_cell(doc, (Span){.text = label, .ink = INK_BOLD, .is_finding = true});
}

void doc_number_cell(Doc *doc, double number)
{
    DOC_CELLS(doc, isfinite(number) ? words_intern("%.1f", number) : DOC_DASH);
}

GString *doc_drawing(Doc *doc)
{
    return append(doc, (Block){.kind = BLOCK_DRAWING, .markup = g_string_new(NULL)})->markup;
}

GString *doc_drawn_section(Doc *doc, const char *anchor, const char *title)
{
    return append(doc, (Block){.kind = BLOCK_DRAWING,
                               .span.text = title,
                               .markup = g_string_new(NULL),
                               .anchor = anchor})
        ->markup;
}
