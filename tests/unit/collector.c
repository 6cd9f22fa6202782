/* What the collector makes of devices that do not answer, or answer as another. */
#include "inspector/score/phrases.h"
#include "tests/support/snapshots.h"
#include "tests/support/support.h"

#define UNITS "fabric: {preset: a100-hdr, nodes: 24}\nduration: 1d\n"

static void assert_one_finding(const Case *played)
{
    if (played->inspection->findings->len != 1)
        fail_msg("seed %u gives %s", (unsigned)played->scenario->seed, case_findings(played));
}

static void assert_only_unreadable(Case *played)
{
    assert_one_finding(played);
    assert_contains(finding_item(case_finding(played, "unreadable"), 0)->detail,
                    "could not be read");
    g_clear_pointer(&played->evidence->papers.design, snapshot_unref);
    case_reinspect(played);
    assert_one_finding(played);
    assert_true(case_finding(played, "unreadable")->items->len > 0);
}

TEST(lost_requests_never_look_like_a_dark_link)
{
    const double shares[] = {0.2, 0.5, 0.8, 1};
    for (unsigned seed = 0; seed < 16; seed++) {
        g_autoptr(Case) played =
            case_play(UNITS "seed: %u\nfaults: [{kind: mad-loss, count: 4, share: %g},\n"
                            "  {kind: mad-loss, tier: host, count: 9, share: %g}]",
                      seed, shares[seed % 4], shares[seed / 4]);
        assert_only_unreadable(played);
    }
}

TEST(mute_switches_never_look_like_dark_links)
{
    for (unsigned seed = 0; seed < 6; seed++) {
        g_autoptr(Case) played =
            case_play(UNITS "seed: %u\nfaults: [{kind: mute-switch, count: 3}]", seed);
        assert_found_as_planted(played);
        assert_int_not_equal(played->inspection->score.result, RESULT_PASS);
        assert_only_unreadable(played);
    }
}

TEST(the_tools_move_off_a_mute_leaf)
{
    g_autoptr(Case) played =
        case_play(UNITS "faults: [{kind: mute-switch, switches: [leaf-su01-r0]}]");
    assert_int_equal(played->inspection->survey->census.switches,
                     played->twin->state->size.tables - 1);
    assert_contains(phrase_shortfall(case_finding(played, "dark")), "could not be read");
}

TEST(a_dark_link_is_still_found_beside_a_mute_switch)
{
    g_autoptr(Case) played =
        case_play(UNITS "faults: [{kind: mute-switch, switches: [leaf-su02-r3]},\n"
                        "  {kind: dark, ports: [gpu-002 mlx5_1]}]");
    assert_string_equal(case_findings(played), "dark=1 unreadable=1");
}

TEST(devices_with_one_guid_are_told_apart_and_named)
{
    const char *const pairs[][2] = {{"gpu-002 mlx5_0", "gpu-009 mlx5_6"},
                                    {"gpu-001 mlx5_0", "gpu-002 mlx5_0"},
                                    {"leaf-su01-r0", "leaf-su02-r5"},
                                    {"spine-03", "spine-04"},
                                    {"leaf-su01-r2", "spine-05"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Case) played = case_play(
            UNITS "faults: [{kind: duplicate-guid, devices: [%s, %s]}]", pairs[i][0], pairs[i][1]);
        g_autoptr(Snapshot) truth = twin_telemetry(played->twin);
        assert_same_snapshot(truth, played->evidence->latest);
        assert_string_equal(case_findings(played), "duplicate-guid=1");
        assert_contains(finding_item(case_finding(played, "duplicate-guid"), 0)->detail,
                        pairs[i][0]);
        assert_contains(finding_item(case_finding(played, "duplicate-guid"), 0)->detail,
                        pairs[i][1]);
    }
}

RUN_TESTS(cmocka_unit_test(lost_requests_never_look_like_a_dark_link),
          cmocka_unit_test(mute_switches_never_look_like_dark_links),
          cmocka_unit_test(the_tools_move_off_a_mute_leaf),
          cmocka_unit_test(a_dark_link_is_still_found_beside_a_mute_switch),
          cmocka_unit_test(devices_with_one_guid_are_told_apart_and_named))
