#include "tests/support/support.h"

#include "models/base/words.h"
#include "models/evidence/oversubscription.h"
#include "models/fabric/labels.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/lookup.h"

static unsigned count_tier(const Layout *layout, unsigned tier)
{
    unsigned count = 0;
    for (NodeId node = 0; node < layout->topology->node_count; node++)
        count += layout->positions[node].tier == tier;
    return count;
}

TEST(fat_trees_match_the_reference_architecture)
{
    const struct {
        unsigned nodes, units, leaves, spines, cores, links;
    } ROWS[] = {{1, 1, 8, 4, 0, 264},           {31, 1, 8, 4, 0, 504},
                {33, 2, 16, 8, 0, 776},         {95, 3, 24, 16, 0, 1528},
                {256, 8, 64, 32, 0, 4096},      {257, 9, 72, 96, 64, 7432},
                {512, 16, 128, 128, 64, 12288}, {2048, 64, 512, 512, 256, 49152}};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(Snapshot) design = design_of("h100-ndr", ROWS[i].nodes);
        g_autoptr(Layout) layout = layout_infer(design, NULL);
        assert_int_equal(layout->units, ROWS[i].units);
        assert_int_equal(layout->rails, 8);
        assert_true(layout->rail_optimized);
        assert_int_equal(count_tier(layout, 1), ROWS[i].leaves);
        assert_int_equal(count_tier(layout, 2), ROWS[i].spines);
        assert_int_equal(count_tier(layout, 3), ROWS[i].cores);
        assert_int_equal(topology_census(design->topology).links, ROWS[i].links);
    }
}

TEST(rails_follow_the_numbers_in_adapter_names)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 40);
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    const Position *position =
        &layout->positions[design->topology->ports[port_named(design->topology, "gpu-033 mlx5_10")]
                               .node];
    assert_int_equal(position->rail, 6);
    assert_int_equal(position->unit, 2);
}

TEST(a_stray_host_makes_no_leaf_of_a_spine)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 95);
    Topology *topology = design->topology;
    topology_connect(topology, port_named(topology, "gpu-005 mlx5_0"),
                     port_named(topology, "spine-03 port 60"));
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    assert_int_equal(count_tier(layout, 2), 16);
    assert_int_equal(layout->tiers, 2);
}

TEST(a_leaf_without_hosts_is_no_core)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 33);
    topology_disconnect(design->topology, port_named(design->topology, "gpu-033 mlx5_0"));
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    assert_int_equal(count_tier(layout, 1), 16);
    assert_int_equal(layout->tiers, 2);
}

TEST(machines_that_share_a_name_make_no_host)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 8);
    Topology *topology = design->topology;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (g_pattern_match_simple("gpu-001 *", topology->nodes[node].description) ||
            g_pattern_match_simple("gpu-002 *", topology->nodes[node].description))
            topology_describe(topology, node,
                              words_intern("localhost %s", topology->nodes[node].name.device));
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    assert_int_equal(layout->rails, 8);
    g_autoptr(GArray) hosts = job_available_hosts(design, layout, 0, NULL);
    assert_int_equal(hosts->len, 6);
}

TEST(descriptions_give_names)
{
    assert_string_equal(name_parse("MF0;Leaf-1:MQM9700/U1", true).full, "Leaf-1");
    assert_string_equal(name_parse("MF0;core:MCS8500/L16/U2", true).key, "core/l16/u2");
    assert_string_equal(name_parse("  GPU7.example.org   mlx5_0 ", false).key, "gpu7 mlx5_0");
    assert_string_equal(name_parse("10.0.0.7 HCA-1", false).key, "10.0.0.7 hca-1");
    assert_null(name_parse("MT4123 ConnectX6   Mellanox Technologies", false).full);
}

TEST(port_notations_agree)
{
    const char *const same[] = {"34",   "Port 34", "port34", "P34",  "1/17/2",
                                "17/2", "sw17p2",  "1/34",   " 034 "};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_int_equal(port_number_parse(same[i]), 34);
    assert_int_equal(port_number_parse("1/17/2/1"), 67);
    const char *const none[] = {"", "0", "255", "1/17/3", "mlx5_0", "1/2/3/4/5"};
    for (size_t i = 0; i < G_N_ELEMENTS(none); i++)
        assert_int_equal(port_number_parse(none[i]), 0);
}

TEST(a_label_finds_its_port_again)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 2);
    for (PortId port = 0; port < design->topology->port_count; port += 7)
        assert_int_equal(port_named(design->topology, topology_port_label(design->topology, port)),
                         port);
}

/* Both ways of looking must agree. */
static NodeId node_called(const Topology *topology, const char *text)
{
    g_autoptr(NodeIndex) node_index = node_index_new(topology);
    NodeId scanned = NO_ID;
    NodeId indexed = NO_ID;
    bool found = topology_lookup_node(topology, text, &scanned, NULL);
    assert_int_equal(topology_lookup_node_in(topology, node_index, text, &indexed, NULL), found);
    assert_true(!found || scanned == indexed);
    return found ? scanned : NO_ID;
}

TEST(a_node_is_found_by_its_name_or_any_guid)
{
    g_autoptr(Topology) topology = topology_new();
    NodeId leaf = topology_add_node(topology, NODE_SWITCH, 0x8);
    topology_describe(topology, leaf, "MF0;Leaf-1:MQM9700/U1");
    NodeId hexlike = topology_add_node(topology, NODE_SWITCH, 0x9);
    topology_describe(topology, hexlike, "pod-h100x8");
    NodeId unnamed = topology_add_node(topology, NODE_ADAPTER, 0);
    PortId port = topology_port(topology, unnamed, 1);
    topology->ports[port].guid = 0xabc;
    for (unsigned i = 0; i < 2; i++)
        topology_describe(topology, topology_add_node(topology, NODE_ADAPTER, 0),
                          "localhost HCA-1");

    assert_int_equal(node_called(topology, "leaf-1.example.org"), leaf);
    assert_int_equal(node_called(topology, "MF0;Leaf-1:MQM9700/U1"), leaf);
    assert_int_equal(node_called(topology, "renamed since 0x0000000000000008"), leaf);
    assert_int_equal(node_called(topology, "pod-h100x8"), hexlike);
    assert_int_equal(node_called(topology, topology_node_label(topology, unnamed)), unnamed);
    assert_int_equal(node_called(topology, "localhost HCA-1"), NO_ID);
    assert_int_equal(node_called(topology, "leaf-1 0x77"), NO_ID);
}

TEST(a_copy_grows_apart_from_its_original)
{
    g_autoptr(Topology) original = topology_new();
    for (NodeId count = 0; count < 10; count++) {
        g_autoptr(Topology) copy = topology_copy(original);
        for (NodeId node = count; node < 20; node++)
            topology_port(copy, topology_add_node(copy, NODE_SWITCH, node + 1), 2);
        for (NodeId node = 0; node < 20; node++) {
            assert_int_equal(topology_find_guid(copy, node + 1), node);
            assert_int_equal(topology_find_port(copy, node, 2), node);
            assert_int_equal(topology_port(copy, node, 1), 20 + node);
        }
        assert_true(count == 0 || topology_find_port(original, 0, 1) == NO_ID);
        topology_port(original, topology_add_node(original, NODE_SWITCH, count + 1), 2);
    }
}

TEST(links_of_unknown_rate_make_no_oversubscription)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 32);
    g_autoptr(Layout) layout = layout_infer(design, NULL);
    for (unsigned number = 33; number < 49; number++) {
        PortId uplink = port_named(design->topology, words_intern("leaf-su01-r2 port %u", number));
        snapshot_forget(design, FIELD_SPEED, uplink);
        snapshot_forget(design, FIELD_SPEED, design->topology->ports[uplink].peer);
    }
    assert_near(oversubscription_measure(design, layout).worst, 1, 0);
    topology_disconnect(design->topology, port_named(design->topology, "leaf-su01-r2 port 33"));
    assert_near(oversubscription_measure(design, layout).worst, 32.0 / 31, 1e-9);
}

RUN_TESTS(cmocka_unit_test(fat_trees_match_the_reference_architecture),
          cmocka_unit_test(rails_follow_the_numbers_in_adapter_names),
          cmocka_unit_test(a_stray_host_makes_no_leaf_of_a_spine),
          cmocka_unit_test(a_leaf_without_hosts_is_no_core),
          cmocka_unit_test(machines_that_share_a_name_make_no_host),
          cmocka_unit_test(descriptions_give_names), cmocka_unit_test(port_notations_agree),
          cmocka_unit_test(a_label_finds_its_port_again),
          cmocka_unit_test(a_node_is_found_by_its_name_or_any_guid),
          cmocka_unit_test(a_copy_grows_apart_from_its_original),
          cmocka_unit_test(links_of_unknown_rate_make_no_oversubscription))
