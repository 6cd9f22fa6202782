/* A comparison of two sets of rules, for a terminal and as a comment on a pull request. It is
 * written from the JSON, and the phrases are interned. */
#include "scenarios/suite/against/against.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { FEWEST_DIGITS = 3, MOST_DIGITS = 15 };

/* GitHub refuses a comment of more than 65,536 characters. */
enum { INDENT = 2, DETAIL_INDENT = 4, ITEMS_LISTED = 4, MOST_BYTES = 60000, FIRST_CUT = 1024 };

/* How much of each list is shown. */
typedef struct {
    unsigned crossings, items; /* of one finding */
    unsigned entries;          /* of any other list */
} Most;

/* "" if there is none. */
static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_text_at(object, key);
    return text ? text : "";
}

static bool has_status(const json_t *source, const char *status)
{
    return g_str_equal(string_at(source, "status"), status);
}

/* The name and hash of "rules" or "against". */
static const char *rules_words(const json_t *report, const char *which)
{
    const json_t *rules = json_object_get(report, which);
    return phrase_rules(string_at(rules, "name"), string_at(rules, "sha256"));
}

/* "Results change in 2 of 60 sources, and the verdict in 1." */
static const char *summary_words(const json_t *report)
{
    unsigned changed = against_count(report, "changed");
    unsigned failed = against_count(report, "failed");
    unsigned compared = changed + against_count(report, "unchanged");
    const char *lost =
        failed ? words_intern("%s could not be compared.", words_count(failed, "source")) : "";
    if (compared == 0)
        return lost;
    const char *moved =
        changed == 0 ? words_intern("Nothing changes in %s.", words_count(compared, "source"))
                     : words_intern("Results change in %s of %s, and the verdict in %s.",
                                    words_number(changed), words_count(compared, "source"),
                                    against_count(report, "verdicts")
                                        ? words_number(against_count(report, "verdicts"))
                                        : "none");
    return words_intern("%s%s%s", moved, failed ? " " : "", lost);
}

/* "flapping limits.max_downs: 4 -> 2" */
static const char *change_words(const json_t *change)
{
    const char *rule = string_at(change, "rule");
    const char *key = string_at(change, "key");
    if (g_str_equal(key, "why") || g_str_equal(key, "fix"))
        return words_intern("%s %s: reworded", rule, key);
    const char *what = !*rule                     ? key
                       : g_str_equal(key, "rule") ? rule
                                                  : words_intern("%s %s", rule, key);
    return words_intern("%s: %s -> %s", what, string_at(change, "old"), string_at(change, "new"));
}

static const char *result_of(const json_t *scored)
{
    return phrase_result(words_index(string_at(scored, "result"), RESULT_NAMES));
}

/* "pass, 100/100" */
static const char *score_words(const json_t *score)
{
    return words_intern("%s, %u/%u", result_of(score), json_count_at(score, "total"),
                        json_count_at(score, "out_of"));
}

static const char *layer_of(const json_t *source, const char *side, Layer index)
{
    const json_t *layer =
        json_array_get(json_object_get(json_object_get(source, side), "layers"), index);
    return json_is_null(json_object_get(layer, "score"))
               ? result_of(layer)
               : words_intern("%u (%s)", json_count_at(layer, "score"), result_of(layer));
}

/* The layers that move: "health 20 (pass) -> 16 (pass with conditions)". NULL if none does. */
static const char *layers_words(const json_t *source)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        if (layer_of(source, "old", layer) != layer_of(source, "new", layer))
            g_string_append_printf(words, "%s%s %s -> %s", words->len ? "; " : "",
                                   LAYER_NAMES[layer], layer_of(source, "old", layer),
                                   layer_of(source, "new", layer));
    return words->len ? words_keep(words->str) : NULL;
}

/* Severity and layer are named only where they differ from the other side's. */
static const char *standing_of(const json_t *side, const json_t *other)
{
    if (json_is_null(side))
        return "off";
    if (json_count_at(side, "count") == 0)
        return "no finding";
    g_autoptr(GString) words = g_string_new(words_count(json_count_at(side, "count"), "item"));
    g_string_append_printf(words, ", %s", words_count(json_count_at(side, "points"), "point"));
    for (const char *const *key = (const char *const[]){"severity", "layer", NULL}; *key; key++)
        if (!json_is_null(other) && !g_str_equal(string_at(side, *key), string_at(other, *key)))
            g_string_append_printf(words, ", %s", string_at(side, *key));
    return words_keep(words->str);
}

/* "3 items, 2 points -> 5 items, 4 points" */
static const char *finding_words(const json_t *finding)
{
    const json_t *old = json_object_get(finding, "old");
    const json_t *new = json_object_get(finding, "new");
    const char *before = standing_of(old, new);
    const char *after = standing_of(new, old);
    if (!g_str_equal(before, after))
        return words_intern("%s -> %s", before, after);
    if (json_array_size(json_object_get(finding, "added")) > 0)
        return words_intern("%s as before, but the items differ", before);
    return words_intern(
        "%s as before (the readings that cross the limit are already reported, or set aside)",
        before);
}

/* "gate timing: pass -> fail, 4 defects" */
static const char *term_words(const json_t *term)
{
    return words_intern("%s %s: %s -> %s", string_at(term, "kind"), string_at(term, "name"),
                        string_at(term, "old"), string_at(term, "new"));
}

static const char *figure(const json_t *number, int digits)
{
    double value = json_number_value(number);
    if (!json_is_number(number))
        return "none";
    return fabs(value) >= 1000 && digits == FEWEST_DIGITS ? words_intern("%.0f", value)
                                                          : words_intern("%.*g", digits, value);
}

/* A crossing's value and limits, with enough digits to tell the value from each. */
typedef struct {
    const char *value;
    const char *old_limit;
    const char *new_limit;
} CrossingWords;

static CrossingWords crossing_words(const json_t *crossing)
{
    const json_t *value = json_object_get(crossing, "value");
    const json_t *old = json_object_get(crossing, "old_limit");
    const json_t *new = json_object_get(crossing, "new_limit");
    for (int digits = FEWEST_DIGITS;; digits++) {
        CrossingWords words = {figure(value, digits), figure(old, digits), figure(new, digits)};
        if (digits == MOST_DIGITS || ((words.value != words.old_limit || json_equal(value, old)) &&
                                      (words.value != words.new_limit || json_equal(value, new))))
            return words;
    }
}

static void add_causes(GPtrArray *words, const json_t *moved)
{
    FOR_EACH_JSON (cause, json_object_get(moved, "causes"))
        words_add_once(words, change_words(cause));
}

/* The changes that move anything of a source, each once, as change_words. Unref the array. */
static GPtrArray *causes_of(const json_t *source)
{
    GPtrArray *words = g_ptr_array_new();
    add_causes(words, source);
    FOR_EACH_JSON (finding, json_object_get(source, "findings"))
        add_causes(words, finding);
    FOR_EACH_JSON (term, json_object_get(source, "terms"))
        add_causes(words, term);
    if (words->len == 0)
        words_add_once(words, "a combination of changes, none of which is enough alone");
    return words;
}

static void write_crossings(Page *page, const json_t *crossings, unsigned most)
{
    unsigned count = json_array_size(crossings);
    if (count == 0)
        return;
    Doc *table = page_table(page, "Now|Where|Reading|>Value|>Old limit|>New limit");
    for (unsigned i = 0; i < listing_shown(count, most); i++) {
        const json_t *crossing = json_array_get(crossings, i);
        CrossingWords words = crossing_words(crossing);
        const char *now = string_at(crossing, "now");
        Ink ink = g_str_equal(now, "fails")    ? INK_BAD
                  : g_str_equal(now, "passes") ? INK_GOOD
                                               : INK_WARN;
        doc_cell(table, ink, "%s", now);
        doc_code_cell(table, string_at(crossing, "label"));
        DOC_CELLS(table, string_at(crossing, "quantity"), words.value, words.old_limit,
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
            listing_add(items, words_intern("%s %s", which, string_at(item, "subject")),
                        string_at(item, "detail"), NULL);
    listing_write(page, DETAIL_INDENT, items, most);
}

static void write_causes(Page *page, const json_t *moved, GPtrArray *unlisted)
{
    FOR_EACH_JSON (cause, json_object_get(moved, "causes")) {
        page_line(page, DETAIL_INDENT, INK_WARN, "because of %s", change_words(cause));
        g_ptr_array_remove(unlisted, (gpointer)change_words(cause));
    }
}

static void write_changed(Page *page, const json_t *source, Most most)
{
    const char *path = string_at(source, "path");
    const char *before = score_words(json_object_get(source, "old"));
    const char *after = score_words(json_object_get(source, "new"));
    page_heading(page, before == after ? words_intern("%s: still %s", path, before)
                                       : words_intern("%s: %s -> %s", path, before, after));
    if (layers_words(source))
        page_paragraph(page, INDENT, INK_DIM, "%s", layers_words(source));
    g_autoptr(GPtrArray) unlisted = causes_of(source);
    FOR_EACH_JSON (finding, json_object_get(source, "findings")) {
        page_paragraph(page, INDENT, INK_PLAIN, "%s: %s", string_at(finding, "rule"),
                       finding_words(finding));
        write_causes(page, finding, unlisted);
        write_crossings(page, json_object_get(finding, "crossings"), most.crossings);
        write_items(page, finding, "added", most.items);
        write_items(page, finding, "removed", most.items);
    }
    FOR_EACH_JSON (term, json_object_get(source, "terms")) {
        page_line(page, INDENT, INK_PLAIN, "%s", term_words(term));
        write_causes(page, term, unlisted);
    }
    FOR_EACH_POINTER (const char, cause, unlisted)
        page_line(page, INDENT, INK_WARN, "because of %s", cause);
}

static void write_rules(Page *page, const json_t *report, unsigned most)
{
    page_paragraph(page, 0, INK_BOLD, "Rules %s against %s", rules_words(report, "rules"),
                   rules_words(report, "against"));
    const json_t *changes = json_object_get(report, "changes");
    unsigned count = json_array_size(changes);
    for (unsigned i = 0; i < listing_shown(count, most); i++)
        page_line(page, INDENT, INK_PLAIN, "%s", change_words(json_array_get(changes, i)));
    listing_rest(page, INDENT, count, most);
    if (count == 0)
        page_paragraph(page, INDENT, INK_PLAIN, "The two have the same values.");
}

static void write_not_compared(Page *page, const json_t *report, unsigned most)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    FOR_EACH_JSON (source, json_object_get(report, "sources")) {
        const char *path = string_at(source, "path");
        const char *standing =
            has_status(source, "changed") ? "compared in part" : "no change in the part compared";
        if (has_status(source, "failed"))
            g_ptr_array_add(lines, (gpointer)words_intern("%s: NOT COMPARED: %s", path,
                                                          string_at(source, "error")));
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
        if (has_status(source, "changed"))
            write_changed(page, source,
                          (Most){LIST_ALL, every_item ? LIST_ALL : ITEMS_LISTED, LIST_ALL});
    write_not_compared(page, report, LIST_ALL);
    page_heading(page, summary_words(report));
}

static bool verdict_moves(const json_t *source)
{
    return !g_str_equal(string_at(json_object_get(source, "old"), "result"),
                        string_at(json_object_get(source, "new"), "result"));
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
        g_autoptr(GPtrArray) causes = causes_of(source);
        doc_code_cell(table, string_at(source, "path"));
        DOC_CELLS(table, score_words(json_object_get(source, "old")));
        doc_cell(table, verdict_moves(source) ? INK_BOLD : INK_PLAIN, "%s",
                 score_words(json_object_get(source, "new")));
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
    page_paragraph(&page, 0, INK_BOLD, "%s", summary_words(report));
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
        if (has_status(source, "changed"))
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
