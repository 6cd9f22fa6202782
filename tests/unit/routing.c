#include "tests/support/corpus.h"

#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/routing/compute.h"
#include "models/routing/network.h"
#include "replay/intake/sources.h"
#include "twin/hardware/identity.h"

/* With GUIDs, LIDs and an aggregation node on every switch. */
static Snapshot *fabric_of(const char *preset, unsigned nodes)
{
    g_autoptr(Snapshot) design = design_of(preset, nodes);
    Snapshot *fabric = identity_complete(design, 1, NULL);
    REQUIRE(fabric);
    return fabric;
}

static PortId at(const Snapshot *fabric, const char *name)
{
    return port_named(fabric->topology, name);
}

static void darken(Snapshot *fabric, const char *port)
{
    topology_disconnect(fabric->topology, at(fabric, port));
}

static void join(Snapshot *fabric, const char *a, const char *b)
{
    topology_connect(fabric->topology, at(fabric, a), at(fabric, b));
}

/* Leaf by leaf, and on each by port. */
static GArray *host_ports(const Topology *topology)
{
    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(PortId));
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node) {
            PortId peer = topology->ports[port].peer;
            if (peer != NO_ID && topology_owner(topology, peer)->kind == NODE_ADAPTER)
                g_array_append_val(hosts, peer);
        }
    return hosts;
}

static uint32_t *hops_to(const Topology *topology, NodeId target)
{
    g_auto(Edges) trunks;
    edges_init(&trunks, topology->node_count);
    edges_add_trunks(&trunks, topology);
    g_autofree bool *sources = g_new0(bool, topology->node_count);
    sources[target] = true;
    return edges_distances(&trunks, sources);
}

/* Hosts on one leaf share a table, so one source a leaf stands for them all. */
static void assert_shortest_paths(const Snapshot *fabric, const Tables *tables)
{
    const Topology *topology = fabric->topology;
    g_autoptr(GArray) hosts = host_ports(topology);
    REQUIRE(hosts->len > 1);
    NodeId leaf = NO_ID;
    FOR_EACH_VALUE (PortId, source, hosts) {
        if (topology_neighbour(topology, source) == leaf)
            continue;
        leaf = topology_neighbour(topology, source);
        g_autofree uint32_t *hops = hops_to(topology, leaf);
        FOR_EACH_VALUE (PortId, destination, hosts) {
            uint32_t shortest = hops[topology_neighbour(topology, destination)];
            Path path;
            bool arrives = tables_trace(tables, fabric, source, destination, &path);
            REQUIRE(arrives == (shortest != NO_ID));
            REQUIRE(!arrives || path.length == shortest + 2);
        }
    }
}

static void assert_every_engine_is_shortest(const Snapshot *fabric, bool roots_given)
{
    assert_null(tables_ftree_refusal(fabric, roots_given));
    for (Routing routing = 0; ROUTING_NAMES[routing]; routing++) {
        g_autoptr(Tables) tables = tables_compute(fabric, routing, roots_given);
        assert_shortest_paths(fabric, tables);
    }
}

TEST(every_pair_is_joined_by_a_shortest_path)
{
    const unsigned sizes[] = {1, 20, 47, 100, 130, 160}; /* the last two have three tiers */
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", sizes[i]);
        assert_every_engine_is_shortest(fabric, sizes[i] == 130); /* a partial pod needs roots */
        g_autoptr(GRand) random = g_rand_new_with_seed(sizes[i]);
        for (unsigned tries = 0; tries < 40; tries++) {
            PortId port = g_rand_int_range(random, 0, fabric->topology->port_count);
            if (topology_is_trunk(fabric->topology, port))
                topology_disconnect(fabric->topology, port);
        }
        assert_every_engine_is_shortest(fabric, true);
    }
}

TEST(a_leaf_that_is_cut_off_routes_only_its_own_hosts)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 20);
    for (unsigned port = 21; port <= 40; port++)
        darken(fabric, words_intern("leaf-su01-r2:%u", port));
    assert_every_engine_is_shortest(fabric, false);
}

TEST(switches_and_aggregation_nodes_are_reached_from_a_leaf)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 160);
    const Topology *topology = fabric->topology;
    for (Routing routing = 0; ROUTING_NAMES[routing]; routing++) {
        g_autoptr(Tables) tables = tables_compute(fabric, routing, false);
        for (NodeId node = 0; topology->nodes[node].kind == NODE_SWITCH; node++) {
            PortId inner = topology_find_port(topology, node, 41);
            Path path;
            REQUIRE(tables_trace(tables, fabric, at(fabric, "gpu-001 mlx5_0"),
                                 topology->ports[inner].peer, &path));
            unsigned lid = snapshot_lid(fabric, inner);
            NodeId here = 0;
            for (unsigned hop = 2; hop < path.length; hop++)
                here = topology_neighbour(
                    topology, topology_find_port(topology, here, tables->ports[here][lid]));
            assert_int_equal(here, node);
            assert_int_equal(tables->ports[node][lid], 0);
        }
    }
}

TEST(a_port_without_a_lid_of_its_own_is_unreachable)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 4);
    PortId source = at(fabric, "gpu-001 mlx5_0");
    PortId bare = at(fabric, "gpu-002 mlx5_1");
    PortId first = at(fabric, "gpu-003 mlx5_1");
    PortId second = at(fabric, "gpu-004 mlx5_1");
    snapshot_forget(fabric, FIELD_PORT_LID, bare);
    snapshot_set_lid(fabric, second, snapshot_lid(fabric, first));
    for (Routing routing = 0; ROUTING_NAMES[routing]; routing++) {
        g_autoptr(Tables) tables = tables_compute(fabric, routing, false);
        Path path;
        assert_false(tables_trace(tables, fabric, source, bare, &path));
        assert_false(tables_trace(tables, fabric, source, second, &path));
        assert_true(tables_trace(tables, fabric, bare, first, &path));
    }
}

/* The fewest and the most host LIDs on any leaf's uplink: "63-63". */
static const char *lids_per_uplink(const Snapshot *fabric, Routing routing, bool roots_given)
{
    const Topology *topology = fabric->topology;
    g_autoptr(Tables) tables = tables_compute(fabric, routing, roots_given);
    g_autoptr(GArray) hosts = host_ports(topology);
    unsigned least = UINT_MAX;
    unsigned most = 0;
    for (NodeId leaf = 0; strstr(topology->nodes[leaf].description, "leaf"); leaf++) {
        unsigned counts[NO_ROUTE + 1] = {0};
        FOR_EACH_VALUE (PortId, host, hosts)
            counts[tables->ports[leaf][snapshot_lid(fabric, host)]]++;
        FOR_EACH_PORT (port, topology, leaf)
            if (topology_is_trunk(topology, port)) {
                least = MIN(least, counts[topology->ports[port].number]);
                most = MAX(most, counts[topology->ports[port].number]);
            }
    }
    return words_intern("%u-%u", least, most);
}

/* The figures are those of OpenSM 3.3.23 on the same fabrics, without aggregation nodes. */
TEST(dark_uplinks_unbalance_ftree_more_than_minhop)
{
    g_autoptr(Snapshot) fabric = fabric_of("h100-ndr", 256);
    for (NodeId node = 0; fabric->topology->nodes[node].kind == NODE_SWITCH; node++)
        topology_disconnect(fabric->topology, topology_find_port(fabric->topology, node, 65));
    assert_string_equal(lids_per_uplink(fabric, ROUTING_FTREE, false), "63-63");
    for (unsigned i = 0; i < 11; i++)
        darken(fabric, words_intern("leaf-su%02u-r%u:%u", i / 2 + 1, i % 8, 33 + i * 2));
    assert_string_equal(lids_per_uplink(fabric, ROUTING_MINHOP, false), "63-66");
    assert_string_equal(lids_per_uplink(fabric, ROUTING_FTREE, true), "62-136");
}

static void assert_verdicts(const Snapshot *fabric, const char *without_roots, const char *with)
{
    for (int roots_given = 0; roots_given <= 1; roots_given++) {
        const char *refusal = tables_ftree_refusal(fabric, roots_given);
        const char *expected = roots_given ? with : without_roots;
        assert_int_equal(refusal != NULL, expected != NULL);
        if (refusal && expected)
            assert_contains(refusal, expected);
    }
}

TEST(ftree_overlooks_host_cables_but_not_one_dark_uplink)
{
    g_autoptr(Snapshot) fabric = fabric_of("h100-ndr", 256);
    assert_verdicts(fabric, NULL, NULL);
    join(fabric, "gpu-001 mlx5_0", "leaf-su01-r1:1");
    join(fabric, "gpu-001 mlx5_3", "leaf-su01-r0:1");
    assert_verdicts(fabric, NULL, NULL);
    darken(fabric, "gpu-100 mlx5_4");
    assert_verdicts(fabric, NULL, NULL);
    darken(fabric, "leaf-su03-r4:40");
    assert_verdicts(fabric, "(AB0", NULL);
    join(fabric, "gpu-100 mlx5_4", "spine-08:21");
    assert_verdicts(fabric, "spine-08 has a host", "spine-08 has a host");
}

TEST(ftree_refuses_what_is_no_regular_tree)
{
    g_autoptr(Snapshot) sideways = fabric_of("h100-ndr", 256);
    join(sideways, "leaf-su01-r0:64", "leaf-su02-r0:64");
    assert_verdicts(sideways, "(AB0", NULL);

    g_autoptr(Snapshot) partial_pod = fabric_of("a100-hdr", 130);
    assert_verdicts(partial_pod, "(AB0A)", NULL);

    g_autoptr(Snapshot) parallel = fabric_of("h100-ndr", 64);
    darken(parallel, "leaf-su02-r3:50");
    assert_verdicts(parallel, "3 links", NULL);
    snapshot_set_number(parallel, FIELD_CONFIGURED_LMC, 0, 1);
    assert_verdicts(parallel, "LMC", "LMC");

    g_autoptr(Snapshot) empty = snapshot_new(NULL);
    assert_verdicts(empty, "fewer than two", "fewer than two");
    for (Routing routing = 0; ROUTING_NAMES[routing]; routing++) {
        g_autoptr(Tables) tables = tables_compute(empty, routing, true);
        assert_int_equal(tables->lid_count, 1);
    }
}

/* The most flows on one link when each host sends to the one `shift` places on, over all shifts. */
static unsigned worst_shift(const Snapshot *fabric, Routing routing)
{
    g_autoptr(Tables) tables = tables_compute(fabric, routing, false);
    g_autoptr(GArray) hosts = host_ports(fabric->topology);
    unsigned worst = 0;
    for (unsigned shift = 1; shift < hosts->len; shift++) {
        g_autofree unsigned *flows = g_new0(unsigned, fabric->topology->port_count);
        for (unsigned i = 0; i < hosts->len; i++) {
            Path path;
            REQUIRE(tables_trace(tables, fabric, g_array_index(hosts, PortId, i),
                                 g_array_index(hosts, PortId, (i + shift) % hosts->len), &path));
            for (unsigned hop = 0; hop < path.length; hop++) {
                unsigned count = ++flows[path.senders[hop]];
                worst = MAX(worst, count);
            }
        }
    }
    return worst;
}

TEST(shifts_do_not_collide_under_ftree)
{
    const unsigned sizes[] = {20, 100, 160};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", sizes[i]);
        fabric->topology->nodes[0].guid = 0; /* ftree starts at the leaf whose GUID sorts first */
        assert_int_equal(worst_shift(fabric, ROUTING_FTREE), 1);
        assert_true(worst_shift(fabric, ROUTING_MINHOP) > 1);
    }
}

/* Leaves r0 and r1 share no spine, but each shares one with r2. */
TEST(only_minhop_goes_down_and_up_again)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 20);
    for (unsigned port = 21; port <= 40; port++)
        darken(fabric, words_intern("leaf-su01-r%u:%u", port > 30, port));
    for (Routing routing = 0; ROUTING_NAMES[routing]; routing++) {
        g_autoptr(Tables) tables = tables_compute(fabric, routing, true);
        Path path;
        PortId source = at(fabric, "gpu-001 mlx5_0");
        assert_true(tables_trace(tables, fabric, source, at(fabric, "gpu-001 mlx5_2"), &path));
        assert_int_equal(tables_trace(tables, fabric, source, at(fabric, "gpu-001 mlx5_1"), &path),
                         routing == ROUTING_MINHOP);
    }
}

static void add_flow(Network *network, Traffic *traffic, PortId source, PortId destination)
{
    REQUIRE(network_route(network, source, destination, traffic));
    traffic_add_flow(traffic, network_capacity(network, source));
}

TEST(two_flows_on_one_link_get_half)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 100);
    g_autoptr(Layout) layout = layout_infer(fabric, NULL);
    g_autoptr(Tables) tables = tables_compute(fabric, ROUTING_FTREE, false);
    for (int is_static = 0; is_static <= 1; is_static++) {
        g_autoptr(Network) network = network_new(fabric, layout, SPEED_HDR);
        network_follow_tables(network, is_static ? tables : NULL);
        g_autoptr(Traffic) traffic = traffic_new();
        add_flow(network, traffic, at(fabric, "gpu-001 mlx5_0"), at(fabric, "gpu-023 mlx5_0"));
        add_flow(network, traffic, at(fabric, "gpu-002 mlx5_0"), at(fabric, "gpu-024 mlx5_0"));
        assert_near(traffic_closed_form(traffic).time_s, 1, 1e-9);
        add_flow(network, traffic, at(fabric, "gpu-003 mlx5_0"), at(fabric, "gpu-043 mlx5_0"));
        Congestion congestion = traffic_closed_form(traffic);
        assert_near(congestion.time_s, is_static ? 2 : 1, 1e-9);
        if (is_static)
            assert_string_equal(network_describe(network, congestion.busiest),
                                "the link from leaf-su01-r0 port 23 to spine-03");
    }
}

static bool is_routed(const Snapshot *fabric, const Tables *tables, PortId from, PortId to)
{
    g_autoptr(Layout) layout = layout_infer(fabric, NULL);
    g_autoptr(Network) network = network_new(fabric, layout, SPEED_HDR);
    g_autoptr(Traffic) traffic = traffic_new();
    network_follow_tables(network, tables);
    return network_route(network, from, to, traffic);
}

TEST(a_missing_route_a_loop_or_a_dead_link_carries_nothing)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 20);
    g_autoptr(Tables) tables = tables_compute(fabric, ROUTING_FTREE, false);
    PortId from = at(fabric, "gpu-001 mlx5_0");
    PortId to = at(fabric, "gpu-002 mlx5_1");
    Path path;
    REQUIRE(tables_trace(tables, fabric, from, to, &path));
    const Port *ports = fabric->topology->ports;
    uint8_t *entry = &tables->ports[ports[path.senders[2]].node][snapshot_lid(fabric, to)];
    const uint8_t wrong[] = {NO_ROUTE, 0, 41, 200, ports[ports[path.senders[1]].peer].number};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        *entry = wrong[i];
        assert_false(is_routed(fabric, tables, from, to));
    }
    *entry = ports[path.senders[2]].number;
    assert_true(is_routed(fabric, tables, from, to));
    topology_disconnect(fabric->topology, path.senders[2]);
    assert_false(is_routed(fabric, tables, from, to));
}

TEST(tables_survive_being_recorded)
{
    g_autoptr(Snapshot) fabric = fabric_of("a100-hdr", 20);
    assert_null(tables_recorded(fabric));
    g_autoptr(Tables) tables = tables_compute(fabric, ROUTING_MINHOP, false);
    for (NodeId node = 0; tables->ports[node]; node++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (unsigned lid = 0; lid < tables->lid_count; lid++)
            g_string_append_printf(text, "%02x", tables->ports[node][lid]);
        snapshot_set_text(fabric, FIELD_FORWARDING_TABLE, node, text->str);
    }
    g_autoptr(Tables) recorded = tables_recorded(fabric);
    REQUIRE(recorded && recorded->lid_count == tables->lid_count);
    for (NodeId node = 0; tables->ports[node]; node++)
        assert_memory_equal(recorded->ports[node], tables->ports[node], tables->lid_count);
    snapshot_set_text(fabric, FIELD_FORWARDING_TABLE, 3, "ff0");
    assert_null(tables_recorded(fabric));
    snapshot_forget(fabric, FIELD_FORWARDING_TABLE, 3);
    assert_null(tables_recorded(fabric));
}

TEST(the_tables_of_a_real_fabric_can_be_followed)
{
    const char *paths[] = {corpus_path("ibnetdiscover-p/plafrim-subnet0.txt"),
                           corpus_path("ibroute/plafrim"), NULL};
    g_autoptr(Evidence) evidence = evidence_new();
    g_autoptr(GError) error = NULL;
    sources_read(&(SourcePaths){.paths = (char **)paths}, evidence, &error);
    assert_no_error(error);
    const Snapshot *fabric = evidence->latest;
    g_autoptr(Tables) tables = tables_recorded(fabric);
    REQUIRE(tables);
    assert_shortest_paths(fabric, tables);
}

RUN_TESTS(cmocka_unit_test(every_pair_is_joined_by_a_shortest_path),
          cmocka_unit_test(a_leaf_that_is_cut_off_routes_only_its_own_hosts),
          cmocka_unit_test(switches_and_aggregation_nodes_are_reached_from_a_leaf),
          cmocka_unit_test(a_port_without_a_lid_of_its_own_is_unreachable),
          cmocka_unit_test(dark_uplinks_unbalance_ftree_more_than_minhop),
          cmocka_unit_test(ftree_overlooks_host_cables_but_not_one_dark_uplink),
          cmocka_unit_test(ftree_refuses_what_is_no_regular_tree),
          cmocka_unit_test(shifts_do_not_collide_under_ftree),
          cmocka_unit_test(only_minhop_goes_down_and_up_again),
          cmocka_unit_test(two_flows_on_one_link_get_half),
          cmocka_unit_test(a_missing_route_a_loop_or_a_dead_link_carries_nothing),
          cmocka_unit_test(tables_survive_being_recorded),
          cmocka_unit_test(the_tables_of_a_real_fabric_can_be_followed))
