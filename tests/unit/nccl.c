/* Jobs on faulty fabrics: what NCCL's layout makes of each fault. */
#include "inspector/bandwidth/benchmarks.h"
#include "models/evidence/locality.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/wire.h"
#include "replay/io/hostlist.h"
#include "tests/support/support.h"

static const double BYTES = 0x1p33;

/* A job on the first nodes of a fabric. */
typedef struct {
    Layout *layout;
    JobFabric fabric;
    Job job;
} Placed;

static void place(Placed *placed, const Snapshot *fabric, unsigned nodes, int routes)
{
    placed->layout = layout_infer(fabric, NULL);
    job_fabric_open(&placed->fabric, fabric, placed->layout, SPEED_NDR, routes);
    placed->job = job_fabric_first_nodes(&placed->fabric, nodes, 8);
}

static void placed_clear(Placed *placed)
{
    job_clear(&placed->job);
    job_fabric_clear(&placed->fabric);
    layout_free(placed->layout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placed, placed_clear)

static Predictor predictor_of(const Placed *placed, Collective collective, Settings settings)
{
    return supply_predictor(platform_find("h100-ndr"), settings, collective, &placed->job,
                            placed->fabric.network);
}

static double busbw(const Snapshot *fabric, unsigned nodes, Collective collective,
                    Settings settings)
{
    g_auto(Placed) placed;
    place(&placed, fabric, nodes, ROUTING_ADAPTIVE);
    Predictor predictor = predictor_of(&placed, collective, settings);
    return supply_busbw_GBps(&predictor, BYTES, predictor_at(&predictor, BYTES).time_s);
}

static AllReduce all_reduce_on(const Snapshot *fabric, const char *platform, unsigned nodes)
{
    g_auto(Placed) placed;
    place(&placed, fabric, nodes, ROUTING_ADAPTIVE);
    return all_reduce_predict(platform_find(platform), &placed.job, placed.fabric.network);
}

static double spine_share(const Snapshot *fabric, unsigned nodes, Collective collective,
                          Algorithm algorithm, Settings settings)
{
    g_auto(Placed) placed;
    place(&placed, fabric, nodes, ROUTING_ADAPTIVE);
    g_auto(Channels) laid =
        channels_lay(&placed.job, placed.fabric.network, platform_find("h100-ndr"), &settings,
                     collective, algorithm);
    g_autofree double *sent = g_new0(double, fabric->topology->port_count);
    network_add_sent(placed.fabric.network, laid.traffic, 1, sent);
    return locality_spine_share(placed.layout, sent);
}

static void darken(Snapshot *fabric, const char *port)
{
    topology_disconnect(fabric->topology, port_named(fabric->topology, port));
}

static void darken_uplinks(Snapshot *fabric, const char *leaf_port, unsigned first, unsigned end)
{
    NodeId leaf = fabric->topology->ports[port_named(fabric->topology, leaf_port)].node;
    for (unsigned uplink = first; uplink < end; uplink++)
        topology_disconnect(fabric->topology,
                            topology_find_port(fabric->topology, leaf, 33 + uplink));
}

TEST(trees_are_nccls)
{
    const uint32_t parents[] = {NO_ID, 2, 4, 2, 8, 6, 4, 6, 0, 10, 12, 10, 8, 12};
    for (uint32_t node = 0; node < 14; node++)
        assert_int_equal(tree_parent(node, 14, false), parents[node]);
    assert_int_equal(tree_parent(13, 14, true), NO_ID);
    assert_int_equal(tree_parent(1, 13, true), NO_ID);
    assert_int_equal(tree_parent(9, 13, true), 1);
}

TEST(a_healthy_fabric_supplies_what_the_ideal_one_does)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 70);
    Settings settings = USUAL_SETTINGS;
    settings.sharp = true;
    const unsigned counts[] = {2, 3, 4, 7, 32, 70};
    for (size_t i = 0; i < G_N_ELEMENTS(counts) * COLLECTIVE_COUNT; i++) {
        g_auto(Placed) placed;
        place(&placed, fabric, counts[i / COLLECTIVE_COUNT], ROUTING_ADAPTIVE);
        Predictor real = predictor_of(&placed, i % COLLECTIVE_COUNT, settings);
        Predictor ideal = predictor_ideal(real.platform, settings, real.collective, real.nodes, 8);
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
            assert_near(real.supplies[algorithm].wire_s_per_byte,
                        ideal.supplies[algorithm].wire_s_per_byte, 1e-6);
            assert_ptr_equal(real.supplies[algorithm].limit, ideal.supplies[algorithm].limit);
        }
    }
}

TEST(one_dark_host_link_gives_seven_eighths_and_two_on_a_node_six)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 128);
    double healthy = all_reduce_on(fabric, "h100-ndr", 128).busbw_GBps;
    darken(fabric, "gpu-009 mlx5_4");
    assert_near(all_reduce_on(fabric, "h100-ndr", 128).busbw_GBps, healthy * 7 / 8, 0.02);
    darken(fabric, "gpu-070 mlx5_9");
    assert_near(all_reduce_on(fabric, "h100-ndr", 128).busbw_GBps, healthy * 7 / 8, 0.02);
    darken(fabric, "gpu-070 mlx5_0");
    AllReduce two_down = all_reduce_on(fabric, "h100-ndr", 128);
    assert_near(two_down.busbw_GBps, healthy * 6 / 8, 0.03);
    assert_contains(two_down.limit, "gpu-070");
    assert_int_equal(all_reduce_on(fabric, "h100-ndr", 8).channels, 8);
}

TEST(a_narrow_host_link_is_dropped_by_paired_gpus_and_by_nvls)
{
    g_autoptr(Snapshot) fabric = design_of("a100-hdr", 8);
    double healthy = all_reduce_on(fabric, "a100-hdr", 8).busbw_GBps;
    snapshot_set_rate(fabric, port_named(fabric->topology, "gpu-003 mlx5_2"), 2, SPEED_HDR);
    AllReduce ring = all_reduce_on(fabric, "a100-hdr", 8);
    assert_near(ring.busbw_GBps, healthy * 7 / 8, 0.02);
    assert_string_equal(ring.limit, "gpu-003 has 7 of 8 adapters at full rate");

    g_autoptr(Snapshot) hopper = design_of("h100-ndr", 8);
    snapshot_set_rate(hopper, port_named(hopper->topology, "gpu-003 mlx5_3"), 2, SPEED_NDR);
    AllReduce tree = all_reduce_on(hopper, "h100-ndr", 8);
    assert_string_equal(tree.algorithm, "NVLSTree");
    assert_int_equal(tree.channels, 7);
}

TEST(a_rail_swap_costs_nothing_and_puts_traffic_on_the_spines)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 32);
    double healthy = busbw(fabric, 32, ALL_REDUCE, USUAL_SETTINGS);
    assert_true(spine_share(fabric, 32, ALL_REDUCE, ALGORITHM_RING, USUAL_SETTINGS) == 0);
    PortId a = port_named(fabric->topology, "gpu-007 mlx5_5");
    PortId b = port_named(fabric->topology, "gpu-007 mlx5_6");
    PortId far = fabric->topology->ports[a].peer;
    topology_connect(fabric->topology, a, fabric->topology->ports[b].peer);
    topology_connect(fabric->topology, b, far);
    assert_near(busbw(fabric, 32, ALL_REDUCE, USUAL_SETTINGS), healthy, 0.001);
    assert_near(spine_share(fabric, 32, ALL_REDUCE, ALGORITHM_RING, USUAL_SETTINGS), 4.0 / 256,
                1e-9);
}

TEST(settings_decide_what_leaves_its_rail)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 32);
    Settings settings = USUAL_SETTINGS;
    assert_true(spine_share(fabric, 32, ALLTOALL, ALGORITHM_SEND, settings) == 0);
    assert_near(spine_share(fabric, 31, ALL_REDUCE, ALGORITHM_RING, settings), 1.0 / 31, 1e-9);
    settings.pxn = false;
    settings.cross_nic = CROSS_NIC_NEVER;
    assert_near(spine_share(fabric, 32, ALLTOALL, ALGORITHM_SEND, settings), 7.0 / 8, 1e-9);
    assert_true(spine_share(fabric, 31, ALL_REDUCE, ALGORITHM_RING, settings) == 0);
    settings.cross_nic = CROSS_NIC_ALWAYS;
    assert_near(spine_share(fabric, 32, ALL_REDUCE, ALGORITHM_RING, settings), 1, 1e-9);
}

TEST(lost_uplinks_hurt_alltoall_before_all_reduce)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 256);
    double all_reduce = busbw(fabric, 256, ALL_REDUCE, USUAL_SETTINGS);
    double alltoall = busbw(fabric, 256, ALLTOALL, USUAL_SETTINGS);
    darken_uplinks(fabric, "leaf-su03-r2 port 1", 0, 16);
    assert_near(busbw(fabric, 256, ALL_REDUCE, USUAL_SETTINGS), all_reduce, 0.001);
    assert_true(busbw(fabric, 256, ALLTOALL, USUAL_SETTINGS) < 0.75 * alltoall);
    darken_uplinks(fabric, "leaf-su03-r2 port 1", 16, 31);
    assert_true(busbw(fabric, 256, ALL_REDUCE, USUAL_SETTINGS) < 0.75 * all_reduce);
}

/* 640 nodes are 20 units. With PXN a leaf sends each remote node 8 pieces from each of its own. */
TEST(a_large_alltoall_needs_a_flow_only_for_each_two_leaves)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 640);
    darken_uplinks(fabric, "leaf-su03-r2 port 1", 0, 16);
    g_auto(Placed) placed;
    place(&placed, fabric, 640, ROUTING_ADAPTIVE);
    double piece_s = BYTES / 5120 / link_goodput_bytes_per_s(SPEED_NDR, LANES);
    const struct {
        bool pxn;
        unsigned flows, pieces;
    } ROWS[] = {{true, 160 * 19, 32 * 8 * 608}, {false, 160 * 159, 32 * (8 * 639 - 31)}};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_auto(Channels) laid =
            channels_lay(&placed.job, placed.fabric.network, platform_find("h100-ndr"),
                         &(Settings){.pxn = ROWS[i].pxn}, ALLTOALL, ALGORITHM_SEND);
        assert_int_equal(traffic_flow_count(laid.traffic), 5120 + ROWS[i].flows);
        assert_near(traffic_closed_form(laid.traffic).time_s, ROWS[i].pieces * piece_s / 16, 1e-9);
    }
}

TEST(an_armed_uplink_is_as_good_as_dark)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 64);
    double whole = busbw(fabric, 64, ALLTOALL, USUAL_SETTINGS);
    PortId port = port_named(fabric->topology, "leaf-su01-r2 port 40");
    snapshot_set_number(fabric, FIELD_LOGICAL_STATE, port, PORT_STATE_ARMED);
    double armed = busbw(fabric, 64, ALLTOALL, USUAL_SETTINGS);
    topology_disconnect(fabric->topology, port);
    assert_near(armed, busbw(fabric, 64, ALLTOALL, USUAL_SETTINGS), 0);
    assert_true(armed <= whole);
}

/* Three adapters of the four that are wanted cost a quarter, and the narrow link costs half. */
TEST(with_few_channels_a_narrow_link_is_still_blamed)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 4);
    const char *const DARK[] = {"gpu-002 mlx5_5", "gpu-002 mlx5_6", "gpu-002 mlx5_9",
                                "gpu-002 mlx5_10", "gpu-002 mlx5_11"};
    for (size_t i = 0; i < G_N_ELEMENTS(DARK); i++)
        darken(fabric, DARK[i]);
    snapshot_set_rate(fabric, port_named(fabric->topology, "gpu-003 mlx5_0"), 2, SPEED_NDR);
    g_auto(Placed) placed;
    place(&placed, fabric, 4, ROUTING_ADAPTIVE);
    Settings settings = USUAL_SETTINGS;
    settings.channels = 8;
    assert_string_equal(predictor_of(&placed, ALL_REDUCE, settings).supplies[ALGORITHM_TREE].limit,
                        "the link of gpu-003 mlx5_0");
}

/* The time for one flow between two adapters. */
static double flow_time_s(const Snapshot *fabric, const char *from, const char *to)
{
    g_autoptr(Layout) layout = layout_infer(fabric, NULL);
    g_autoptr(Network) network = network_new(fabric, layout, SPEED_NDR);
    g_autoptr(Traffic) traffic = traffic_new();
    if (!network_route(network, port_named(fabric->topology, from),
                       port_named(fabric->topology, to), traffic))
        return INFINITY;
    traffic_add_flow(traffic, 49e9);
    return traffic_closed_form(traffic).time_s;
}

TEST(only_spines_that_both_leaves_reach_count)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 256);
    darken_uplinks(fabric, "leaf-su01-r0 port 1", 1, 16);
    darken_uplinks(fabric, "leaf-su02-r0 port 1", 16, 32);
    snapshot_set_rate(fabric, port_named(fabric->topology, "leaf-su01-r0 port 33"), 1, SPEED_NDR);
    assert_near(flow_time_s(fabric, "gpu-001 mlx5_0", "gpu-033 mlx5_0"), 4, 1e-9);
    assert_near(flow_time_s(fabric, "gpu-001 mlx5_0", "gpu-065 mlx5_0"), 1, 1e-9);
}

static void keep_time(double time_s, void *kept_s)
{
    *(double *)kept_s = time_s;
}

TEST(the_closed_form_is_within_one_percent_of_simgrid)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 63);
    darken(fabric, "gpu-009 mlx5_4");
    darken_uplinks(fabric, "leaf-su01-r5 port 1", 3, 32);
    g_auto(Placed) placed;
    place(&placed, fabric, 63, ROUTING_ADAPTIVE);
    const Algorithm algorithms[] = {ALGORITHM_RING, ALGORITHM_NVLS_TREE};
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        g_auto(Channels) laid =
            channels_lay(&placed.job, placed.fabric.network, platform_find("h100-ndr"),
                         &USUAL_SETTINGS, ALL_REDUCE, algorithms[i]);
        double simulated_s = 0;
        assert_true(child_finish(traffic_simulate(laid.traffic), keep_time, &simulated_s, NULL));
        assert_near(traffic_closed_form(laid.traffic).time_s, simulated_s, 0.01);
    }
}

TEST(host_lists_expand_and_compress)
{
    const char *const CASES[][2] = {{"gpu-[008-011,020],login", "gpu-[008-011,020],login"},
                                    {"a9 a10,a11", "a[9,10-11]"},
                                    {"r[1-2]n[1-2]", "r1n[1-2],r2n[1-2]"},
                                    {"b2,b1", "b[2,1]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        assert_true(hostlist_expand(CASES[i][0], names, NULL));
        assert_string_equal(hostlist_compress(names), CASES[i][1]);
    }
    const char *const BAD[] = {
        "a[", "a]", "a[]", "a[3-1]", "a[x]", "a[1-99999999]", "[1-999][1-999]"};
    for (size_t i = 0; i < G_N_ELEMENTS(BAD); i++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        assert_false(hostlist_expand(BAD[i], names, NULL));
    }
}

RUN_TESTS(cmocka_unit_test(trees_are_nccls),
          cmocka_unit_test(a_healthy_fabric_supplies_what_the_ideal_one_does),
          cmocka_unit_test(one_dark_host_link_gives_seven_eighths_and_two_on_a_node_six),
          cmocka_unit_test(a_narrow_host_link_is_dropped_by_paired_gpus_and_by_nvls),
          cmocka_unit_test(a_rail_swap_costs_nothing_and_puts_traffic_on_the_spines),
          cmocka_unit_test(settings_decide_what_leaves_its_rail),
          cmocka_unit_test(lost_uplinks_hurt_alltoall_before_all_reduce),
          cmocka_unit_test(a_large_alltoall_needs_a_flow_only_for_each_two_leaves),
          cmocka_unit_test(an_armed_uplink_is_as_good_as_dark),
          cmocka_unit_test(with_few_channels_a_narrow_link_is_still_blamed),
          cmocka_unit_test(only_spines_that_both_leaves_reach_count),
          cmocka_unit_test(the_closed_form_is_within_one_percent_of_simgrid),
          cmocka_unit_test(host_lists_expand_and_compress))
