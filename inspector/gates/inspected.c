/* The tests that hold the inspector's own checks to a stricter line: any item fails. */
#include "inspector/gates/gate.h"

#include "inspector/checks/catalogue.h"
#include "inspector/findings/explanation.h"
#include "inspector/score/phrases.h"
#include "models/fabric/labels.h"

/* Of a place in the fabric or in its design. */
static void fail_place(Gate *gate, const Place *place)
{
    const Survey *survey = gate->survey;
    if (place->host)
        g_ptr_array_add(gate->failing_hosts, (gpointer)place->host);
    if (!place->layout || (place->layout != survey->layout &&
                           !(survey->comparison && place->layout == survey->comparison->layout)))
        return;
    FOR_EACH_PORT (own, place->layout->topology, place->node) {
        PortId port =
            place->layout == survey->layout ? own : match_port(survey->comparison->match, own);
        if (port != NO_ID && (place->id == NO_ID || place->id == own))
            g_array_append_val(gate->failing_ports, port);
    }
}

static void fail_item(Gate *gate, GateTest *test, const Rule *rule, const Item *item)
{
    test_fail(test, item->subject, words_intern("%s: %s", rule->check->id, item->detail), rule->fix,
              item->place_count ? item->places[0].device : NULL);
    for (unsigned p = 0; p < item->place_count; p++)
        fail_place(gate, &item->places[p]);
}

/* An inspection tells of a hot switch only as its failed fan. Such a cause is no rule of the
 * gate's, and fails it wherever it has that effect. */
static void fail_causes(Gate *gate, GateTest *test, const Rule *effect, const Finding *cause)
{
    if (!cause || cause->items->len == 0)
        return;
    g_autoptr(Finding) effects = inspection_check_again(gate->acceptance->inspection, effect);
    g_autoptr(GHashTable) places = finding_index_places(effects);
    FOR_EACH (const Item, item, cause->items) {
        bool has_effect = false;
        for (unsigned p = 0; p < item->place_count; p++)
            has_effect |= g_hash_table_contains(places, item->places[p].label);
        if (has_effect)
            fail_item(gate, test, cause->rule, item);
    }
}

static void take_finding(Gate *gate, GateTest *test, const Finding *finding)
{
    const Inspection *inspection = gate->acceptance->inspection;
    FOR_EACH (const Item, item, finding->items)
        if (!item->of_a_run) /* the gate that the run is for judges it */
            fail_item(gate, test, finding->rule, item);
    for (const Check *const *cause = finding->rule->check->explained_by; *cause; cause++)
        if ((*cause)->gate != finding->rule->check->gate)
            fail_causes(gate, test, finding->rule, inspection_finding(inspection, *cause));
}

/* Whether it is one of the gate's checks, or a cause under which their items can be told. */
static bool bears_on(CheckGate which, const Check *check)
{
    for (const Check *const *own = CHECKS; *own; own++)
        if ((*own)->gate == which && (*own == check || check_is_explained_by(*own, check)))
            return true;
    return false;
}

/* What the inspector has set aside does not fail a gate, and the report must show that. */
static void note_rulings(GateTest *test, const GArray *rulings, CheckGate which)
{
    FOR_EACH (const Ruling, ruling, rulings) {
        bool applies = ruling->gaps > 0;
        for (unsigned i = 0; !applies && i < ruling->items->len; i++)
            applies = bears_on(which, g_array_index(ruling->items, SetAside, i).rule->check);
        if (applies)
            test_note(test, "%s", phrase_ruling(ruling));
    }
}

/* Takes every check of the same gate as `needed`, without whose whole evidence the test says
 * nothing. */
static void take_rules(Gate *gate, GateTest *test, const Check *needed)
{
    const Inspection *inspection = gate->acceptance->inspection;
    for (const Check *const *check = CHECKS; *check; check++)
        if ((*check)->gate == needed->gate && inspection_finding(inspection, *check))
            take_finding(gate, test, inspection_finding(inspection, *check));
    note_rulings(test, inspection->judgement.rulings, needed->gate);
    const Finding *finding = inspection_finding(inspection, needed);
    if (!finding)
        test_lack(test, "the rule '%s', which is switched off", needed->id);
    else if (phrase_shortfall(finding))
        test_lack(test, "%s", phrase_shortfall(finding));
    if (finding && finding->coverage != COVERAGE_NONE)
        test->passed =
            finding->population - MIN(finding->population, finding->gaps->len + test->defects->len);
}

/* Optics and settings that were never read have not passed. */
static void lack_readings(const Gate *gate, GateTest *test, CheckGate which)
{
    for (const Check *const *check = CHECKS; *check; check++) {
        const Finding *finding = inspection_finding(gate->acceptance->inspection, *check);
        if ((*check)->gate == which && finding && phrase_shortfall(finding))
            test_lack(test, "%s", phrase_shortfall(finding));
    }
}

/* The gate rests on the readings after the soak. Those from before show what it took to find. */
static void note_cold_check(const Gate *gate, GateTest *test, Snapshot *snapshot)
{
    g_autoptr(Evidence) then = evidence_new();
    evidence_add(then, snapshot);
    g_autoptr(Inspection) inspection = inspect(then, gate->acceptance->rules);
    const Finding *finding = inspection_finding(inspection, &CHECK_HIGH_BER);
    if (finding && finding->coverage == COVERAGE_FULL)
        test_note(test, "The check before it found %s over the error limit.",
                  finding->items->len ? words_count(finding->items->len, "link") : "no link");
}

void judge_physical(Gate *gate)
{
    GateTest *links = gate_test(gate, "Error ratios, optics and rates", "link");
    GateTest *soak = gate_test(gate, "Soak", "link");
    if (!gate->survey) {
        test_lack(links, "a snapshot of the fabric, with error ratios");
        test_lack(soak, "snapshots from before and after a soak");
        return;
    }
    take_rules(gate, links, &CHECK_HIGH_BER);
    lack_readings(gate, links, FAILS_PHYSICAL_GATE);
    int began = soak_judge(gate, soak);
    if (began >= 0)
        note_cold_check(gate, soak, gate->acceptance->logbook->pdata[began]);
}

void judge_topology(Gate *gate)
{
    GateTest *test = gate_test(gate, "Cabling against the design", "cable");
    const Survey *survey = gate->survey;
    if (survey)
        take_rules(gate, test, &CHECK_MISWIRED);
    if (!survey || !survey->comparison || survey->evidence->papers.design_as_built) {
        test->passed = 0;
        g_ptr_array_set_size(test->lacks, 0);
        test_lack(test, "the whole topology, and its design (--design)");
        return;
    }
    if (survey->comparison->uncovered_cables > 0)
        test_lack(test, "a design for %s",
                  words_count(survey->comparison->uncovered_cables, "more cable"));
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (test_block(test, topology_port_label(survey->topology, port),
                       gate->acceptance->failed_ports[port]))
            test->passed -= test->passed > 0;
}

void settings_judge(Gate *gate, GateTest *test)
{
    take_rules(gate, test, &CHECK_PFC_OFF);
    lack_readings(gate, test, FAILS_CONGESTION_GATE);
}
