/* The presets and their options. */
#include "inspector/diff/compare.h"
#include "inspector/diff/diff.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/link/optics.h"
#include "models/nccl/platform.h"
#include "scenarios/scenario/read.h"
#include "tests/support/support.h"

#define DGX "fabric: {preset: h100-ndr, nodes: 4, hosts: dgx}\n"

typedef struct {
    const char *fabric;
    unsigned switches[3]; /* by tier */
    unsigned links;
    double oversubscription;
    double bisection_Tbps;
} Row;

/* Bisection is half of what the hosts can send, or what half the leaves' uplinks can carry. */
static const Row SHAPES[] = {
    {"v100-edr, nodes: 18", {8, 6}, 288, 1, 7.2},
    {"b200-ndr, nodes: 32", {8, 4}, 512, 1, 51.2},
    {"b300-xdr, nodes: 72", {8, 4}, 1152, 1, 230.4},
    {"h100-ndr, nodes: 32, spines: 16", {8, 16}, 512, 1, 51.2},
    {"h100-ndr, nodes: 32, oversubscription: 2:1", {8, 2}, 384, 2, 25.6},
    {"h100-ndr, nodes: 40, unit_nodes: 40, uplinks: 24", {8, 3}, 512, 40.0 / 24, 38.4},
    {"h100-ndr, nodes: 8, unit_nodes: 8, uplinks: 40", {8, 5}, 384, 0.2, 12.8},
    {"h100-ndr, nodes: 10, units: 3, unit_nodes: 4", {24, 2}, 176, 1, 16},
    {"h100-ndr, nodes: 16, unit_nodes: 8, tiers: 3", {16, 4, 2}, 384, 1, 25.6},
    {"h100-ndr, nodes: 24, unit_nodes: 8, tiers: 3, spines: 8", {24, 16, 8}, 640, 1, 38.4},
    {"b300-xdr, nodes: 8, unit_nodes: 4, tiers: 3, spines: 2", {16, 4, 2}, 192, 1, 25.6},
    {"h100-ndr, nodes: 32, manager_slot: true", {8, 4}, 508, 1, 49.6},
    {"b300-xdr, nodes: 4, unit_nodes: 4, manager_slot: true", {8, 1}, 60, 1, 9.6},
    {"h100-ndr, nodes: 5, hosts: dgx", {8, 4}, 296, 5.0 / 32, 8},
    {"a100-hdr, nodes: 20, copper: all", {8, 4}, 320, 1, 16},
    {"h100-ndr, nodes: 33, unit_nodes: 33, uplinks: 11, copper: uplinks", {8, 11}, 352, 3, 17.6},
};

static void assert_healthy(const Case *played, const char *what, unsigned seed)
{
    if (*case_findings(played) || played->inspection->score.result != RESULT_PASS)
        fail_msg("%s, seed %u: '%s', %s", what, seed, case_findings(played),
                 played->inspection->score.reason);
}

static void assert_shape(const Survey *survey, const Row *row)
{
    unsigned switches[4] = {0};
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        switches[MIN(survey->layout->positions[node].tier, 3)]++;
    if (memcmp(switches + 1, row->switches, sizeof row->switches) != 0)
        fail_msg("%s: %u, %u and %u switches", row->fabric, switches[1], switches[2], switches[3]);
    assert_int_equal(survey->census.links, row->links);
    assert_near(survey->oversubscription.worst, row->oversubscription, 1e-9);
    assert_near(survey->bisection.Tbps, row->bisection_Tbps, 1e-9);
}

TEST(every_option_builds_its_shape_and_is_healthy)
{
    for (const Row *row = SHAPES; row < SHAPES + G_N_ELEMENTS(SHAPES); row++)
        for (unsigned seed = 1; seed <= 3; seed++) {
            g_autoptr(Case) played =
                case_play("fabric: {preset: %s}\nduration: 8d\nseed: %u", row->fabric, seed);
            assert_healthy(played, row->fabric, seed);
            assert_shape(played->inspection->survey, row);
            assert_int_equal(played->inspection->claims->len, 5);
        }
}

TEST(every_preset_is_healthy_over_100_seeds)
{
    for (const Preset *preset = PRESETS; preset->name; preset++) {
        REQUIRE(platform_find(preset->name));
        assert_int_equal(platform_find(preset->name)->speed, preset->speed);
        for (unsigned seed = 1; seed <= 100; seed++) {
            g_autoptr(Case) played =
                case_play("fabric: {preset: %s, nodes: 4, unit_nodes: 4}\nduration: 8d\nseed: %u",
                          preset->name, seed);
            assert_healthy(played, preset->name, seed);
        }
    }
}

TEST(bad_combinations_name_their_line)
{
    static const char *const ROWS[][3] = {
        {"nodes: 300", "tiers: 2", "cannot reach 80 leaves"},
        {"nodes: 32", "tiers: 3", "two units or more"},
        {"nodes: 64", "spines: 4", "at least 8 spines"},
        {"nodes: 32", "spines: 5", "32 uplinks evenly over 5 spines"},
        {"nodes: 512", "spines: 4", "even one unit's uplinks"},
        {"nodes: 32", "oversubscription: 3:1", "10.67 uplinks"},
        {"oversubscription: 2:1", "uplinks: 16", "not both"},
        {"nodes: 32", "unit_nodes: 40", "do not fit a leaf of 64 ports"},
        {"nodes: 32", "uplinks: 33", "do not fit a leaf of 64 ports"},
        {"nodes: 70", "units: 2", "70 nodes need 3 units"},
        {"nodes: 2", "units: 3", "empty"},
        {"nodes: 1", "manager_slot: true", "the only node"},
        {"tiers: 3", "nodes: 9000", "LIDs"},
        {"unit_nodes: 33, uplinks: 31", "copper: uplinks", "share a leaf's cage"},
        {"nodes: 32", "copper: some", "cannot be 'some'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autofree char *text =
            g_strdup_printf("fabric: {preset: h100-ndr,\n  %s,\n  %s}\n", ROWS[i][0], ROWS[i][1]);
        g_autoptr(TextFile) file = text_of(text);
        g_autoptr(GError) error = NULL;
        assert_null(scenario_parse(file, &error));
        assert_contains(error_words(error), "sample:3");
        assert_contains(error_words(error), ROWS[i][2]);
    }
    g_autoptr(TextFile) file = text_of("fabric: {preset: a100-hdr, hosts: dgx}");
    g_autoptr(GError) error = NULL;
    assert_null(scenario_parse(file, &error));
    assert_contains(error_words(error), "no twin-port modules");
}

TEST(the_managers_run_in_the_slot_that_was_given_up)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: a100-hdr, nodes: 21, manager_slot: true}\nduration: 8d");
    const Snapshot *seen = played->evidence->latest;
    unsigned managers = 0;
    for (NodeId node = 0; node < seen->topology->node_count; node++)
        if (snapshot_known(seen, FIELD_SM_STATE, node)) {
            assert_contains(seen->topology->nodes[node].name.host, "ufm-");
            managers++;
        }
    assert_int_equal(managers, 2);
    const Layout *layout = played->inspection->survey->layout;
    unsigned gpu_nodes = 0;
    for (uint32_t host = 0; host < layout->host_count; host++)
        gpu_nodes += layout->hosts[host].compute;
    assert_int_equal(gpu_nodes, 20);
    g_autoptr(Case) undesigned = case_of(played->evidence->latest, NULL);
    assert_string_equal(case_findings(undesigned), "");
}

TEST(copper_goes_where_it_is_asked_for)
{
    g_autoptr(Case) played = case_play("fabric: {preset: h100-ndr, nodes: 3, copper: uplinks}");
    const Snapshot *seen = played->evidence->latest;
    for (PortId port = 0; port < seen->topology->port_count; port++)
        if (layout_is_uplink(played->inspection->survey->layout, port))
            assert_int_equal(snapshot_number(seen, FIELD_MEDIUM, port), MEDIUM_COPPER);
        else if (topology_owner(seen->topology, port)->kind == NODE_ADAPTER)
            assert_int_equal(snapshot_number(seen, FIELD_MEDIUM, port), MEDIUM_OPTICAL);
}

TEST(dgx_hosts_halve_the_host_modules)
{
    g_autoptr(TextFile) file = text_of("fabric: {preset: h100-ndr, nodes: 256, hosts: dgx}");
    g_autoptr(Scenario) scenario = scenario_parse(file, NULL);
    g_autoptr(Twin) twin = scenario_build(scenario, NULL);
    REQUIRE(twin);
    assert_int_equal(twin->state->module_count, 4096);
    assert_int_equal(twin->schedule->len, 96 + 4096);
}

TEST(a_dead_dgx_module_takes_two_rails)
{
    g_autoptr(Case) played =
        case_play(DGX "faults: [{kind: dead-module, ports: [gpu-002 mlx5_5]}]");
    assert_string_equal(case_findings(played), "dark=2");
    assert_contains(finding_item(case_finding(played, "dark"), 0)->subject, "gpu-002 mlx5_0");
    assert_contains(finding_item(case_finding(played, "dark"), 1)->subject, "gpu-002 mlx5_5");
    assert_found_as_planted(played);
}

TEST(a_dgx_module_is_one_optic)
{
    g_autoptr(Case) before = case_play(DGX);
    g_autoptr(Case) swapped =
        case_play(DGX "faults: [{kind: optic-swapped, ports: [gpu-002 mlx5_3]}]");
    assert_string_equal(case_findings(swapped), "unscheduled-optic=1");
    assert_contains(finding_item(case_finding(swapped, "unscheduled-optic"), 0)->detail,
                    "where the schedule has");
    assert_found_as_planted(swapped);
    g_autoptr(Diff) diff = diff_new(before->evidence->latest, swapped->evidence->latest, NULL);
    REQUIRE(diff);
    assert_int_equal(diff->changes->len, 1);

    g_autoptr(Case) fading =
        case_play(DGX "faults: [{kind: rx-power-drift, ports: [gpu-002 mlx5_3, gpu-002 mlx5_4]}]");
    assert_string_equal(case_findings(fading), "rx-power-drift=1");
    assert_found_as_planted(fading);
}

TEST(a_twin_of_a_recorded_dgx_shares_its_modules)
{
    g_autoptr(Case) played = case_play(DGX);
    g_autoptr(Twin) again = twin_build(played->evidence->latest, &(TwinOptions){0}, NULL);
    REQUIRE(again);
    assert_int_equal(again->state->module_count, played->twin->state->module_count);
}

static const char *text_with(const char *text, const char *old, const char *replacement)
{
    g_autoptr(GString) edited = g_string_new(text);
    g_string_replace(edited, old, replacement, 0);
    return words_keep(edited->str);
}

/* Plays each library scenario of one fault on another fabric. Returns the kinds that cannot happen
 * there. `hot_switch` replaces that kind's name, so that it can add a parameter. */
static char *replay_library_on(const char *fabric, const char *hot_switch)
{
    g_autoptr(GRegex) line = g_regex_new("^fabric: .*$", G_REGEX_MULTILINE, 0, NULL);
    GString *impossible = g_string_new(NULL);
    unsigned replayed = 0;
    for (const EmbeddedFile *shipped = LIBRARY_SCENARIOS; shipped->name; shipped++) {
        const FaultKind *kind = fault_kind_find(shipped->name, NULL);
        if (!kind || !kind_is_plain(kind) || kind->applies == ON_ETHERNET)
            continue;
        g_autofree char *moved =
            g_regex_replace_literal(line, shipped->text, -1, 0, fabric, 0, NULL);
        const char *text = text_with(moved, "hot-switch", hot_switch);
        g_autoptr(TextFile) file = text_of(text);
        g_autoptr(Scenario) scenario = scenario_parse(file, NULL);
        REQUIRE(scenario);
        g_autoptr(Twin) twin = scenario_build(scenario, NULL);
        if (!twin) {
            g_string_append_printf(impossible, "%s ", shipped->name);
            continue;
        }
        g_autoptr(Case) played = case_play("%s", text);
        if (played->inspection->findings->len != 1)
            fail_msg("%s gives '%s'", shipped->name, case_findings(played));
        assert_found_as_planted(played);
        replayed++;
    }
    assert_true(replayed >= 40);
    return g_string_free(impossible, FALSE);
}

#define TWO_UNITS "nodes: 13, unit_nodes: 8, spines: 4"

TEST(the_library_s_faults_are_found_on_xdr)
{
    g_autofree char *impossible =
        replay_library_on("fabric: {preset: b300-xdr, " TWO_UNITS "}", "hot-switch");
    assert_string_equal(impossible, "");
}

TEST(the_library_s_faults_are_found_on_dgx)
{
    g_autofree char *impossible =
        replay_library_on("fabric: {preset: h100-ndr, hosts: dgx, " TWO_UNITS "}", "hot-switch");
    assert_string_equal(impossible, "");
}

/* With no optics in it, a switch overheats only when its chip does. */
TEST(the_library_s_faults_are_found_on_copper)
{
    g_autofree char *impossible = replay_library_on(
        "fabric: {preset: h100-ndr, copper: all, " TWO_UNITS "}", "hot-switch, rise_c: 50");
    assert_string_equal(impossible,
                        "dim-lane dirty-connector dying-lane marginal-optic rx-power-drift ");
}

RUN_TESTS(cmocka_unit_test(every_option_builds_its_shape_and_is_healthy),
          cmocka_unit_test(every_preset_is_healthy_over_100_seeds),
          cmocka_unit_test(bad_combinations_name_their_line),
          cmocka_unit_test(the_managers_run_in_the_slot_that_was_given_up),
          cmocka_unit_test(copper_goes_where_it_is_asked_for),
          cmocka_unit_test(dgx_hosts_halve_the_host_modules),
          cmocka_unit_test(a_dead_dgx_module_takes_two_rails),
          cmocka_unit_test(a_dgx_module_is_one_optic),
          cmocka_unit_test(a_twin_of_a_recorded_dgx_shares_its_modules),
          cmocka_unit_test(the_library_s_faults_are_found_on_xdr),
          cmocka_unit_test(the_library_s_faults_are_found_on_dgx),
          cmocka_unit_test(the_library_s_faults_are_found_on_copper))
