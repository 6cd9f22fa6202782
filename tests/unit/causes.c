/* What findings share, which part to suspect, and what explains what. */
#include "replay/io/scan.h"
#include "tests/support/support.h"

#define UNIT "fabric: {preset: h100-ndr, nodes: 32}\n"

static const char *first_note(const Case *played, const char *rule)
{
    const GPtrArray *notes = case_finding(played, rule)->notes;
    return notes->len ? notes->pdata[0] : "";
}

static const Item *first_item(const Case *played, const char *rule)
{
    REQUIRE(case_finding(played, rule)->items->len > 0);
    return finding_item(case_finding(played, rule), 0);
}

TEST(the_narrowest_shared_thing_is_named)
{
    g_autoptr(Case) module =
        case_play(UNIT "faults: [{kind: dead-module, ports: [spine-02 port 34]}]");
    assert_contains(first_note(module, "dark"), "Both share the module in cage 17 of spine-02");
    assert_contains(first_item(module, "dark")->detail, "no module answers in spine-02");
    g_autoptr(Case) host =
        case_play(UNIT "faults: [{kind: ber-drift, tier: host, count: 3, per_host: 3}]");
    assert_contains(first_note(host, "high-ber"), "All 3 links share the host gpu-");
    g_autoptr(Case) scattered = case_play(UNIT "faults: [{kind: ber-drift, count: 12}]");
    assert_string_equal(first_note(scattered, "high-ber"), "");
}

TEST(a_bad_batch_is_named)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: h100-ndr, nodes: 128}\n"
                  "faults: [{kind: rx-power-drift, count: 9, one_batch: true}]");
    assert_contains(first_note(played, "rx-power-drift"),
                    "All 9 optics share modules of the batch MT2");
}

TEST(the_suspect_follows_the_evidence)
{
    const char *const CASES[][2] = {
        {"spine-01 port 3", "the receiver in spine-01 port 3"},
        {"spine-01 port 3, leaf-su01-r0 port 35", "the cable"},
        {"spine-01 port 3, spine-01 port 4", "the module in spine-01 port 3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Case) played =
            case_play(UNIT "faults: [{kind: ber-drift, ports: [%s]}]", CASES[i][0]);
        assert_contains(first_item(played, "high-ber")->suspect, CASES[i][1]);
    }
    g_autoptr(Case) dim =
        case_play(UNIT "faults: [{kind: dirty-connector, ports: [spine-01 port 3], loss_db: 2},\n"
                       "  {kind: ber-drift, ports: [spine-01 port 3], at: 1d}]");
    assert_contains(first_item(dim, "high-ber")->suspect, "the fibre and its connectors");
}

TEST(a_drifting_optic_crosses_its_limit_when_it_was_said_to)
{
    const char *fading = UNIT
        "faults: [{kind: rx-power-drift, ports: [spine-01 port 3], loss_db: 10, over: 100d}]\n";
    g_autoptr(Case) early = case_play("%sduration: 30d", fading);
    const char *around = g_strrstr(first_item(early, "rx-power-drift")->detail, "around ");
    REQUIRE(around);
    int64_t days = (parse_moment(around + sizeof "around") - early->scenario->start) / DAY_S;
    g_autoptr(Case) before = case_play("%sduration: %dd", fading, (int)days - 2);
    g_autoptr(Case) after = case_play("%sduration: %dd", fading, (int)days + 3);
    assert_contains(first_item(before, "rx-power-drift")->detail, "at this rate");
    assert_contains(first_item(after, "rx-power-drift")->detail, "is under the limit");
}

TEST(a_sudden_loss_is_no_drift)
{
    g_autoptr(Case) played =
        case_play(UNIT "faults: [{kind: dirty-connector, loss_db: 1.5, at: 12d}]");
    assert_string_equal(case_findings(played), "light-loss=1");
    assert_contains(first_item(played, "light-loss")->detail, "at once, by 2026-09-20");
}

TEST(a_cause_costs_no_less_than_what_it_explains)
{
    const char *links = "ports: [gpu-001 mlx5_0, gpu-002 mlx5_3, gpu-003 mlx5_4, gpu-004 mlx5_5, "
                        "gpu-005 mlx5_6, gpu-006 mlx5_9]";
    g_autoptr(Case) alone = case_play(UNIT "faults: [{kind: ber-drift, %s}]", links);
    g_autoptr(Case) explained = case_play(
        UNIT "faults: [{kind: dirty-connector, %s}, {kind: ber-drift, %s}]", links, links);
    assert_string_equal(case_findings(explained), "light-loss=6");
    assert_contains(first_item(explained, "light-loss")->detail, "Also: raw BER");
    /* The first dirty connector is in the price of the errors, and the other five cost a point. */
    assert_int_equal(explained->inspection->score.total, alone->inspection->score.total - 1);
}

TEST(an_optic_behind_a_dark_link_is_unverified_and_not_missing)
{
    g_autoptr(Case) played =
        case_play(UNIT "faults: [{kind: dark, tier: host, count: 2}, {kind: optic-swapped}]");
    assert_string_equal(case_findings(played), "dark=2 unscheduled-optic=1");
    assert_int_equal(case_finding(played, "missing-asset")->gaps->len, 2);

    /* A schedule need not say where anything is. */
    GArray *schedule = played->evidence->papers.schedule;
    FOR_EACH (Asset, asset, schedule)
        asset->device = NULL;
    case_reinspect(played);
    assert_string_equal(case_findings(played), "dark=2 unscheduled-optic=1");
}

RUN_TESTS(cmocka_unit_test(the_narrowest_shared_thing_is_named),
          cmocka_unit_test(a_bad_batch_is_named),
          cmocka_unit_test(the_suspect_follows_the_evidence),
          cmocka_unit_test(a_drifting_optic_crosses_its_limit_when_it_was_said_to),
          cmocka_unit_test(a_sudden_loss_is_no_drift),
          cmocka_unit_test(a_cause_costs_no_less_than_what_it_explains),
          cmocka_unit_test(an_optic_behind_a_dark_link_is_unverified_and_not_missing))
