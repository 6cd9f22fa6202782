/* Targets for files that refer to a result: an earlier report, a journal, an answer, repairs. */
#include "inspector/repair/selection.h"
#include "inspector/report/inspection/since.h"
#include "inspector/reverify/follow.h"
#include "replay/io/json.h"
#include "scenarios/campaign/journal.h"
#include "scenarios/campaign/summary.h"
#include "scenarios/drill/answer.h"
#include "tests/fuzz/stage.h"

enum { JOURNAL_RUNS = 3 };

bool fuzz_since(const Input *input, GError **error)
{
    g_autoptr(json_t) report = json_loads(input->text->text, 0, NULL);
    if (!report)
        return NOT_RECOGNISED(error);
    g_autoptr(Inspection) later = inspect(sample()->evidence, sample()->rules);
    g_autoptr(Since) since = since_new(report, later, error);
    if (!since)
        return false;
    later->since = since;
    g_autoptr(GString) text = g_string_new(NULL);
    since_text(&(Page){.out = text, .width = 100}, later, true);
    json_decref(report_json(later, "input"));
    return true;
}

bool fuzz_journal(const Input *input, GError **error)
{
    scratch_file("journal-1-of-1.jsonl", input->bytes);
    Campaign campaign = {.runs = JOURNAL_RUNS,
                         .rules = sample()->rules,
                         .folder = scratch_folder(),
                         .shard = {1, 1},
                         .settings = json_pack("{si ss}", "runs", JOURNAL_RUNS, "build", "any"),
                         .outcomes = g_new0(char *, JOURNAL_RUNS + 1)};
    bool whole = journal_read(&campaign, error) &&
                 (campaign_count(&campaign, campaign.shard, false) == 0 || NOT_RECOGNISED(error));
    if (whole) {
        g_autoptr(json_t) summary = summary_json(&campaign);
        g_autoptr(GString) text = g_string_new(NULL);
        summary_text(&(Page){.out = text, .width = 100}, &campaign, summary);
    }
    journal_close(&campaign);
    return whole;
}

bool fuzz_answer(const Input *input, GError **error)
{
    g_autoptr(GArray) hints = g_array_new(FALSE, FALSE, sizeof(Hint));
    g_ptr_array_unref(answer_rules(input->text));
    g_autoptr(Grade) grade = grade_answer(input->text, &(Drill){.hints = hints}, sample(), error);
    g_assert(!grade || grade->marks <= 100);
    return grade != NULL;
}

bool fuzz_repairs(const Input *input, GError **error)
{
    static Costs *costs;
    static Planner planner;
    if (!costs) {
        costs = costs_load(NULL, NULL);
        planner_open(&planner, sample()->inspection, costs, 0);
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    return selection_add_list(&planner, scratch_file("input", input->bytes), chosen, error);
}
