#include "inspector/report/inspection/since.h"

#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { ITEMS_LISTED = 4, INDENT = 2, ITEM_INDENT = 8, RULE_COLUMN = 13, REASON_COLUMN = 38 };

const char *const CONDITION_WORDS[] = {"not met", "not known", "met"};
const Ink CONDITION_INKS[] = {INK_BAD, INK_WARN, INK_GOOD};

const char *since_origin_words(const Since *since)
{
    static const char *const ORIGINS[] = {
        "They are the site file's closing package.",
        "They are the closing package of the earlier inspection.",
        "No closing package is declared, so they are the earlier high findings."};
    if (since->conditions->len == 0)
        return "No closing package is declared, and there was no high finding.";
    return since->on_high_findings && since->origin != PACKAGE_HIGH_FINDINGS
               ? words_intern("%s It names no findings, so the earlier high ones count too.",
                              ORIGINS[since->origin])
               : ORIGINS[since->origin];
}

static void write_conditions(Page *page, const Since *since)
{
    g_autofree char *verdict = since->conditions->len
                                   ? g_ascii_strup(CONDITION_WORDS[since->status], -1)
                                   : g_strdup("none");
    page_heading(page, words_intern("Closing conditions: %s", verdict));
    FOR_EACH (const Condition, condition, since->conditions) {
        page_tab(page, INDENT);
        page_write(page, CONDITION_INKS[condition->status], "%s",
                   CONDITION_WORDS[condition->status]);
        page_tab(page, RULE_COLUMN);
        page_write(page, INK_PLAIN, "%s", condition->rule ? condition->rule : "bandwidth");
        page_paragraph(page, REASON_COLUMN, INK_PLAIN, "%s", condition->reason);
    }
    page_paragraph(page, INDENT, INK_DIM, "%s", since_origin_words(since));
}

/* A finding whose items all fared alike, for no special reason, needs no list of them. */
static void write_items(Page *page, const Tracked *tracked, ItemStatus status, bool every_item)
{
    static const char *const WORDS[] = {"open", "new", "not re-checked", "fixed"};
    unsigned counts[ITEM_STATUSES] = {0};
    tracked_count(tracked, counts);
    bool telling = status != ITEM_FIXED && counts[status] < tracked->items->len;
    unsigned met = 0;
    FOR_EACH (const TrackedItem, entry, tracked->items) {
        if (entry->status != status || !(every_item || telling || entry->reason))
            continue;
        if (met++ < ITEMS_LISTED || every_item)
            page_bullet(page, ITEM_INDENT,
                        words_intern("%s%s: %s%s",
                                     page->doc ? words_intern("%s, ", tracked_label(tracked)) : "",
                                     WORDS[status], entry->item.subject,
                                     entry->reason ? words_intern(": %s", entry->reason) : ""));
    }
    if (met > ITEMS_LISTED && !every_item)
        page_paragraph(page, ITEM_INDENT, INK_DIM, "- and %s more %s (--all lists them)",
                       words_number(met - ITEMS_LISTED), WORDS[status]);
}

void since_text_items(Page *page, const Tracked *tracked, bool every_item)
{
    for (ItemStatus status = 0; status < ITEM_STATUSES; status++)
        write_items(page, tracked, status, every_item);
}

static void write_finding(Page *page, const Tracked *tracked, bool every_item)
{
    unsigned counts[ITEM_STATUSES] = {0};
    tracked_count(tracked, counts);
    page_tab(page, INDENT);
    page_write(page, INK_BOLD, "%s  ", tracked_label(tracked));
    page_write(page, INK_PLAIN, "%s: %s%s:", SEVERITY_NAMES[tracked->severity],
               tracked->is_new ? "" : "was ", tracked->summary);
    page_paragraph(page, ITEM_INDENT,
                   counts[ITEM_FIXED] == tracked->items->len ? INK_GOOD : INK_WARN, "%s",
                   since_count_words(counts));
    since_text_items(page, tracked, every_item);
}

void since_text_summary(Page *page, const Inspection *inspection)
{
    const Since *since = inspection->since;
    const Baseline *earlier = &since->earlier;
    for (unsigned i = 0; i < since->notes->len; i++)
        page_bullet(page, INDENT, since->notes->pdata[i]);
    page_heading(page,
                 earlier->taken == MOMENT_UNKNOWN
                     ? "Since the earlier inspection"
                     : words_intern("Since the inspection of %s", moment_date(earlier->taken)));
    unsigned counts[ITEM_STATUSES] = {0};
    FOR_EACH (Tracked, tracked, since->findings)
        tracked_count(tracked, counts);
    page_paragraph(page, INDENT, INK_PLAIN,
                   "%s scored %u/%u then, and scores %u/%u now. Items: %s.", earlier->name,
                   earlier->total, earlier->out_of, inspection->score.total,
                   inspection->score.out_of, since_count_words(counts));
    if (!g_str_equal(earlier->rules_sha256, inspection->survey->rules->sha256))
        page_paragraph(page, INDENT, INK_PLAIN, "It was then scored by the rules %s.",
                       phrase_rules(earlier->rules_name, earlier->rules_sha256));
    if (counts[ITEM_NOT_RECHECKED] > 0)
        page_paragraph(page, INDENT, INK_WARN,
                       "What was not re-checked costs no points now, and may still be there.");
}

void since_text(Page *page, const Inspection *inspection, bool every_item)
{
    const Since *since = inspection->since;
    if (!since)
        return;
    write_conditions(page, since);
    since_text_summary(page, inspection);
    FOR_EACH (Tracked, tracked, since->findings)
        write_finding(page, tracked, every_item);
}
