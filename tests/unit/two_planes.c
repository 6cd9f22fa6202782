/* b300-roce: two planes that share nothing, and adapters whose two ports NCCL merges. */
#include "inspector/bandwidth/benchmarks.h"
#include "inspector/repair/projector.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/packet/patterns.h"
#include "tests/support/support.h"

static const char SMALL[] =
    "fabric: {preset: b300-roce, nodes: 8, unit_nodes: 4, spines: 2}\nduration: 8d\n";

static Benchmark largest_job(const Case *played)
{
    Benchmarks runs = {0};
    assert_true(benchmarks_model(played->inspection->survey, false, &runs, NULL));
    Benchmark last = g_array_index(runs.runs, Benchmark, runs.runs->len - 1);
    benchmarks_clear(&runs);
    return last;
}

TEST(the_layout_is_inferred_and_no_cable_joins_the_planes)
{
    for (unsigned tiers = 2; tiers <= 3; tiers++) {
        g_autoptr(Snapshot) design =
            fat_tree_build(&(FatTree){preset_find("b300-roce", NULL), 16, 4, .tiers = tiers}, NULL);
        g_autoptr(Layout) layout = layout_infer(design, NULL);
        assert_int_equal(layout->tiers, tiers);
        assert_int_equal(layout->units, 4);
        assert_int_equal(layout->rails, 16);
        assert_int_equal(layout->gpu_rails, 2);
        assert_int_equal(layout->planes, 2);
        assert_true(layout->rail_optimized);

        g_auto(Edges) cables;
        edges_init(&cables, design->topology->node_count);
        for (PortId port = 0; port < design->topology->port_count; port++)
            if (topology_starts_cable(design->topology, port))
                edges_add(&cables, design->topology->ports[port].node,
                          topology_neighbour(design->topology, port));
        g_autofree uint32_t *parts = edges_components(&cables);
        for (NodeId node = 0; node < design->topology->node_count; node++)
            assert_int_equal(layout->positions[node].plane, parts[node] + 1);
    }
}

TEST(split_adapters_on_shared_spines_are_one_plane)
{
    Preset joined = *preset_find("b300-roce", NULL);
    joined.planes = 1;
    g_autoptr(Snapshot) design = fat_tree_build(&(FatTree){&joined, 8, .unit_nodes = 4}, NULL);
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    assert_int_equal(layout->planes, 1);
    assert_int_equal(layout->gpu_rails, 2);
}

TEST(a_healthy_one_meets_its_claims_and_matches_b300_xdr)
{
    g_autoptr(Case) played = case_play("%s", SMALL);
    assert_string_equal(case_findings(played), "");
    assert_near(played->inspection->survey->bisection.Tbps, 8 * 16 * 0.4 / 2, 1e-9);
    g_autoptr(Case) xdr =
        case_play("fabric: {preset: b300-xdr, nodes: 8, unit_nodes: 4}\nduration: 1d");
    Benchmark run = largest_job(played);
    assert_int_equal(run.gpus, 64);
    assert_near(run.model.busbw_GBps, largest_job(xdr).model.busbw_GBps, 0.001);
    assert_near(run.design_GBps, run.model.busbw_GBps, 0.001);
}

TEST(both_planes_carry_half_of_every_collective)
{
    g_autoptr(Snapshot) design =
        fat_tree_build(&(FatTree){preset_find("b300-roce", NULL), 8, .unit_nodes = 4}, NULL);
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    g_auto(JobFabric) fabric;
    job_fabric_open(&fabric, design, layout, SPEED_NDR, ROUTES_ECMP);
    g_auto(Job) job = job_fabric_first_nodes(&fabric, 8, 8);
    for (unsigned variant = 0; variant < 2 * COLLECTIVE_COUNT; variant++) {
        Settings settings = USUAL_SETTINGS;
        settings.pxn = variant % 2;
        settings.cross_nic = variant % 2 ? CROSS_NIC_NEVER : CROSS_NIC_ALWAYS;
        Predictor predictor = supply_predictor(platform_find("b300-roce"), settings, variant / 2,
                                               &job, fabric.network);
        g_autofree double *sent = supply_sent(&predictor, 0x1p33, &job, fabric.network);
        REQUIRE(sent);
        double bytes[3] = {0};
        for (PortId port = 0; port < design->topology->port_count; port++)
            bytes[layout->positions[design->topology->ports[port].node].plane] += sent[port];
        assert_true(bytes[0] == 0 && bytes[1] > 0);
        assert_near(bytes[1], bytes[2], 1e-9);
    }
}

TEST(no_pattern_of_packets_crosses_the_planes)
{
    g_autoptr(Snapshot) design =
        fat_tree_build(&(FatTree){preset_find("b300-roce", NULL), 4, .unit_nodes = 2}, NULL);
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    g_autoptr(PacketFabric) fabric = packet_fabric_new(design, NULL, SPEED_NDR, &USUAL_QUEUES);
    const Port *ports = design->topology->ports;
    for (Pattern pattern = 0; pattern < PATTERN_LOOP; pattern++) {
        g_autoptr(GArray) flows = pattern_flows(
            fabric, layout,
            &(PatternOrder){.pattern = pattern, .senders = 8, .hosts = 4, .each.bytes = 4096},
            NULL);
        REQUIRE(flows);
        assert_true(pattern != PATTERN_PERMUTATION || flows->len == 4 * 16);
        FOR_EACH (const FlowOrder, flow, flows)
            assert_int_equal(layout->positions[ports[flow->from].node].plane,
                             layout->positions[ports[flow->to].node].plane);
    }
}

TEST(a_dark_port_costs_its_whole_adapter)
{
    g_autoptr(Case) played = case_play("%sfaults: [{kind: dark, ports: [gpu-003 mlx5_5]}]", SMALL);
    assert_string_equal(case_findings(played), "dark=1");
    Benchmark run = largest_job(played);
    assert_near(run.model.busbw_GBps / run.design_GBps, 7.0 / 8, 0.02);
    g_auto(JobModel) model;
    job_model_open(&model, played->inspection->survey, ROUTES_AS_FOUND);
    assert_contains(job_model_premise(&model, 8, "all hosts"),
                    "On gpu-003, an adapter has only one port up");
}

TEST(a_dead_leaf_shifts_no_rail_without_a_design)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: b300-roce, nodes: 4, unit_nodes: 4, spines: 2}\nduration: 8d\n"
                  "withhold: [design]\nfaults: [{kind: dead-switch, tier: leaf, rail: 5}]");
    assert_string_equal(case_findings(played), "missing-switch=1");
    assert_int_equal(played->inspection->survey->layout->planes, 2);
    Benchmark run = largest_job(played);
    assert_near(run.model.busbw_GBps / run.design_GBps, 7.0 / 8, 0.02);
}

TEST(with_a_plane_down_a_job_runs_on_the_other_and_design_stays)
{
    g_autoptr(Case) whole = case_play("%s", SMALL);
    g_autoptr(Snapshot) halved = snapshot_copy(whole->evidence->latest);
    const Layout *layout = whole->inspection->survey->layout;
    for (PortId port = 0; port < halved->topology->port_count; port++)
        if (layout->positions[halved->topology->ports[port].node].plane == 2 &&
            topology_is_cabled(halved->topology, port))
            topology_disconnect(halved->topology, port);
    g_autoptr(Case) left = case_of(halved, whole->evidence->latest);
    Benchmark run = largest_job(left);
    assert_near(run.design_GBps, largest_job(whole).design_GBps, 1e-9);
    assert_in_range(run.model.busbw_GBps, 350, 392);
}

TEST(a_cable_in_the_wrong_plane_is_miswired_with_or_without_a_design)
{
    for (unsigned withheld = 0; withheld < 2; withheld++) {
        const char *papers = withheld ? "withhold: [design]\n" : "";
        g_autoptr(Case) host =
            case_play("%s%sfaults: [{kind: rail-swap, rails: [2, 3]}]", SMALL, papers);
        assert_string_equal(case_findings(host), "miswired=2");
        assert_int_equal(largest_job(host).gpus, 56);
        g_autoptr(Case) uplink = case_play(
            "%s%sfaults: [{kind: crossed, ports: [leaf-su01-r0 port 65, leaf-su01-r1 port 65]}]",
            SMALL, papers);
        assert_string_equal(case_findings(uplink), "miswired=2");
        assert_found_as_planted(uplink);
        Costs *costs = costs_load(NULL, NULL);
        Planner planner;
        planner_open(&planner, uplink->inspection, costs, 0);
        assert_int_equal(planner.steps->len, 1);
        ProjectedInspection after = projected_inspection_open(&planner, planner.steps);
        assert_string_equal(case_findings(&(Case){.inspection = after.inspection}), "");
        projected_inspection_clear(&after);
        planner_clear(&planner);
        costs_free(costs);
    }
}

RUN_TESTS(cmocka_unit_test(the_layout_is_inferred_and_no_cable_joins_the_planes),
          cmocka_unit_test(split_adapters_on_shared_spines_are_one_plane),
          cmocka_unit_test(a_healthy_one_meets_its_claims_and_matches_b300_xdr),
          cmocka_unit_test(both_planes_carry_half_of_every_collective),
          cmocka_unit_test(no_pattern_of_packets_crosses_the_planes),
          cmocka_unit_test(a_dark_port_costs_its_whole_adapter),
          cmocka_unit_test(a_dead_leaf_shifts_no_rail_without_a_design),
          cmocka_unit_test(with_a_plane_down_a_job_runs_on_the_other_and_design_stays),
          cmocka_unit_test(a_cable_in_the_wrong_plane_is_miswired_with_or_without_a_design))
