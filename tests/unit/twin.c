#include "tests/support/snapshots.h"

#define SMALL "fabric: {preset: h100-ndr, nodes: 40}\n"
#define EVERY_FAULT                                                                                \
    "faults:\n"                                                                                    \
    "  - {kind: rail-swap, count: 2, at: 2d}\n"                                                    \
    "  - {kind: dark, count: 5, at: 3d7h}\n"                                                       \
    "  - {kind: half-width, count: 3}\n"                                                           \
    "  - {kind: ber-drift, count: 4, at: 1d}\n"                                                    \
    "  - {kind: rx-power-drift, count: 3}\n"                                                       \
    "  - {kind: optic-swapped, count: 2, at: 20d}\n"                                               \
    "  - {kind: firmware-drift}\n"                                                                 \
    "  - {kind: dead-module, at: 4d}\n"                                                            \
    "  - {kind: dying-lane}\n"                                                                     \
    "  - {kind: hot-switch}\n"                                                                     \
    "  - {kind: failed-fan}\n"                                                                     \
    "  - {kind: failed-power-supply}\n"                                                            \
    "  - {kind: reduced-speed}\n"                                                                  \
    "  - {kind: small-mtu}\n"                                                                      \
    "  - {kind: wrong-partition}\n"                                                                \
    "  - {kind: bad-sl-to-vl}\n"                                                                   \
    "  - {kind: master-lost, at: 6d}\n"                                                            \
    "  - {kind: licence-gap}\n"                                                                    \
    "  - {kind: stale-runbook}\n"

TEST(alpha_1s_fabric_has_the_parts_of_a_real_one)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 256);
    g_autoptr(Twin) twin = twin_build(design, &(TwinOptions){.seed = 1}, NULL);
    REQUIRE(twin);
    Census census = topology_census(twin->as_built->topology);
    assert_int_equal(census.links, 4096);
    assert_int_equal(census.aggregation_nodes, 96);
    assert_int_equal(twin->state->module_count, 5120);
    assert_int_equal(g_hash_table_size(twin->as_built->topology->by_guid), 96 + 96 + 2048);
    g_autoptr(GHashTable) serials = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Asset, asset, twin->schedule)
        g_hash_table_add(serials, (gpointer)asset->serial);
    assert_int_equal(g_hash_table_size(serials), 96 + 5120);
}

TEST(telemetry_equals_what_the_collector_reads)
{
    g_autoptr(Case) played = case_play(SMALL EVERY_FAULT);
    g_autoptr(Snapshot) direct = twin_telemetry(played->twin);
    assert_true(snapshot_has(direct, FIELD_RX_POWER_DBM) && snapshot_has(direct, FIELD_RAW_BER));
    assert_same_snapshot(direct, played->evidence->latest);
    assert_int_equal(played->evidence->snapshot_count, 30);
    assert_found_as_planted(played);
}

TEST(looking_more_often_changes_nothing)
{
    g_autoptr(Case) daily = case_play(SMALL EVERY_FAULT);
    g_autoptr(Twin) unwatched = scenario_build(daily->scenario, NULL);
    REQUIRE(unwatched);
    assert_true(twin_advance(unwatched, 11 * (int64_t)DAY_S, NULL, NULL));
    assert_true(twin_advance(unwatched, 19 * (int64_t)DAY_S, NULL, NULL));
    g_autoptr(Snapshot) once = twin_telemetry(unwatched);
    assert_same_snapshot(once, daily->evidence->latest);
}

static void ignore(Snapshot *snapshot G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
}

static void assert_same_past(const Evidence *a, const Evidence *b)
{
    assert_int_equal(a->snapshot_count, b->snapshot_count);
    assert_int_equal(a->first_taken, b->first_taken);
    assert_memory_equal(a->field_taken, b->field_taken, sizeof a->field_taken);
    assert_same_snapshot(a->latest, b->latest);
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        size_t readings = 0;
        for (PortId port = 0; port < a->latest->topology->port_count; port++) {
            Series x = history_series(a->history, kind, port);
            Series y = history_series(b->history, kind, port);
            assert_int_equal(x.length, y.length);
            assert_memory_equal(x.times, y.times, x.length * sizeof *x.times);
            assert_memory_equal(x.values, y.values, x.length * sizeof *x.values);
            readings += x.length;
        }
        assert_true(readings > a->latest->topology->port_count);
    }
}

TEST(days_that_nobody_records_leave_the_same_evidence)
{
    const char *const scenarios[] = {SMALL EVERY_FAULT,
                                     "fabric: {preset: b300-xdr, nodes: 16}\n"
                                     "faults: [{kind: half-width, at: 9d}, {kind: flapping}]\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autoptr(Case) played = case_play("%s", scenarios[i]);
        g_autoptr(Twin) twin = scenario_build(played->scenario, NULL);
        g_autoptr(Evidence) recorded = evidence_new();
        recorded->tap = ignore;
        assert_true(twin && scenario_play(played->scenario, twin, recorded, NULL));
        assert_same_past(played->evidence, recorded);
    }
}

TEST(collecting_leaves_the_state_untouched)
{
    g_autoptr(Case) played = case_play(SMALL EVERY_FAULT);
    TwinState *twin_state = played->twin->state;
    size_t start = offsetof(TwinState, size);
    g_autofree char *before = g_memdup2(twin_state, twin_state->bytes);
    g_autoptr(Evidence) again = evidence_new();
    assert_true(scenario_play(played->scenario, played->twin, again, NULL));
    assert_memory_equal(before + start, (char *)twin_state + start, twin_state->bytes - start);
}

TEST(another_fault_moves_no_other)
{
    g_autoptr(Case) few = case_play(SMALL "faults: [{kind: dark, count: 3}]");
    g_autoptr(Case) more = case_play(
        SMALL "faults: [{kind: firmware-drift}, {kind: dark, count: 4}, {kind: ber-drift}]");
    for (unsigned i = 0; i < 3; i++)
        assert_int_equal(g_array_index(few->twin->ledger, Planted, i).ports[0],
                         g_array_index(more->twin->ledger, Planted, i + 1).ports[0]);
}

TEST(any_node_count_is_healthy)
{
    const unsigned counts[] = {1, 2, 31, 33, 65, 257};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(Case) healthy =
            case_play("fabric: {preset: h100-ndr, nodes: %u}\nduration: 8d", counts[i]);
        assert_string_equal(case_findings(healthy), "");
        assert_int_equal(healthy->inspection->score.result, RESULT_PASS);
    }
}

TEST(the_tools_move_off_a_dark_adapter)
{
    g_autoptr(Case) played = case_play(SMALL "faults: [{kind: dark, ports: [gpu-001 mlx5_0]}]");
    assert_string_equal(case_findings(played), "dark=1");
}

TEST(a_lid_that_cannot_be_kept_is_replaced)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 2);
    PortId unplugged = port_named(design->topology, "gpu-002 mlx5_0");
    PortId absurd = port_named(design->topology, "gpu-001 mlx5_0");
    topology_disconnect(design->topology, unplugged);
    snapshot_set_lid(design, unplugged, 1);
    snapshot_set_number(design, FIELD_PORT_LID, absurd, UINT32_MAX);
    g_autoptr(Twin) twin = twin_build(design, &(TwinOptions){.seed = 1}, NULL);
    REQUIRE(twin);
    assert_in_range(state_port(twin->state, absurd)->lid, 1, MAX_UNICAST_LID);
    for (PortId port = 0; port < twin->state->size.ports; port++) {
        const TwinPort *end = state_port(twin->state, port);
        assert_true(end->lid == 0 || twin->state->node_of_lid[end->lid] == end->node);
    }
}

RUN_TESTS(cmocka_unit_test(alpha_1s_fabric_has_the_parts_of_a_real_one),
          cmocka_unit_test(telemetry_equals_what_the_collector_reads),
          cmocka_unit_test(looking_more_often_changes_nothing),
          cmocka_unit_test(days_that_nobody_records_leave_the_same_evidence),
          cmocka_unit_test(collecting_leaves_the_state_untouched),
          cmocka_unit_test(another_fault_moves_no_other),
          cmocka_unit_test(any_node_count_is_healthy),
          cmocka_unit_test(the_tools_move_off_a_dark_adapter),
          cmocka_unit_test(a_lid_that_cannot_be_kept_is_replaced))
