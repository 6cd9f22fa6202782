#include "scenarios/suite/against/words.h"

#include "models/base/words.h"

enum { INDENT = 2, DETAIL_INDENT = 4, ITEMS_LISTED = 4 };

/* Never wrapped, so that each can be searched for. */
static void write_line(Page *page, unsigned indent, Ink ink, const char *text)
{
    page_tab(page, indent);
    page_write(page, ink, "%s", text);
    page_newline(page);
}

static void write_crossing(Page *page, const json_t *crossing)
{
    CrossingWords words = against_crossing(crossing);
    const char *now = against_string(crossing, "now");
    Ink ink = g_str_equal(now, "fails")    ? INK_BAD
              : g_str_equal(now, "passes") ? INK_GOOD
                                           : INK_WARN;
    page_tab(page, DETAIL_INDENT);
    page_write(page, ink, "now %-6s", now);
    page_write(page, INK_PLAIN, " %s: %s %s, limit %s -> %s", against_string(crossing, "label"),
               against_string(crossing, "quantity"), words.value, words.old_limit, words.new_limit);
    page_newline(page);
}

static void write_items(Page *page, const json_t *finding, const char *which, bool every_item)
{
    g_autoptr(GPtrArray) items = against_other_items(finding, which);
    unsigned listed = every_item ? items->len : MIN(items->len, ITEMS_LISTED);
    for (unsigned i = 0; i < listed; i++)
        write_line(page, DETAIL_INDENT, INK_PLAIN,
                   words_intern("%-10s %s: %s", which, against_string(items->pdata[i], "subject"),
                                against_string(items->pdata[i], "detail")));
    if (listed < items->len)
        page_paragraph(page, DETAIL_INDENT, INK_DIM, "and %s more %s (--all lists them)",
                       words_number(items->len - listed), which);
}

static void write_causes(Page *page, const json_t *moved, GPtrArray *unlisted)
{
    const json_t *causes = json_object_get(moved, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const char *cause = against_change(json_array_get(causes, i));
        write_line(page, DETAIL_INDENT, INK_WARN, words_intern("because of %s", cause));
        g_ptr_array_remove(unlisted, (gpointer)cause);
    }
}

static void write_finding(Page *page, const json_t *finding, GPtrArray *unlisted, bool every_item)
{
    page_paragraph(page, INDENT, INK_PLAIN, "%s: %s", against_string(finding, "rule"),
                   against_finding(finding));
    write_causes(page, finding, unlisted);
    const json_t *crossings = json_object_get(finding, "crossings");
    for (size_t i = 0; i < json_array_size(crossings); i++)
        write_crossing(page, json_array_get(crossings, i));
    write_items(page, finding, "added", every_item);
    write_items(page, finding, "removed", every_item);
}

static void write_changed(Page *page, const json_t *source, bool every_item)
{
    const char *path = against_string(source, "path");
    const char *before = against_score(json_object_get(source, "old"));
    const char *after = against_score(json_object_get(source, "new"));
    page_heading(page, before == after ? words_intern("%s: still %s", path, before)
                                       : words_intern("%s: %s -> %s", path, before, after));
    if (against_layers(source))
        page_paragraph(page, INDENT, INK_DIM, "%s", against_layers(source));
    g_autoptr(GPtrArray) unlisted = against_causes(source);
    const json_t *findings = json_object_get(source, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        write_finding(page, json_array_get(findings, i), unlisted, every_item);
    const json_t *terms = json_object_get(source, "terms");
    for (size_t i = 0; i < json_array_size(terms); i++) {
        write_line(page, INDENT, INK_PLAIN, against_term(json_array_get(terms, i)));
        write_causes(page, json_array_get(terms, i), unlisted);
    }
    FOR_EACH_POINTER (char, cause, unlisted)
        write_line(page, INDENT, INK_WARN, words_intern("because of %s", cause));
}

static void write_source(Page *page, const json_t *source, bool every_item)
{
    const char *path = against_string(source, "path");
    const json_t *notes = json_object_get(source, "notes");
    if (against_is(source, "failed")) {
        page_heading(page, words_intern("%s: NOT COMPARED", path));
        page_paragraph(page, INDENT, INK_BAD, "%s", against_string(source, "error"));
    } else if (against_is(source, "changed")) {
        write_changed(page, source, every_item);
    } else if (json_array_size(notes) > 0) {
        page_heading(page, words_intern("%s: no change", path));
    }
    for (size_t i = 0; i < json_array_size(notes); i++)
        page_paragraph(page, INDENT, INK_WARN, "%s", json_string_value(json_array_get(notes, i)));
}

void against_text(Page *page, const json_t *report, bool every_item)
{
    page_paragraph(page, 0, INK_BOLD, "Rules %s against %s", against_rules(report, "rules"),
                   against_rules(report, "against"));
    const json_t *changes = json_object_get(report, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++)
        write_line(page, INDENT, INK_PLAIN, against_change(json_array_get(changes, i)));
    if (json_array_size(changes) == 0)
        write_line(page, INDENT, INK_PLAIN, "The two have the same values.");
    const json_t *sources = json_object_get(report, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++)
        write_source(page, json_array_get(sources, i), every_item);
    page_heading(page, against_summary(report));
}
