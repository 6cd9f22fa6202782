#include "scenarios/campaign/summary.h"

#include "inspector/report/doc/page_table.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "scenarios/campaign/near_limits_report.h"

enum { INDENT = 2, NUMBER_WIDTH = 9 };

static const char *number_at(const json_t *object, const char *key)
{
    return words_number(json_count_at(object, key));
}

static double percent_of_planted(const json_t *summary, unsigned count)
{
    return 100.0 * count / MAX(json_count_at(summary, "planted"), 1);
}

/* "mads (12) and kit (3)" */
static const char *counts_words(json_t *counts)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (counts, name, count)
        if (json_integer_value(count) > 0)
            g_ptr_array_add(entries,
                            (gpointer)words_intern("%s (%s)", name, number_at(counts, name)));
    return entries->len ? words_list(entries, entries->len) : "none";
}

static void write_verdict(Page *page, const Campaign *campaign, const json_t *summary)
{
    unsigned failed = json_count_at(summary, "failed_runs");
    const char *runs = words_count(json_count_at(summary, "runs"), "run");
    const json_t *fabrics = json_object_get(summary, "fabrics");
    const json_t *overlaps = json_object_get(summary, "overlaps");
    const char *fewest = number_at(fabrics, "fewest_nodes");
    const char *most = number_at(fabrics, "most_nodes");
    Shard shard = campaign->shard;
    page_write(page, INK_BOLD, "Campaign of seed %" G_GUINT64_FORMAT "%s: ", campaign->draw.seed,
               shard.count > 1 ? words_intern(", shard %u of %u", shard.number, shard.count) : "");
    page_write(page, failed ? INK_BAD : INK_GOOD, "%s",
               failed ? words_intern("FAIL in %s of %s", words_number(failed), runs)
                      : words_intern("PASS in %s", runs));
    page_newline(page);
    page_paragraph(page, 0, INK_PLAIN,
                   "%s of %s nodes, %s of them with several units and %s untidy. Rules %s.",
                   campaign->sources ? "Twins of a recorded fabric" : "Fabrics",
                   fewest == most ? most : words_intern("%s to %s", fewest, most),
                   number_at(fabrics, "several_units"), number_at(fabrics, "untidy"),
                   phrase_rules(campaign->rules->name, campaign->rules->sha256));
    page_paragraph(page, 0, INK_PLAIN, "Evidence came by %s. Designs: %s.",
                   counts_words(json_object_get(summary, "paths")),
                   counts_words(json_object_get(summary, "designs")));
    if (campaign->draw.paths != ALL_PATHS && !path_can_run(PATH_KIT))
        page_paragraph(page, 0, INK_WARN,
                       "The kit and saved output were left out, since the tools of "
                       "infiniband-diags are not installed.");
    page_paragraph(
        page, 0, INK_PLAIN,
        "Of %s, %.0f%% share a link or module with another, and %.0f%% more a switch or host.",
        words_count(json_count_at(summary, "planted"), "fault"),
        percent_of_planted(summary, json_count_at(overlaps, "link")),
        percent_of_planted(summary, json_count_at(overlaps, "device")));
}

static void write_totals(Page *page, const json_t *summary)
{
    static const struct {
        const char *key;
        const char *words;
    } ROWS[] = {{"missed", "missed"},
                {"false_alarms", "false alarms"},
                {"false_passes", "false passes"},
                {"overstated", "bandwidths overstated"},
                {"projections_wrong", "projections wrong"},
                {"harmful_plans", "plans that did harm"},
                {"score_rose", "scores raised by one more fault"},
                {"not_restored", "scores under 100 after repairs"},
                {"errors", "runs that crashed"}};
    page_newline(page);
    page_line(page, 0, INK_PLAIN, "%*s found", NUMBER_WIDTH, number_at(summary, "found"));
    page_line(page, 0, INK_PLAIN, "%*s hidden (%.1f%%)", NUMBER_WIDTH, number_at(summary, "hidden"),
              percent_of_planted(summary, json_count_at(summary, "hidden")));
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        page_line(page, 0, json_count_at(summary, ROWS[i].key) ? INK_BAD : INK_PLAIN, "%*s %s",
                  NUMBER_WIDTH, number_at(summary, ROWS[i].key), ROWS[i].words);
    }
    const json_t *plans = json_object_get(summary, "plans");
    page_newline(page);
    page_paragraph(
        page, 0, INK_PLAIN,
        "Plain passes, each held to the twin's own job: %s. Faults that only a test shows, which "
        "are "
        "judged only by that: %s. Repair plans that came out as projected: %s. Those that "
        "differed where they had said that they might: %s.",
        number_at(summary, "plain_passes"), number_at(summary, "host_faults"),
        number_at(plans, "borne_out"), number_at(plans, "warned"));
}

static void write_kinds(Page *page, const json_t *summary)
{
    page_heading(page, "Faults");
    Doc *table = page_table(page, "Kind|>Planted|>Found|>Hidden|>Missed");
    const char *name = NULL;
    json_t *kind = NULL;
    json_object_foreach (json_object_get(summary, "kinds"), name, kind)
        if (json_count_at(kind, "planted") > 0) {
            DOC_CELLS(table, name, number_at(kind, "planted"), number_at(kind, "found"),
                      number_at(kind, "hidden"));
            doc_cell(table, json_count_at(kind, "missed") ? INK_BAD : INK_PLAIN, "%s",
                     number_at(kind, "missed"));
        }
    page_end_table(page, INDENT, table);
}

static void write_masks(Page *page, const json_t *summary)
{
    page_heading(page, "Hidden, by the masking table");
    Doc *table = page_table(page, "Mask|>Hidden|Reason");
    const char *id = NULL;
    json_t *mask = NULL;
    json_object_foreach (json_object_get(summary, "masks"), id, mask)
        if (json_count_at(mask, "hidden") > 0)
            DOC_CELLS(table, id, number_at(mask, "hidden"), json_text_at(mask, "reason"));
    page_end_table(page, INDENT, table);
}

static void write_failure(Page *page, const Campaign *campaign, const json_t *failure)
{
    const json_t *shrunk = json_object_get(failure, "shrunk");
    page_paragraph(page, INDENT, INK_BAD, "%s: %s, %s", json_text_at(failure, "type"),
                   json_text_at(failure, "kind"),
                   words_count(json_count_at(failure, "count"), "time"));
    page_paragraph(page, 2 * INDENT, INK_PLAIN, "First in run %u: %s.",
                   json_count_at(failure, "run"), json_text_at(failure, "detail"));
    if (json_text_at(failure, "not_shrunk"))
        page_paragraph(page, 2 * INDENT, INK_PLAIN, "Not shrunk: %s.",
                       json_text_at(failure, "not_shrunk"));
    if (!shrunk) {
        page_line(page, 3 * INDENT, INK_BOLD, "ibtwin campaign %s --show %u",
                  campaign_draw_options(campaign), json_count_at(failure, "run"));
        return;
    }
    page_paragraph(page, 2 * INDENT, INK_PLAIN,
                   "Shrunk to %s on %s:", words_count(json_count_at(shrunk, "faults"), "fault"),
                   words_count(json_count_at(shrunk, "nodes"), "node"));
    const char *file = json_text_at(shrunk, "file");
    page_line(page, 3 * INDENT, INK_BOLD, "ibtwin run %s%s%s", *file == '-' ? "./" : "",
              words_for_shell(file),
              campaign->rules_path
                  ? words_intern(" --rules %s", words_for_shell(campaign->rules_path))
                  : "");
}

void summary_text(Page *page, const Campaign *campaign, const json_t *summary)
{
    write_verdict(page, campaign, summary);
    write_totals(page, summary);
    write_kinds(page, summary);
    if (json_count_at(summary, "hidden") > 0)
        write_masks(page, summary);
    near_limits_write(page, json_object_get(summary, "near_limits"));
    const json_t *failures = json_object_get(summary, "failures");
    if (json_array_size(failures) > 0)
        page_heading(page, "Failures");
    FOR_EACH_JSON (failure, failures)
        write_failure(page, campaign, failure);
}

Doc *summary_doc(const Campaign *campaign, const json_t *summary)
{
    Doc *doc = doc_new("Campaign", words_intern("Seed %" G_GUINT64_FORMAT, campaign->draw.seed),
                       "Every run is of a twin, and no hardware was read.", true);
    Page page = doc_page(doc, BLOCK_SECTION);
    summary_text(&page, campaign, summary);
    return doc;
}
