/* Repair steps: what they close, and that the evidence after them is the fabric's after repair. */

#include "inspector/repair/steps/steps.h"
#include "inspector/bandwidth/job_model.h"
#include "inspector/repair/punch_list.h"
#include "inspector/repair/steps/step.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/layout/infer.h"
#include "tests/support/corpus.h"

#include <glib/gstdio.h>

/* Two units, the second nearly empty, so that there are free ports and another unit to be in. */
#define FABRIC "fabric: {preset: a100-hdr, nodes: 22}\n"
#define ROCE_FABRIC                                                                                \
    "fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}\nrouting: ecmp\n"

#define ALL_FINDINGS UINT64_MAX

static GPtrArray *steps_of(const Case *subject, GPtrArray *notes)
{
    g_autoptr(Costs) costs = costs_load(NULL, NULL);
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    REQUIRE(costs);
    return steps_for(subject->inspection, costs, notes ? notes : unread);
}

/* `numbers` has a bit for each finding, from bit 1. */
static GPtrArray *steps_closing(const GPtrArray *steps, uint64_t numbers)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (unsigned s = 0; s < steps->len; s++) {
        const Step *step = steps->pdata[s];
        bool wanted = false;
        FOR_EACH (const FindingItem, item, step->closes)
            wanted |= numbers >> item->finding->number & 1;
        if (wanted)
            g_ptr_array_add(chosen, steps->pdata[s]);
    }
    return chosen;
}

static Case *case_after(const Case *before, const GPtrArray *steps)
{
    Case *after = g_new0(Case, 1);
    after->evidence = steps_apply(before->inspection, steps);
    after->rules = rules_load(NULL, NULL);
    after->inspection = inspect(after->evidence, after->rules);
    return after;
}

static Case *case_repaired(const Case *before, GPtrArray *notes)
{
    g_autoptr(GPtrArray) steps = steps_of(before, notes);
    return case_after(before, steps);
}

/* All hosts in one job, on whatever routing the snapshot has. */
static double all_reduce_GBps(const Snapshot *snapshot)
{
    g_autoptr(Layout) layout = layout_infer(snapshot, NULL);
    g_auto(JobFabric) fabric;
    job_fabric_open(&fabric, snapshot, layout, SPEED_HDR, ROUTES_AS_FOUND);
    g_auto(Job) job = job_fabric_first_nodes(&fabric, fabric.hosts->len, layout->rails);
    return all_reduce_predict(platform_for_speed(SPEED_HDR), &job, fabric.network).busbw_GBps;
}

static double all_reduce_after(const Case *before, const GPtrArray *steps)
{
    g_autoptr(Snapshot) quick = steps_apply_to_network(before->inspection, steps);
    g_autoptr(Evidence) full = steps_apply(before->inspection, steps);
    double GBps = all_reduce_GBps(quick);
    REQUIRE(GBps == all_reduce_GBps(full->latest));
    return GBps;
}

TEST(alpha_1_recovers_its_points)
{
    g_autoptr(Case) alpha = case_play("%s", embedded_text(LIBRARY_SCENARIOS, "alpha-1"));
    g_autoptr(GPtrArray) steps = steps_of(alpha, NULL);
    const struct {
        uint64_t findings;
        unsigned total;
    } stages[] = {{0, 82}, {0x0e, 92}, {0xee, 96}, {ALL_FINDINGS, 100}};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        g_autoptr(GPtrArray) chosen = steps_closing(steps, stages[i].findings);
        g_autoptr(Case) after = case_after(alpha, chosen);
        assert_int_equal(after->inspection->score.total, stages[i].total);
    }
    g_autoptr(GPtrArray) swaps = steps_closing(steps, 1 << 2);
    assert_int_equal(swaps->len, 7);
    assert_contains(((Step *)swaps->pdata[0])->action, "Swap the cables of gpu-");
    case_reinspect(alpha); /* the original is as it was */
    assert_int_equal(alpha->inspection->score.total, 82);
}

static bool has_no_repair(const char *rule)
{
    return g_strv_contains(
        (const char *[]){"unreadable", "counters-cleared", "duplicate-guid", "claim-not-met", NULL},
        rule);
}

TEST(all_steps_leave_nothing_of_any_fault_but_what_a_note_names)
{
    for (const FaultKind *const *kind = FAULT_KINDS; *kind; kind++) {
        if (!kind_is_plain(*kind))
            continue;
        g_autoptr(Case) before =
            case_play("%sfaults: [{kind: %s}]",
                      (*kind)->applies == ON_ETHERNET ? ROCE_FABRIC : FABRIC, (*kind)->name);
        g_autoptr(GPtrArray) notes = g_ptr_array_new();
        g_autoptr(Case) after = case_repaired(before, notes);
        bool stays = has_no_repair((*kind)->found_as);
        if (case_findings(after) != (stays ? case_findings(before) : words_keep("")) ||
            notes->len != stays ||
            (!stays && !(*kind)->silences && after->inspection->score.result != RESULT_PASS))
            fail_msg("%s leaves '%s' and %u notes", (*kind)->name, case_findings(after),
                     notes->len);
    }
}

TEST(cables_are_mended_by_the_pattern_without_a_design_or_with_a_recorded_one)
{
    const char *const faults[] = {"rail-swap, count: 2",  "wrong-unit",
                                  "host-on-spine",        "dark, tier: host",
                                  "dark, tier: uplink",   "dead-switch, tier: leaf",
                                  "half-width, count: 2", "reduced-speed"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(faults); i++) {
        const char *fault = faults[i / 2];
        g_autoptr(Case) played = case_play(
            "fabric: {preset: a100-hdr, nodes: 38}\nduration: 1d\nfaults: [{kind: %s}]", fault);
        Snapshot *fabric = played->evidence->latest;
        g_autoptr(Case) before = case_of(fabric, i % 2 ? fabric : NULL);
        before->evidence->papers.design_as_built = true;
        case_reinspect(before);
        g_autoptr(Case) after = case_repaired(before, NULL);
        if (*case_findings(after) || (!*case_findings(before) && !g_str_equal(fault, "wrong-unit")))
            fail_msg("%s: '%s' becomes '%s'", fault, case_findings(before), case_findings(after));
    }
}

TEST(real_fabrics_are_mended_without_a_design)
{
    const char *texts[] = {corpus_file_text("ibnetdiscover/topograph-example.txt"),
                           corpus_file_text("ibnetdiscover/selene-compute-hdr.txt")};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Snapshot) fabric = snapshot_from_text(texts[i]);
        g_autoptr(Case) before = case_of(fabric, NULL);
        g_autoptr(Case) after = case_repaired(before, NULL);
        assert_string_not_equal(case_findings(before), "");
        assert_string_equal(case_findings(after), "");
    }
}

TEST(one_module_serves_two_links)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: h100-ndr, nodes: 64}\nduration: 20d\nfaults:\n"
                  "- {kind: dead-module, tier: leaf}\n"
                  "- {kind: half-width, ports: [spine-02 port 3]}\n"
                  "- {kind: ber-drift, ports: [spine-02 port 4]}");
    assert_string_equal(case_findings(played), "dark=2 high-ber=1 reduced-width=1");
    g_autoptr(GPtrArray) steps = steps_of(played, NULL);
    assert_int_equal(steps->len, 2);
    FOR_EACH_POINTER (Step, step, steps) {
        assert_string_equal(step->act, "replace-module");
        assert_int_equal(step->closes->len, 2);
    }
}

TEST(a_cable_that_moves_takes_its_fault_with_it)
{
    g_autoptr(Case) played = case_play(FABRIC "duration: 1d\nfaults: [{kind: rail-swap}]");
    PortId port = finding_item(case_finding(played, "miswired"), 0)->places[0].id;
    snapshot_set_rate(played->evidence->latest, port, 2, SPEED_UNKNOWN);
    case_reinspect(played);
    g_autoptr(GPtrArray) steps = steps_of(played, NULL);
    const char *const left[] = {"miswired=2 reduced-width=1", "reduced-width=1", "miswired=2", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(left); i++) {
        g_autoptr(GPtrArray) chosen = steps_closing(steps, i << 1);
        g_autoptr(Case) after = case_after(played, chosen);
        assert_string_equal(case_findings(after), left[i]);
    }
}

static unsigned count_items(const Case *subject)
{
    unsigned count = 0;
    FOR_EACH_POINTER (Finding, finding, subject->inspection->findings)
        count += finding->items->len;
    return count;
}

/* A restored switch cannot have its cable while a miswired one holds the far port. */
static unsigned count_dark_at_restored_switch(const Case *before, const Case *after)
{
    const char *restored = finding_item(case_finding(before, "missing-switch"), 0)->subject;
    const Finding *dark = case_finding(after, "dark");
    unsigned count = 0;
    FOR_EACH (const Item, item, dark->items)
        count += strstr(item->detail, "miswired") &&
                 (item->places[0].device == restored || item->places[1].device == restored);
    return count;
}

TEST(moving_cables_does_not_mend_a_dead_one_among_them)
{
    g_autoptr(Case) played = case_play(FABRIC "duration: 1d\nfaults: [{kind: rail-swap, hosts: "
                                              "[gpu-002]}, {kind: dark, ports: [gpu-002 mlx5_0]}]");
    g_autoptr(GPtrArray) steps = steps_of(played, NULL);
    const char *const left[] = {"miswired=1 dark=1", "dark=1", "miswired=1 dark=1", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(left); i++) {
        g_autoptr(GPtrArray) chosen = steps_closing(steps, i << 1);
        g_autoptr(Case) after = case_after(played, chosen);
        assert_string_equal(case_findings(after), left[i]);
    }
}

TEST(any_subset_closes_its_own_items_in_any_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned seed = 1; seed <= 4; seed++) {
        g_autoptr(Case) played = case_play(
            FABRIC
            "seed: %u\nfaults: [{kind: missing-switch, tier: spine}, {kind: wrong-unit},\n"
            "  {kind: crossed, count: 2}, {kind: dark, count: 4}, {kind: optic-swapped},\n"
            "  {kind: half-width, count: 3}, {kind: ber-drift, count: 3}, {kind: no-standby},\n"
            "  {kind: rx-power-drift, count: 3}, {kind: extra-cable}, {kind: small-mtu}]",
            seed);
        g_autoptr(GPtrArray) steps = steps_of(played, NULL);
        for (unsigned round = 0; round < 8; round++) {
            g_autoptr(GPtrArray) chosen = g_ptr_array_new();
            g_autoptr(GPtrArray) reversed = g_ptr_array_new();
            g_autoptr(GPtrArray) moving = g_ptr_array_new();
            unsigned closed = 0;
            FOR_EACH_POINTER (Step, step, steps) {
                if (g_rand_boolean(random))
                    continue;
                g_ptr_array_add(chosen, step);
                g_ptr_array_insert(reversed, 0, step);
                if (step->moves_data)
                    g_ptr_array_add(moving, step);
                closed += step->closes->len;
            }
            g_autoptr(Case) after = case_after(played, reversed);
            assert_int_equal(count_items(after), count_items(played) - closed +
                                                     count_dark_at_restored_switch(played, after));
            assert_true(all_reduce_after(played, chosen) == all_reduce_after(played, reversed));
            assert_true(all_reduce_after(played, chosen) == all_reduce_after(played, moving));
        }
    }
}

enum { MOST_FAULTS = 5 };

static const char *const SLOWING_FAULTS[] = {"dark, tier: host",
                                             "dark, tier: uplink, count: 3",
                                             "half-width, tier: host",
                                             "half-width, tier: uplink, count: 3",
                                             "reduced-speed, count: 2",
                                             "rail-swap",
                                             "crossed",
                                             "host-on-spine",
                                             "dead-switch, tier: spine",
                                             "dead-switch, tier: leaf",
                                             "dead-module",
                                             "small-mtu",
                                             "marginal-optic",
                                             "static-routing"};

/* `repaired` has a bit for each fault that the twin repairs before the end. */
static Case *play_random(uint32_t seed, unsigned repaired)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *const routings[] = {"adaptive", "adaptive", "ftree", "minhop"};
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "fabric: {preset: a100-hdr, nodes: %d}\nseed: %u\nduration: 1d\n",
                    g_rand_int_range(random, 22, 31), seed);
    const char *routing = routings[g_rand_int_range(random, 0, G_N_ELEMENTS(routings))];
    g_string_append_printf(text, "routing: %s\nfaults:\n", routing);
    size_t kinds = G_N_ELEMENTS(SLOWING_FAULTS) - g_str_equal(routing, "minhop");
    for (int i = g_rand_int_range(random, 2, MOST_FAULTS + 1); i-- > 0;) {
        size_t kind = g_rand_int_range(random, 0, (int)kinds);
        kinds -= kind == G_N_ELEMENTS(SLOWING_FAULTS) - 1; /* there is only one routing to spoil */
        g_string_append_printf(text, "- {kind: %s, at: 1h%s}\n", SLOWING_FAULTS[kind],
                               repaired >> i & 1 ? ", repair: 12h" : "");
    }
    return case_play("%s", text->str);
}

static bool was_planted_at(const Twin *twin, const Planted *planted, const Place *place)
{
    const Topology *built = twin->as_built->topology;
    for (unsigned i = 0; i < planted->port_count; i++)
        if (topology_port_label(built, planted->ports[i]) == place->label)
            return true;
    return planted->nodes[0] != NO_ID &&
           topology_node_label(built, planted->nodes[0]) == place->label;
}

/* Whether the twin's ledger has a repair of the fault behind an item. */
static bool was_repaired(const Twin *twin, FindingItem found)
{
    FOR_EACH (const Planted, planted, twin->ledger) {
        if (planted->repair_s == NEVER ||
            !g_str_equal(planted->kind->found_as, found.finding->rule->check->id))
            continue;
        for (unsigned p = 0; p < found.item->place_count; p++)
            if (was_planted_at(twin, planted, &found.item->places[p]))
                return true;
        if (found.item->place_count == 0)
            return true;
    }
    return false;
}

TEST(estimates_match_the_twin_after_the_same_repairs)
{
    enum { SCENARIOS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned close = 0;
    unsigned changed = 0;
    for (uint32_t seed = 1; seed <= SCENARIOS; seed++) {
        g_autoptr(Case) broken = play_random(seed, 0);
        g_autoptr(Case) repaired = play_random(seed, g_rand_int_range(random, 1, 1 << MOST_FAULTS));
        g_autoptr(GPtrArray) steps = steps_of(broken, NULL);
        g_autoptr(GPtrArray) same = g_ptr_array_new();
        FOR_EACH_POINTER (Step, step, steps) {
            const GArray *closes = step->closes;
            bool done = false;
            FOR_EACH (const FindingItem, item, closes)
                done |= was_repaired(repaired->twin, *item);
            if (done)
                g_ptr_array_add(same, step);
        }

        double truth = all_reduce_GBps(repaired->evidence->latest);

        close += fabs(all_reduce_after(broken, same) - truth) <= 0.02 * truth;
        changed += fabs(all_reduce_GBps(broken->evidence->latest) - truth) > 0.02 * truth;
    }
    print_message("Within 2%% of the twin: %u of %u. The repairs moved %u by more than that.\n",
                  close, SCENARIOS, changed);
    assert_in_range(close, SCENARIOS * 95 / 100, SCENARIOS);
    assert_in_range(changed, SCENARIOS / 4, SCENARIOS);
}

static Costs *costs_from(const char *text, GError **error)
{
    g_autofree char *path = NULL;
    REQUIRE(g_close(g_file_open_tmp("costs-XXXXXX.yaml", &path, NULL), NULL));
    REQUIRE(g_file_set_contents(path, text, -1, NULL));
    Costs *costs = costs_load(path, error);
    assert_int_equal(g_remove(path), 0);
    return costs;
}

TEST(a_costs_file_changes_only_what_it_names)
{
    g_autoptr(Costs) shipped = costs_load(NULL, NULL);
    g_autoptr(Costs) own = costs_from("currency: EUR\nacts: {mend-link: {hours: 2}}", NULL);
    REQUIRE(shipped && own);
    assert_string_equal(own->currency, "EUR");
    assert_true(own->hourly_rate == shipped->hourly_rate);
    assert_true(costs_act(own, "mend-link")->hours == 2);
    assert_true(costs_act(own, "mend-link")->parts == costs_act(shipped, "mend-link")->parts);
    assert_true(costs_act(own, "swap-cables")->hours == costs_act(shipped, "swap-cables")->hours);
}

TEST(a_bad_costs_file_is_refused_with_its_line)
{
    const char *const cases[][2] = {{"acts: {swap-cable: {hours: 1}}", "'swap-cables'"},
                                    {"acts: {swap-cables: {hour: 1}}", "'hours'"},
                                    {"acts: {swap-cables: {hours: 0}}", "hours"},
                                    {"acts: {swap-cables: {parts: .nan}}", "parts"},
                                    {"acts: {swap-cables: {first_time: 120%}}", "first_time"},
                                    {"acts: {swap-cables: 3}", "swap-cables"},
                                    {"acts: [swap-cables]", "acts"},
                                    {"hourly_rate: -1", "hourly_rate"},
                                    {"format: 2", "format"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Costs) costs = costs_from(words_intern("currency: EUR\n%s", cases[i][0]), &error);
        assert_null(costs);
        assert_contains(error_words(error), ".yaml:2: ");
        assert_contains(error_words(error), cases[i][1]);
    }
}

TEST(the_punch_list_says_where_and_keeps_text_as_text)
{
    g_autoptr(Case) played =
        case_play(FABRIC "duration: 1d\nfaults: [{kind: half-width, ports: [spine-02 port "
                         "3]}, {kind: no-escrow}]");
    const Place *place = finding_item(case_finding(played, "reduced-width"), 0)->places;
    const char *serial = snapshot_text(played->evidence->latest, FIELD_MODULE_SERIAL, place->id);
    topology_describe(played->evidence->latest->topology, place->node, "=rack12-sw");
    case_reinspect(played);
    g_autoptr(GPtrArray) steps = steps_of(played, NULL);
    g_autoptr(GString) csv = g_string_new(NULL);
    punch_list_write(steps, csv);

    assert_contains(csv->str, "order,finding,device,port,rack,serial,from,to,action,verify,hours");
    assert_contains(csv->str, "\n1,F-01,'=rack12-sw,'=rack12-sw port ");
    assert_contains(csv->str, words_intern(",12,%s,", serial));
    assert_contains(csv->str, "\n2,F-02,,,,,,,Deposit the package");
    assert_string_equal(punch_list_rack("dc1-R07U30"), "07");
    assert_null(punch_list_rack("leaf-su1-r3"));
    assert_null(punch_list_rack("track5"));
}

RUN_TESTS(
    cmocka_unit_test(alpha_1_recovers_its_points),
    cmocka_unit_test(all_steps_leave_nothing_of_any_fault_but_what_a_note_names),
    cmocka_unit_test(cables_are_mended_by_the_pattern_without_a_design_or_with_a_recorded_one),
    cmocka_unit_test(real_fabrics_are_mended_without_a_design),
    cmocka_unit_test(one_module_serves_two_links),
    cmocka_unit_test(a_cable_that_moves_takes_its_fault_with_it),
    cmocka_unit_test(moving_cables_does_not_mend_a_dead_one_among_them),
    cmocka_unit_test(any_subset_closes_its_own_items_in_any_order),
    cmocka_unit_test(estimates_match_the_twin_after_the_same_repairs),
    cmocka_unit_test(a_costs_file_changes_only_what_it_names),
    cmocka_unit_test(a_bad_costs_file_is_refused_with_its_line),
    cmocka_unit_test(the_punch_list_says_where_and_keeps_text_as_text))
