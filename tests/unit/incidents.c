/* What daily snapshots show of trouble that has passed. */
#include "tests/support/support.h"

#include "models/base/each.h"
#include "models/base/words.h"

#define UNITS "fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}\n"

/* "outage gpu-001 mlx5_0 3-4; ", with days from the start. */
static const char *told(const Case *played)
{
    g_autoptr(GArray) list = incidents_list(history_incidents(played->evidence->history));
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Incident, incident, list)
        g_string_append_printf(text, "%s %s %d-%d%s; ", INCIDENT_NAMES[incident->kind],
                               incident->place,
                               (int)((incident->from - played->scenario->start) / DAY_S),
                               (int)((incident->to - played->scenario->start) / DAY_S),
                               incident->ongoing ? " on" : "");
    return words_keep(text->str);
}

TEST(each_kind_is_listed_with_its_days_and_costs_nothing_once)
{
    g_autoptr(Case) played = case_play(
        UNITS "faults:\n"
              "- {kind: dark, ports: [gpu-002 mlx5_3], at: 2d1h, until: 4d1h}\n"
              "- {kind: flapping, ports: [gpu-003 mlx5_0], per_day: 50, at: 6d, repair: 8d6h}\n"
              "- {kind: hot-switch, switches: [spine-02], at: 10d1h, until: 12d1h}\n"
              "- {kind: dead-switch, switches: [leaf-su02-r1], at: 14d1h, until: 16d1h}\n"
              "- {kind: master-lost, at: 18d1h, until: 18d2h}");
    assert_string_equal(
        told(played),
        "outage gpu-002 mlx5_3 3-4; flap-storm gpu-003 mlx5_0 6-8; heat spine-02 11-12; "
        "reboot leaf-su02-r1 15-16; failover the subnet manager 18-18; ");
    assert_string_equal(case_findings(played), "");
}

TEST(what_recurs_is_a_finding)
{
    static const char *const FAULTS[][2] = {
        {"dark, ports: [gpu-002 mlx5_3]", "went dark 3 times"},
        {"hot-switch, switches: [spine-02]", "ran too hot 3 times"},
        {"dead-switch, switches: [leaf-su02-r1]", "rebooted 3 times"},
        {"master-lost", "failed over or restarted 3 times"}};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        g_autoptr(Case) played = case_play(
            UNITS "faults: [{kind: %s, at: 2d20h, until: 3d4h, every: 10d}]", FAULTS[i][0]);
        assert_string_equal(case_findings(played), "recurring-incident=1");
        assert_contains(finding_item(case_finding(played, "recurring-incident"), 0)->detail,
                        FAULTS[i][1]);
        assert_found_as_planted(played);
    }
}

TEST(hosts_that_are_switched_off_and_slow_flapping_are_no_incidents)
{
    g_autoptr(Case) played =
        case_play(UNITS "faults: [{kind: dead-host, hosts: [gpu-006], at: 2d20h, until: 3d4h, "
                        "every: 5d}, {kind: flapping, ports: [gpu-001 mlx5_3], per_day: 3}]");
    assert_string_equal(told(played), "");
    assert_string_equal(case_findings(played), "flapping=1");
}

TEST(incidents_age_out_and_what_is_still_so_is_marked)
{
    g_autoptr(Case) played =
        case_play(UNITS "duration: 50d\nfaults: [{kind: dead-switch, switches: [leaf-su02-r1], at: "
                        "2d1h, until: 2d2h, every: 10d, repair: 15d}, "
                        "{kind: dark, ports: [gpu-002 mlx5_3], at: 47d1h}]");
    assert_string_equal(told(played), "outage gpu-002 mlx5_3 48-50 on; ");
}

TEST(without_a_log_only_a_change_that_a_snapshot_catches_is_seen)
{
    g_autoptr(Case) played = case_play(UNITS "duration: 0s\nfaults: [{kind: master-lost, at: 1d1h, "
                                             "until: 1d2h}, {kind: master-lost, at: 3d1h}]");
    played->evidence->withheld[FIELD_MASTER_CHANGES] = true;
    assert_true(twin_advance(played->twin, (int64_t)6 * DAY_S, played->evidence, NULL));
    assert_string_equal(told(played), "failover the subnet manager 4-4; ");
}

RUN_TESTS(cmocka_unit_test(each_kind_is_listed_with_its_days_and_costs_nothing_once),
          cmocka_unit_test(what_recurs_is_a_finding),
          cmocka_unit_test(hosts_that_are_switched_off_and_slow_flapping_are_no_incidents),
          cmocka_unit_test(incidents_age_out_and_what_is_still_so_is_marked),
          cmocka_unit_test(without_a_log_only_a_change_that_a_snapshot_catches_is_seen))
