/* The subnet manager in time. */
#include "twin/sm/manager.h"
#include "models/fabric/wire.h"
#include "tests/support/support.h"

#define UNITS "fabric: {preset: a100-hdr, nodes: 40}\n"
#define DARK_UPLINK "{kind: dark, ports: [leaf-su01-r0 port 21], at: 1h}"

static unsigned state_of(const Case *played, const char *name)
{
    const Snapshot *latest = played->evidence->latest;
    NodeId node = latest->topology->ports[port_named(latest->topology, name)].node;
    return snapshot_number(latest, FIELD_SM_STATE, node);
}

static const char *engine_of(const Case *played)
{
    return snapshot_text(played->evidence->latest, FIELD_ACTIVE_ROUTING, 0);
}

/* How many LIDs the first leaf sends out of this port. */
static unsigned routes_by(const Case *played, unsigned number)
{
    const Topology *built = played->twin->as_built->topology;
    g_autoptr(Tables) tables = manager_tables(played->twin);
    NodeId leaf = built->ports[port_named(built, "leaf-su01-r0 port 1")].node;
    unsigned count = 0;
    for (unsigned lid = 0; lid < tables->lid_count; lid++)
        count += tables->ports[leaf][lid] == number;
    return count;
}

TEST(the_standby_takes_over_after_four_polls_and_a_sweep)
{
    g_autoptr(Case) waiting =
        case_play(UNITS "duration: 1h39s\nfaults: [{kind: master-lost, at: 1h}]");
    g_autoptr(Case) leading =
        case_play(UNITS "duration: 1h45s\nfaults: [{kind: master-lost, at: 1h}]");
    assert_int_equal(state_of(waiting, "spine-02 port 1"), SM_STANDBY);
    assert_string_equal(case_findings(waiting), "no-subnet-manager=1");
    assert_int_equal(state_of(leading, "spine-02 port 1"), SM_MASTER);
    assert_string_equal(case_findings(leading), "no-standby-manager=1");
}

TEST(a_manager_dies_with_its_switch)
{
    g_autoptr(Case) played =
        case_play(UNITS "faults: [{kind: dead-switch, switches: [spine-01], at: 1d}]");
    assert_int_equal(state_of(played, "spine-02 port 1"), SM_MASTER);
    assert_string_equal(case_findings(played), "missing-switch=1 no-standby-manager=1");
}

TEST(routes_avoid_a_dark_link_after_ten_seconds)
{
    g_autoptr(Case) before =
        case_play(UNITS "routing: minhop\nduration: 1h5s\nfaults: [" DARK_UPLINK "]");
    g_autoptr(Case) after =
        case_play(UNITS "routing: minhop\nduration: 1h15s\nfaults: [" DARK_UPLINK "]");
    assert_true(routes_by(before, 21) > 0);
    assert_int_equal(routes_by(after, 21), 0);
    /* Until then, requests by LID are sent into the dark link. */
    assert_true(case_finding(before, "unreadable")->items->len > 0);
    assert_string_equal(case_findings(after), "dark=1");
}

TEST(without_a_manager_routes_stay_and_a_link_that_bounces_does_not_come_back)
{
    g_autoptr(Case) played =
        case_play(UNITS "routing: minhop\nfaults: [{kind: no-manager, at: 1m}, " DARK_UPLINK ",\n"
                        "  {kind: dark, ports: [gpu-003 mlx5_1], at: 1d, repair: 2d}]");
    const Snapshot *latest = played->evidence->latest;
    assert_true(routes_by(played, 21) > 0);
    assert_false(snapshot_carries_data(latest, port_named(latest->topology, "gpu-003 mlx5_1")));
    assert_contains(case_findings(played), "no-subnet-manager=1 dark=1 unreadable=");
    assert_contains(finding_item(case_finding(played, "no-subnet-manager"), 0)->detail, "1 link");
}

TEST(the_collector_reads_what_stale_tables_still_reach)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: a100-hdr, nodes: 2, unit_nodes: 10}\nduration: 1h\n"
                  "faults: [{kind: no-manager}, {kind: oversubscription, ratio: 5}]");
    assert_true(snapshot_has(played->evidence->latest, FIELD_LINK_DOWNED));
    assert_true(case_finding(played, "unreadable")->items->len > 0);
    assert_found_as_planted(played);
}

TEST(without_a_manager_the_tools_run_on_a_host_whose_link_is_active)
{
    g_autoptr(Case) played =
        case_play(UNITS "duration: 2d\nfaults: [{kind: no-manager, at: 1d}, {kind: half-width, "
                        "ports: [gpu-001 mlx5_0], at: 1d},\n"
                        "  {kind: failed-fan, switches: [leaf-su01-r3], at: 1d1h}]");
    assert_contains(case_findings(played), "failed-fan=1");
}

TEST(one_dark_uplink_ends_ftree_unless_the_roots_are_given)
{
    g_autoptr(Case) healthy = case_play(UNITS "routing: ftree\nduration: 2h");
    g_autoptr(Case) fallen =
        case_play(UNITS "routing: ftree\nduration: 2h\nfaults: [" DARK_UPLINK "]");
    g_autoptr(Case) rooted = case_play(
        UNITS "routing: ftree\nroot_guids: true\nduration: 2h\nfaults: [" DARK_UPLINK "]");
    assert_string_equal(engine_of(healthy), "ftree");
    assert_string_equal(case_findings(healthy), "");
    assert_string_equal(engine_of(fallen), "minhop");
    assert_string_equal(case_findings(fallen), "dark=1 routing-fallback=1");
    assert_string_equal(engine_of(rooted), "ftree");
}

TEST(a_narrow_uplink_costs_bandwidth_only_under_static_routing)
{
    const char *narrow = "duration: 1h\nfaults: [{kind: half-width, tier: uplink, count: 60}]";
    g_autoptr(Case) adaptive = case_play(UNITS "%s", narrow);
    g_autoptr(Case) fixed = case_play(UNITS "routing: ftree\n%s", narrow);
    assert_true(inspection_benchmark(adaptive->inspection, NULL));
    assert_true(inspection_benchmark(fixed->inspection, NULL));
    unsigned last = inspection_benchmark_count(fixed->inspection) - 1;
    assert_near(inspection_benchmark_at(fixed->inspection, last)->model.busbw_GBps,
                inspection_benchmark_at(adaptive->inspection, last)->model.busbw_GBps / 2, 0.05);
    assert_contains(fixed->inspection->benchmarks.premise, "the switches' own ftree tables");
}

RUN_TESTS(
    cmocka_unit_test(the_standby_takes_over_after_four_polls_and_a_sweep),
    cmocka_unit_test(a_manager_dies_with_its_switch),
    cmocka_unit_test(routes_avoid_a_dark_link_after_ten_seconds),
    cmocka_unit_test(without_a_manager_routes_stay_and_a_link_that_bounces_does_not_come_back),
    cmocka_unit_test(the_collector_reads_what_stale_tables_still_reach),
    cmocka_unit_test(without_a_manager_the_tools_run_on_a_host_whose_link_is_active),
    cmocka_unit_test(one_dark_uplink_ends_ftree_unless_the_roots_are_given),
    cmocka_unit_test(a_narrow_uplink_costs_bandwidth_only_under_static_routing))
