/* A comparison of two sets of rules, for a terminal and as a comment on a pull request. */
#include "scenarios/suite/against/words.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "models/base/words.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum { INDENT = 2, DETAIL_INDENT = 4, ITEMS_LISTED = 4, MOST_BYTES = 60000, FIRST_CUT = 1024 };

/* How much of each list is shown. */
typedef struct {
    unsigned crossings, items; /* of one finding */
    unsigned entries;          /* of any other list */
} Most;

static void write_crossings(Page *page, const json_t *crossings, unsigned most)
{
    unsigned count = json_array_size(crossings);
    if (count == 0)
        return;
    Doc *table = page_table(page, "Now|Where|Reading|>Value|>Old limit|>New limit");
    for (unsigned i = 0; i < listing_shown(count, most); i++) {
        const json_t *crossing = json_array_get(crossings, i);
        CrossingWords words = against_crossing(crossing);
        const char *now = against_string(crossing, "now");
        Ink ink = g_str_equal(now, "fails")    ? INK_BAD
                  : g_str_equal(now, "passes") ? INK_GOOD
                                               : INK_WARN;
        doc_cell(table, ink, "%s", now);
        doc_code_cell(table, against_string(crossing, "label"));
        DOC_CELLS(table, against_string(crossing, "quantity"), words.value, words.old_limit,
                  words.new_limit);
    }
    page_end_table(page, DETAIL_INDENT, table);
    listing_rest(page, DETAIL_INDENT, count, most);
}

/* Those of a finding's "added" or "removed" items that no crossing stands for. */
static void write_items(Page *page, const json_t *finding, const char *which, unsigned most)
{
    g_autoptr(Listing) items = listing_new();
    FOR_EACH_JSON (item, json_object_get(finding, which))
        if (!json_is_true(json_object_get(item, "crosses")))
            listing_add(items, words_intern("%s %s", which, against_string(item, "subject")),
                        against_string(item, "detail"), NULL);
    listing_write(page, DETAIL_INDENT, items, most);
}

static void write_causes(Page *page, const json_t *moved, GPtrArray *unlisted)
{
    FOR_EACH_JSON (cause, json_object_get(moved, "causes")) {
        page_line(page, DETAIL_INDENT, INK_WARN, "because of %s", against_change(cause));
        g_ptr_array_remove(unlisted, (gpointer)against_change(cause));
    }
}

static void write_changed(Page *page, const json_t *source, Most most)
{
    const char *path = against_string(source, "path");
    const char *before = against_score(json_object_get(source, "old"));
    const char *after = against_score(json_object_get(source, "new"));
    page_heading(page, before == after ? words_intern("%s: still %s", path, before)
                                       : words_intern("%s: %s -> %s", path, before, after));
    if (against_layers(source))
        page_paragraph(page, INDENT, INK_DIM, "%s", against_layers(source));
    g_autoptr(GPtrArray) unlisted = against_causes(source);
    FOR_EACH_JSON (finding, json_object_get(source, "findings")) {
        page_paragraph(page, INDENT, INK_PLAIN, "%s: %s", against_string(finding, "rule"),
                       against_finding(finding));
        write_causes(page, finding, unlisted);
        write_crossings(page, json_object_get(finding, "crossings"), most.crossings);
        write_items(page, finding, "added", most.items);
        write_items(page, finding, "removed", most.items);
    }
    FOR_EACH_JSON (term, json_object_get(source, "terms")) {
        page_line(page, INDENT, INK_PLAIN, "%s", against_term(term));
        write_causes(page, term, unlisted);
    }
    FOR_EACH_POINTER (const char, cause, unlisted)
        page_line(page, INDENT, INK_WARN, "because of %s", cause);
}

static void write_rules(Page *page, const json_t *report, unsigned most)
{
    page_paragraph(page, 0, INK_BOLD, "Rules %s against %s", against_rules(report, "rules"),
                   against_rules(report, "against"));
    const json_t *changes = json_object_get(report, "changes");
    unsigned count = json_array_size(changes);
    for (unsigned i = 0; i < listing_shown(count, most); i++)
        page_line(page, INDENT, INK_PLAIN, "%s", against_change(json_array_get(changes, i)));
    listing_rest(page, INDENT, count, most);
    if (count == 0)
        page_paragraph(page, INDENT, INK_PLAIN, "The two have the same values.");
}

static void write_not_compared(Page *page, const json_t *report, unsigned most)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    FOR_EACH_JSON (source, json_object_get(report, "sources")) {
        const char *path = against_string(source, "path");
        const char *standing =
            against_is(source, "changed") ? "compared in part" : "no change in the part compared";
        if (against_is(source, "failed"))
            g_ptr_array_add(lines, (gpointer)words_intern("%s: NOT COMPARED: %s", path,
                                                          against_string(source, "error")));
        FOR_EACH_JSON (note, json_object_get(source, "notes"))
            g_ptr_array_add(lines, (gpointer)words_intern("%s: %s. %s", path, standing,
                                                          json_string_value(note)));
    }
    listing_section(page, "Not compared in full", lines, most);
}

void against_text(Page *page, const json_t *report, bool every_item)
{
    write_rules(page, report, LIST_ALL);
    FOR_EACH_JSON (source, json_object_get(report, "sources"))
        if (against_is(source, "changed"))
            write_changed(page, source,
                          (Most){LIST_ALL, every_item ? LIST_ALL : ITEMS_LISTED, LIST_ALL});
    write_not_compared(page, report, LIST_ALL);
    page_heading(page, against_summary(report));
}

static bool verdict_moves(const json_t *source)
{
    return !g_str_equal(against_string(json_object_get(source, "old"), "result"),
                        against_string(json_object_get(source, "new"), "result"));
}

static int verdicts_first(gconstpointer a, gconstpointer b)
{
    return verdict_moves(*(json_t *const *)b) - verdict_moves(*(json_t *const *)a);
}

static void write_overview(Page *page, const GPtrArray *changed, unsigned most)
{
    page_heading(page, "What changes");
    Doc *table = page_table(page, "Source|Old|New|Because of");
    for (unsigned i = 0; i < listing_shown(changed->len, most); i++) {
        const json_t *source = changed->pdata[i];
        g_autoptr(GPtrArray) causes = against_causes(source);
        doc_code_cell(table, against_string(source, "path"));
        DOC_CELLS(table, against_score(json_object_get(source, "old")));
        doc_cell(table, verdict_moves(source) ? INK_BOLD : INK_PLAIN, "%s",
                 against_score(json_object_get(source, "new")));
        doc_code_cell(table, words_list(causes, causes->len));
    }
    page_end_table(page, INDENT, table);
    listing_rest(page, INDENT, changed->len, most);
}

/* The details of each source are folded away under an overview. */
static void write_comment(GString *out, const json_t *report, const GPtrArray *changed, Most most)
{
    g_autoptr(Doc) summary = doc_new(NULL, NULL, NULL, false);
    Page page = doc_page(summary, BLOCK_HEADING);
    page_paragraph(&page, 0, INK_BOLD, "%s", against_summary(report));
    write_rules(&page, report, most.entries);
    write_not_compared(&page, report, most.entries);
    if (changed->len > 0)
        write_overview(&page, changed, most.entries);
    g_string_assign(out, "## Scoring rules\n");
    doc_write_markdown_blocks(summary, out);
    if (changed->len == 0)
        return;

    g_autoptr(Doc) details = doc_new(NULL, NULL, NULL, false);
    page = doc_page(details, BLOCK_HEADING);
    for (unsigned i = 0; i < listing_shown(changed->len, most.entries); i++)
        write_changed(&page, changed->pdata[i], most);
    g_string_append(out, "\n<details><summary>Findings and ports</summary>\n");
    doc_write_markdown_blocks(details, out);
    g_string_append(out, "\n</details>\n");
}

GString *against_markdown(const json_t *report, bool whole)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH_JSON (source, json_object_get(report, "sources"))
        if (against_is(source, "changed"))
            g_ptr_array_add(changed, source);
    g_ptr_array_sort(changed, verdicts_first);
    GString *out = g_string_new(NULL);
    Most most = {LIST_ALL, LIST_ALL, LIST_ALL};
    write_comment(out, report, changed, most);
    while (!whole && out->len > MOST_BYTES && most.entries > 0) {
        unsigned *cut = most.items > ITEMS_LISTED ? &most.items : &most.entries;
        *cut = MIN(*cut, FIRST_CUT) * 3 / 4;
        most.crossings = most.items;
        write_comment(out, report, changed, most);
    }
    return out;
}
