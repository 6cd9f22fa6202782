#include "inspector/report/inspection/since.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { ITEMS_LISTED = 4, INDENT = 2 };

const char *const CONDITION_WORDS[] = {"not met", "not known", "met"};
const Ink CONDITION_INKS[] = {INK_BAD, INK_WARN, INK_GOOD};

static const char *origin_words(const Since *since)
{
    static const char *const ORIGINS[] = {
        "The conditions are the site file's closing package.",
        "The conditions are the closing package of the earlier inspection.",
        "No closing package is declared, so the conditions are the earlier high findings."};
    if (since->conditions->len == 0)
        return "No closing package is declared, and there was no high finding.";
    return since->on_high_findings && since->origin != PACKAGE_HIGH_FINDINGS
               ? words_intern(
                     "%s It names no findings, so the earlier high findings are conditions too.",
                     ORIGINS[since->origin])
               : ORIGINS[since->origin];
}

static void write_conditions(Page *page, const Since *since)
{
    g_autofree char *verdict = since->conditions->len
                                   ? g_ascii_strup(CONDITION_WORDS[since->status], -1)
                                   : g_strdup("none");
    page_heading(page, words_intern("Closing conditions: %s", verdict));
    if (since->conditions->len > 0) {
        Doc *table = page_table(page, "Condition|Standing|Why");
        FOR_EACH (const Condition, condition, since->conditions) {
            DOC_CELLS(table, condition->rule ? condition->rule : "bandwidth");
            doc_cell(table, CONDITION_INKS[condition->status], "%s",
                     CONDITION_WORDS[condition->status]);
            DOC_CELLS(table, condition->reason);
        }
        page_end_table(page, INDENT, table);
    }
    page_paragraph(page, INDENT, INK_DIM, "%s", origin_words(since));
}

/* A finding whose items all fared alike, for no special reason, needs no list of them. */
static void write_items(Page *page, const Tracked *tracked, ItemStatus status, bool every_item)
{
    static const char *const WORDS[] = {"open", "new", "not re-checked", "fixed"};
    unsigned counts[ITEM_STATUSES] = {0};
    tracked_count(tracked, counts);
    bool telling = status != ITEM_FIXED && counts[status] < tracked->items->len;
    g_autoptr(Listing) items = listing_new();
    FOR_EACH (const TrackedItem, entry, tracked->items)
        if (entry->status == status && (every_item || telling || entry->reason))
            listing_add(items,
                        words_intern("%s, %s: %s%s", tracked_label(tracked), WORDS[status],
                                     entry->item.subject,
                                     entry->reason ? words_intern(": %s", entry->reason) : ""),
                        NULL, NULL);
    listing_write(page, INDENT, items, every_item ? LIST_ALL : ITEMS_LISTED);
}

static void write_findings(Page *page, const GArray *findings, bool every_item)
{
    Doc *table = page_table(page, "No.|Severity|As first reported|Now");
    FOR_EACH (const Tracked, tracked, findings) {
        unsigned counts[ITEM_STATUSES] = {0};
        tracked_count(tracked, counts);
        doc_cell(table, INK_BOLD, "%s", tracked_label(tracked));
        DOC_CELLS(table, SEVERITY_NAMES[tracked->severity], tracked->summary);
        doc_cell(table, counts[ITEM_FIXED] == tracked->items->len ? INK_GOOD : INK_WARN, "%s",
                 since_count_words(counts));
    }
    page_end_table(page, INDENT, table);
    FOR_EACH (const Tracked, tracked, findings)
        for (ItemStatus status = 0; status < ITEM_STATUSES; status++)
            write_items(page, tracked, status, every_item);
}

static void write_summary(Page *page, const Inspection *inspection)
{
    const Since *since = inspection->since;
    const Baseline *earlier = &since->earlier;
    listing_sentences(page, INDENT, since->notes, LIST_ALL);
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
        page_paragraph(
            page, INDENT, INK_WARN,
            "Items that could not be checked again lose no points now, but may still be faulty.");
}

void since_text(Page *page, const Inspection *inspection, bool every_item)
{
    const Since *since = inspection->since;
    if (!since)
        return;
    write_conditions(page, since);
    write_summary(page, inspection);
    if (since->findings->len > 0)
        write_findings(page, since->findings, every_item);
}
