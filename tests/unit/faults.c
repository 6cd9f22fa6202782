/* Every fault kind: that it has a scenario, is found wherever it lands, and goes when repaired. */

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "scenarios/oracle/ledger.h"
#include "scenarios/scenario/read.h"
#include "tests/support/support.h"
#include "twin/faults/select.h"
#include "twin/hardware/queue.h"

enum { SEEDS = 3 };

/* Two units, the second nearly empty, so that there are free ports and another unit to be in. */
#define FABRIC "fabric: {preset: a100-hdr, nodes: 22}\n"

TEST(each_kind_has_a_library_scenario_of_its_own)
{
    FOR_EACH_PLAIN_KIND (kind) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_load((*kind)->name, &error);
        assert_no_error(error);
        REQUIRE(scenario && scenario->expectations.findings);
        assert_int_equal(scenario->faults->len, 1);
        assert_ptr_equal(g_array_index(scenario->faults, ScenarioFault, 0).order.kind, *kind);
        assert_int_equal(scenario->expectations.findings->len, 1);
        assert_string_equal(g_array_index(scenario->expectations.findings, ExpectedFinding, 0).rule,
                            (*kind)->found_as);
        assert_true(scenario->expectations.planted_ports);
    }
}

TEST(each_kind_alone_is_found_alone_wherever_it_lands)
{
    FOR_EACH_PLAIN_KIND (kind)
        for (unsigned seed = 1; seed <= ((*kind)->target == TARGET_SITE ? 1 : SEEDS); seed++) {
            g_autoptr(Case) played =
                case_play(FABRIC "seed: %u\nfaults: [{kind: %s}]", seed, (*kind)->name);
            g_autoptr(GArray) differences = ledger_compare(played->twin, played->inspection, NULL);
            if (differences->len > 0 || played->inspection->findings->len != 1)
                fail_msg("%s with seed %u gives %s", (*kind)->name, seed, case_findings(played));
        }
}

/* The damage that a fault does to a trend or a counter outlives it, for a month at most. */
TEST(a_repaired_fault_is_gone)
{
    FOR_EACH_PLAIN_KIND (kind) {
        g_autoptr(Case) repaired = case_play(
            FABRIC "duration: 40d\nfaults: [{kind: %s, at: 2d, repair: 7d}]", (*kind)->name);
        if (repaired->inspection->score.result != RESULT_PASS || *case_findings(repaired))
            fail_msg("%s leaves '%s'", (*kind)->name, case_findings(repaired));
    }
}

TEST(named_pairs_are_crossed)
{
    g_autoptr(Case) played =
        case_play(FABRIC "faults: [{kind: crossed, ports: [gpu-001 mlx5_0, spine-02 port 3]},\n"
                         "  {kind: wrong-unit, hosts: [gpu-003, gpu-022]}]");
    assert_string_equal(case_findings(played), "miswired=18");
    assert_found_as_planted(played);
}

TEST(wear_comes_at_the_published_rates)
{
    g_autoptr(Scenario) scenario = scenario_load("healthy", NULL);
    REQUIRE(scenario);
    scenario->duration_s = YEAR_S;
    scenario->wear = 1;
    const char *const kinds[] = {"dark", "dying-lane"};
    const double a_year[] = {2048 * 12 * 0.00057, 5120 * 0.004 * 0.9};
    double counts[2] = {0};
    for (scenario->seed = 1; scenario->seed <= 10; scenario->seed++) {
        g_autoptr(Twin) twin = scenario_build(scenario, NULL);
        REQUIRE(twin);
        FOR_EACH (const Planted, planted, twin->ledger)
            for (size_t k = 0; k < 2; k++)
                counts[k] += 0.1 * g_str_equal(planted->kind->name, kinds[k]);
    }
    assert_near(counts[0], a_year[0], 0.25);
    assert_near(counts[1], a_year[1], 0.25);
}

/* The target of a kind's first strike, as a scenario would name it. */
static const char *named_target(const Case *played)
{
    const Planted *planted = &g_array_index(played->twin->ledger, Planted, 0);
    const Topology *built = played->twin->as_built->topology;
    const char *key = scenario_names_key(planted->kind);
    uint32_t target = planted->strike.targets[0];
    const char *name = planted->kind->target == TARGET_HOST ? "gpu-003"
                       : !key                               ? NULL
                       : select_hits_devices(planted->kind->target)
                           ? topology_node_label(built, target)
                           : topology_port_label(built, target);
    return name ? words_intern(", %s: ['%s']", key, name) : "";
}

TEST(a_fault_that_passes_leaves_another_of_its_kind_on_the_same_target)
{
    const char *fabric = "fabric: {preset: a100-hdr, nodes: 8, unit_nodes: 4}\nduration: 14d\n";
    FOR_EACH_PLAIN_KIND (kind) {
        const char *name = (*kind)->name;
        g_autoptr(Case) drawn = case_play("%sfaults: [{kind: %s}]", fabric, name);
        const char *fault = words_intern("kind: %s%s", name, named_target(drawn));
        g_autoptr(Case) once = case_play("%sfaults: [{%s}]", fabric, fault);
        g_autoptr(Case) twice =
            case_play("%sfaults: [{%s}, {%s, at: 1h, until: 2h}]", fabric, fault, fault);
        if (case_findings(twice) != case_findings(once))
            fail_msg("%s twice gives '%s', and once '%s'", name, case_findings(twice),
                     case_findings(once));
    }
    g_autoptr(Case) managers =
        case_play("%sfaults: [{kind: no-standby}, {kind: no-manager, at: 5d, until: 6d}]", fabric);
    assert_string_equal(case_findings(managers), "no-standby-manager=1");
}

TEST(events_are_queued_by_time_and_then_as_planted)
{
    g_autoptr(TextFile) text = text_of("fabric: {preset: h100-ndr, nodes: 4}\nwear: 100\nfaults:\n"
                                       "- {kind: dark, count: 3, at: 5d, repair: 9d}\n"
                                       "- {kind: flapping, count: 2, at: 2d, repair: 5d}\n");
    g_autoptr(Scenario) scenario = scenario_parse(text, NULL);
    g_autoptr(Twin) twin = scenario ? scenario_build(scenario, NULL) : NULL;
    REQUIRE(twin);
    assert_true(twin->ledger->len > 5);
    assert_int_equal(twin->state->event_count, twin->ledger->len + 5);
    g_autoptr(GString) fifth_day = g_string_new(NULL);
    int64_t last_s = 0;
    for (Timer timer = 0; queue_next(twin->state, INT32_MAX, &timer);) {
        queue_cancel(twin->state, timer);
        assert_true(twin->state->now_s >= last_s);
        last_s = twin->state->now_s;
        if (timer < twin->state->event_count && last_s == (int64_t)5 * DAY_S)
            g_string_append_printf(fifth_day, "%s ",
                                   fault_kind_at(state_event(twin->state, timer)->kind)->name);
    }
    assert_string_equal(fifth_day->str, "dark dark dark flapping flapping ");
}

RUN_TESTS(cmocka_unit_test(a_fault_that_passes_leaves_another_of_its_kind_on_the_same_target),
          cmocka_unit_test(each_kind_has_a_library_scenario_of_its_own),
          cmocka_unit_test(each_kind_alone_is_found_alone_wherever_it_lands),
          cmocka_unit_test(a_repaired_fault_is_gone), cmocka_unit_test(named_pairs_are_crossed),
          cmocka_unit_test(wear_comes_at_the_published_rates),
          cmocka_unit_test(events_are_queued_by_time_and_then_as_planted))
