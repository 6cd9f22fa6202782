#include "scenarios/scenario/report.h"

#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/oracle/ledger.h"

enum { INDENT = 2, GAP = 3 };

static void write_row(Page *page, Ink ink, const Outcome *row, const unsigned widths[2])
{
    page_tab(page, INDENT);
    page_write(page, ink, "%s", row->what);
    page_tab(page, INDENT + widths[0] + GAP);
    page_write(page, ink, "%s", row->expected);
    page_tab(page, INDENT + widths[0] + widths[1] + 2 * GAP);
    page_write(page, ink, "%s", row->actual);
    page_newline(page);
}

void outcomes_table(Page *page, const GArray *outcomes, unsigned most)
{
    const Outcome heading = {.what = "", .expected = "expected", .actual = "actual"};
    g_autoptr(GPtrArray) unmet = g_ptr_array_new();
    unsigned widths[2] = {0, strlen(heading.expected)};
    FOR_EACH (const Outcome, outcome, outcomes)
        if (!outcome->met)
            g_ptr_array_add(unmet, (gpointer)outcome);
    for (unsigned i = 0; i < MIN(unmet->len, most); i++) {
        widths[0] = MAX(widths[0], strlen(((Outcome *)unmet->pdata[i])->what));
        widths[1] = MAX(widths[1], strlen(((Outcome *)unmet->pdata[i])->expected));
    }
    write_row(page, INK_DIM, &heading, widths);
    for (unsigned i = 0; i < MIN(unmet->len, most); i++)
        write_row(page, INK_PLAIN, unmet->pdata[i], widths);
    if (unmet->len > most)
        page_paragraph(page, INDENT, INK_DIM, "and %s more", words_number(unmet->len - most));
}

void outcomes_text(Page *page, const GArray *outcomes)
{
    if (outcomes->len == 0)
        return;
    unsigned unmet = 0;
    FOR_EACH (const Outcome, outcome, outcomes)
        unmet += !outcome->met;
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
    const json_t *checks = json_object_get(object, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        Outcome outcome = {
            .what = words_keep(json_string_value(json_object_get(check, "what"))),
            .expected = words_keep(json_string_value(json_object_get(check, "expected"))),
            .actual = words_keep(json_string_value(json_object_get(check, "actual"))),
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
