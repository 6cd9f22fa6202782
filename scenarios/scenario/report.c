#include "scenarios/scenario/report.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "models/base/words.h"
#include "models/nccl/timeline.h"
#include "replay/io/json.h"
#include "scenarios/oracle/ledger.h"
#include "scenarios/scenario/json_fields.h"

enum { INDENT = 2 };

static unsigned count_unmet(const GArray *outcomes)
{
    unsigned unmet = 0;
    FOR_EACH (const Outcome, outcome, outcomes)
        unmet += !outcome->met;
    return unmet;
}

void outcomes_table(Page *page, const GArray *outcomes, unsigned most)
{
    unsigned unmet = count_unmet(outcomes);
    unsigned rows = 0;
    Doc *table = page_table(page, "|expected|actual");
    FOR_EACH (const Outcome, outcome, outcomes)
        if (!outcome->met && rows++ < listing_shown(unmet, most))
            DOC_CELLS(table, outcome->what, outcome->expected, outcome->actual);
    page_end_table(page, INDENT, table);
    listing_rest(page, INDENT, unmet, most);
}

void outcomes_text(Page *page, const GArray *outcomes)
{
    if (outcomes->len == 0)
        return;
    unsigned unmet = count_unmet(outcomes);
    page_newline(page);
    if (unmet == 0) {
        page_paragraph(page, 0, INK_GOOD, "Expectations: all %u met", outcomes->len);
        return;
    }
    page_paragraph(page, 0, INK_BAD, "Expectations: %u of %u not met", unmet, outcomes->len);
    outcomes_table(page, outcomes, unmet);
}

json_t *outcomes_json(const GArray *outcomes)
{
    json_t *checks = json_array();
    FOR_EACH (const Outcome, outcome, outcomes)
        json_array_append_new(checks, json_pack("{so so so sb}", "what", json_text(outcome->what),
                                                "expected", json_text(outcome->expected), "actual",
                                                json_text(outcome->actual), "met", outcome->met));
    return json_pack("{sb so}", "met", outcomes_all_met(outcomes), "checks", checks);
}

GArray *outcomes_from_json(const json_t *object)
{
    GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    FOR_EACH_JSON (check, json_object_get(object, "checks")) {
        Outcome outcome = {.what = words_keep(json_text_at(check, "what")),
                           .expected = words_keep(json_text_at(check, "expected")),
                           .actual = words_keep(json_text_at(check, "actual")),
                           .met = json_is_true(json_object_get(check, "met"))};
        g_array_append_val(outcomes, outcome);
    }
    return outcomes;
}

json_t *ledger_json(const Twin *twin)
{
    json_t *faults = json_array();
    for (unsigned i = 0; twin && i < twin->ledger->len; i++) {
        const Planted *planted = &g_array_index(twin->ledger, Planted, i);
        g_autoptr(GPtrArray) places = ledger_places(twin, planted);
        Moment repaired =
            planted->repair_s == NEVER ? MOMENT_UNKNOWN : twin->state->start + planted->repair_s;
        Moment until =
            planted->until_s == NEVER ? MOMENT_UNKNOWN : twin->state->start + planted->until_s;
        json_array_append_new(
            faults, json_pack("{ss ss? so so so so so}", "kind", planted->kind->name, "rule",
                              planted->kind->found_as, "at",
                              json_moment(twin->state->start + planted->at_s), "repaired",
                              json_moment(repaired), "until", json_moment(until), "every_s",
                              planted->every_s ? json_integer(planted->every_s) : json_null(),
                              "places", json_texts(places)));
    }
    return faults;
}

void jobs_text(Page *page, const json_t *jobs)
{
    if (json_array_size(jobs) == 0)
        return;
    page_heading(page, "The twin's own jobs, which the inspector does not see");
    Doc *table = page_table(page, "Job|>GPUs|>Availability|>Sustained (GB/s)|>Drops|>Deaths|Now");
    FOR_EACH_JSON (job, jobs) {
        const json_t *share = json_object_get(job, "availability");
        DOC_CELLS(table, json_text_at(job, "name"),
                  words_number(json_integer_value(json_object_get(job, "gpus"))),
                  json_is_number(share) ? words_intern("%.1f%%", 100 * json_number_value(share))
                                        : DOC_DASH);
        doc_number_cell(table, json_is_number(share)
                                   ? json_number_value(json_object_get(job, "sustained_GBps"))
                                   : NAN);
        DOC_CELLS(table, words_number(json_integer_value(json_object_get(job, "drops"))),
                  words_number(json_integer_value(json_object_get(job, "deaths"))));
        const char *state = json_text_at(job, "state");
        if (g_str_equal(state, PHASE_NAMES[PHASE_RUNNING]))
            doc_cell(table, INK_PLAIN, "running at %.1f GB/s",
                     json_number_value(json_object_get(job, "busbw_GBps")));
        else
            doc_cell(table, INK_WARN, "%s: %s", state, json_text_at(job, "limit"));
    }
    page_end_table(page, INDENT, table);
}
