#include "scenarios/scenario/report.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "models/base/words.h"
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
        json_array_append_new(faults,
                              json_pack("{ss ss? so so so}", "kind", planted->kind->name, "rule",
                                        planted->kind->found_as, "at",
                                        json_moment(twin->state->start + planted->at_s), "repaired",
                                        json_moment(repaired), "places", json_texts(places)));
    }
    return faults;
}
