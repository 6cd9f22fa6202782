/* ECMP at the level of flows: against arithmetic, in NCCL's curves, and in what design allows. */
#include "inspector/bandwidth/benchmarks.h"
#include "inspector/score/delivery.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/routing/hashing.h"
#include "tests/support/support.h"

static const double BYTES = 0x1p33;

/* A design with a job on all its hosts. */
typedef struct {
    Snapshot *snapshot;
    Layout *layout;
    JobFabric fabric;
} Tree;

static Snapshot *design(unsigned nodes, unsigned unit_nodes, unsigned spines)
{
    return fat_tree_build(
        &(FatTree){preset_find("h100-roce", NULL), nodes, unit_nodes, .spines = spines}, NULL);
}

/* Takes the snapshot. */
static Tree tree_open(Snapshot *snapshot, int routes)
{
    Tree tree = {.snapshot = snapshot, .layout = layout_infer(snapshot, NULL)};
    job_fabric_open(&tree.fabric, snapshot, tree.layout, SPEED_NDR, routes);
    return tree;
}

static void tree_clear(Tree *tree)
{
    job_fabric_clear(&tree->fabric);
    layout_free(tree->layout);
    snapshot_unref(tree->snapshot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static void set_seeds(Snapshot *snapshot, uint64_t first, unsigned step)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        snapshot_set_number(snapshot, FIELD_HASH_SEED, node, first + (uint64_t)node * step);
}

static double busbw(const Tree *tree, Collective collective, Algorithm algorithm,
                    unsigned queue_pairs)
{
    Settings settings = USUAL_SETTINGS;
    settings.algorithm = algorithm;
    settings.queue_pairs = queue_pairs;
    g_auto(Job) job = job_fabric_first_nodes(&tree->fabric, tree->fabric.hosts->len, 8);
    Predictor predictor = supply_predictor(platform_find("h100-roce"), settings, collective, &job,
                                           tree->fabric.network);
    return supply_busbw_GBps(&predictor, BYTES, predictor_at(&predictor, BYTES).time_s);
}

typedef struct {
    unsigned idle;
    double busiest;
} Spread;

/* So many queue pairs from the first unit's first leaf to the second's: on the uplinks of the one,
 * or on those of the other, downwards. */
static Spread spread(const Tree *tree, double queue_pairs, bool down)
{
    const Topology *topology = tree->snapshot->topology;
    Transfer transfer = {layout_leaf(tree->layout, 1, 0), layout_leaf(tree->layout, 2, 0),
                         queue_pairs};
    g_autoptr(GArray) transfers = g_array_new(FALSE, FALSE, sizeof(Transfer));
    g_array_append_val(transfers, transfer);
    g_autofree double *sent =
        hashing_spread(tree->snapshot, network_trunks(tree->fabric.network), transfers, 1);
    Spread found = {0};
    double total = 0;
    FOR_EACH_PORT (port, topology, down ? transfer.destination : transfer.source)
        if (topology_is_trunk(topology, port)) {
            double load = sent[down ? topology->ports[port].peer : port];
            found.idle += load == 0;
            found.busiest = fmax(found.busiest, load);
            total += load;
        }
    assert_near(total, queue_pairs, 0.005);
    return found;
}

TEST(as_many_flows_as_uplinks_leave_a_third_idle)
{
    enum { DRAWS = 400 };
    g_auto(Tree) tree = tree_open(design(33, 32, 4), ROUTES_ECMP);
    double idle = 0;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        set_seeds(tree.snapshot, 1000ULL * draw, 1);
        idle += spread(&tree, 32, false).idle / 32.0 / DRAWS;
    }
    print_message("32 flows leave %.1f%% of 32 uplinks idle\n", 100 * idle);
    assert_near(idle, pow(31.0 / 32, 32), 0.03);
}

/* Gangidi et al., SIGCOMM 2024, simulated a ratio of over 1.2. */
TEST(a_thousand_flows_on_16_links_are_still_uneven)
{
    enum { DRAWS = 100 };
    g_auto(Tree) tree = tree_open(design(17, 16, 4), ROUTES_ECMP);
    double ratio = 0;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        set_seeds(tree.snapshot, 1000ULL * draw, 1);
        double busiest = spread(&tree, 1000, false).busiest;
        assert_true(busiest <= hashing_most_by_luck(1000.0 / 16, 16));
        ratio += busiest / (1000.0 / 16) / DRAWS;
    }
    print_message("the busiest of 16 links has %.3f times the mean\n", ratio);
    assert_true(ratio > 1.2 && ratio < 1.3);
}

/* A spine sees a quarter of the hash's range, and so uses one of its four links to a leaf. */
TEST(equal_seeds_polarise_whether_traced_or_counted)
{
    g_auto(Tree) tree = tree_open(design(17, 16, 4), ROUTES_ECMP);
    const double counts[] = {20000, 2.0 * MOST_TRACED_QUEUE_PAIRS};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        set_seeds(tree.snapshot, 7, 1);
        assert_near(spread(&tree, counts[i], true).busiest, counts[i] / 16, 0.1);
        set_seeds(tree.snapshot, 7, 0);
        assert_int_equal(spread(&tree, counts[i], false).idle, 0);
        Spread down = spread(&tree, counts[i], true);
        assert_int_equal(down.idle, 12);
        assert_near(down.busiest, counts[i] / 4, 0.05);
    }
}

TEST(collisions_slow_each_algorithm_and_more_queue_pairs_help)
{
    g_auto(Tree) adaptive = tree_open(design(32, 4, 2), ROUTING_ADAPTIVE);
    g_auto(Tree) hashed = tree_open(design(32, 4, 2), ROUTES_ECMP);
    job_shuffle_hosts(adaptive.layout, adaptive.fabric.hosts, 1);
    job_shuffle_hosts(hashed.layout, hashed.fabric.hosts, 1);
    const Algorithm algorithms[] = {ALGORITHM_RING, ALGORITHM_TREE, ALGORITHM_NVLS_TREE,
                                    ALGORITHM_ANY};
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        Collective collective = algorithms[i] == ALGORITHM_ANY ? ALLTOALL : ALL_REDUCE;
        double free = busbw(&adaptive, collective, algorithms[i], 1);
        double one = busbw(&hashed, collective, algorithms[i], 1);
        double many = busbw(&hashed, collective, algorithms[i], 16);
        assert_true(one < 0.85 * free);
        assert_true(many > 1.1 * one && many <= free * 1.0001);
        assert_true(busbw(&adaptive, collective, algorithms[i], 16) == free);
    }
}

TEST(queue_pairs_follow_the_channels_of_nccl)
{
    const Platform *h100 = platform_find("h100-roce");
    Settings settings = USUAL_SETTINGS;
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_RING, 8, 64), 2);
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_TREE, 8, 64), 1);
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_NVLS_TREE, 8, 64), 8);
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_SEND, 8, 16), 4);
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_SEND, 8, 128), 1);
    settings.queue_pairs = 4;
    assert_int_equal(channels_queue_pairs(h100, &settings, ALGORITHM_RING, 8, 64), 8);
}

/* The same cabling with its nodes and ports in the opposite order. */
static Snapshot *reversed(const Snapshot *original)
{
    const Topology *from = original->topology;
    Snapshot *copy = snapshot_new(NULL);
    Topology *to = copy->topology;
    to->protocol = from->protocol;
    NodeId last = from->node_count - 1;
    for (NodeId node = 0; node <= last; node++)
        topology_describe(to, topology_add_node(to, from->nodes[last - node].kind, 0),
                          from->nodes[last - node].description);
    for (PortId port = from->port_count; port-- > 0;) {
        if (!topology_starts_cable(from, port))
            continue;
        const Port *near = &from->ports[port], *far = &from->ports[near->peer];
        PortId end = topology_port(to, last - near->node, near->number);
        topology_connect(to, end, topology_port(to, last - far->node, far->number));
    }
    return copy;
}

TEST(the_order_of_a_recording_changes_no_path)
{
    g_auto(Tree) one = tree_open(design(24, 8, 2), ROUTES_ECMP);
    g_auto(Tree) other = tree_open(reversed(one.snapshot), ROUTES_ECMP);
    job_shuffle_hosts(one.layout, one.fabric.hosts, 1);
    job_shuffle_hosts(other.layout, other.fabric.hosts, 1);
    assert_near(busbw(&other, ALL_REDUCE, ALGORITHM_NVLS_TREE, 1),
                busbw(&one, ALL_REDUCE, ALGORITHM_NVLS_TREE, 1), 1e-9);
    assert_near(busbw(&other, ALLTOALL, ALGORITHM_ANY, 16),
                busbw(&one, ALLTOALL, ALGORITHM_ANY, 16), 1e-9);
}

TEST(each_protocol_has_its_own_routes)
{
    g_auto(Tree) unknown = tree_open(design(4, 2, 0), ROUTES_AS_FOUND);
    assert_true(network_is_hashed(unknown.fabric.network) && unknown.fabric.routing_assumed);
    g_auto(Tree) minhop = tree_open(design(4, 2, 0), ROUTING_MINHOP);
    assert_contains(minhop.fabric.why_not, "Ethernet has no minhop");
    g_auto(Tree) infiniband = tree_open(design_of("h100-ndr", 2), ROUTES_ECMP);
    assert_contains(infiniband.fabric.why_not, "InfiniBand has no ecmp");
    Snapshot *adapting = design(4, 2, 0);
    snapshot_set_number(adapting, FIELD_ADAPTIVE_ROUTING, 0, 1);
    g_auto(Tree) found = tree_open(adapting, ROUTES_AS_FOUND);
    assert_true(network_is_adaptive(found.fabric.network) && !found.fabric.routing_assumed);
    assert_true(busbw(&found, ALL_REDUCE, ALGORITHM_SHARP, 1) == 0);
}

/* Jumbo frames everywhere but on one port. */
static Snapshot *with_small_mtu(const char *name)
{
    Snapshot *snapshot = design(6, 2, 2);
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        snapshot_set_number(snapshot, FIELD_FRAME_BYTES, port, 9000);
    snapshot_set_number(snapshot, FIELD_FRAME_BYTES, port_named(snapshot->topology, name), 1500);
    return snapshot;
}

TEST(a_small_mtu_costs_by_where_it_is)
{
    g_auto(Tree) adapter = tree_open(with_small_mtu("gpu-001 mlx5_0"), ROUTING_ADAPTIVE);
    const Topology *topology = adapter.snapshot->topology;
    assert_int_equal(adapter.fabric.hosts->len, 6);
    assert_near(network_capacity(adapter.fabric.network, port_named(topology, "gpu-001 mlx5_0")),
                link_goodput_bytes_per_s(SPEED_NDR, 4) * link_mtu_efficiency(1024), 1e-9);

    g_auto(Tree) leaf = tree_open(with_small_mtu("leaf-su01-r0 Ethernet0"), ROUTING_ADAPTIVE);
    assert_int_equal(leaf.fabric.left_out->len, 1);
    assert_int_equal(g_array_index(leaf.fabric.left_out, LeftOut, 0).obstacle, OBSTACLE_MTU);

    g_auto(Tree) trunk = tree_open(with_small_mtu("leaf-su03-r0 Ethernet256"), ROUTING_ADAPTIVE);
    assert_true(busbw(&trunk, ALL_REDUCE, ALGORITHM_ANY, 1) == 0);
    g_array_set_size(trunk.fabric.hosts, 4); /* the first two units */
    assert_true(busbw(&trunk, ALL_REDUCE, ALGORITHM_ANY, 1) > 300);
}

TEST(a_host_without_its_gid_is_left_out)
{
    Snapshot *snapshot = design(4, 4, 0);
    NodeId adapter =
        snapshot->topology->ports[port_named(snapshot->topology, "gpu-002 mlx5_4")].node;
    snapshot_set_number(snapshot, FIELD_GID_INDEX, adapter, 5);
    snapshot_set_number(snapshot, FIELD_CONFIGURED_GID_INDEX, adapter, 3);
    g_auto(Tree) tree = tree_open(snapshot, ROUTES_AS_FOUND);
    assert_int_equal(tree.fabric.hosts->len, 3);
    assert_contains(job_model_left_out_words(&tree.fabric),
                    "gpu-002, for an adapter without a RoCE v2 GID");
}

static const char SMALL[] =
    "fabric: {preset: h100-roce, nodes: 48, unit_nodes: 16, spines: 4}\nduration: 1d\n";

TEST(design_allows_for_luck_and_for_nothing_else)
{
    g_autoptr(Case) healthy = case_play("%srouting: ecmp", SMALL);
    unsigned unlucky = 0;
    for (unsigned draw = 0; draw < 20; draw++) {
        set_seeds(healthy->evidence->latest, 1000ULL * draw, 1);
        assert_null(delivery_objection(healthy->inspection->survey, false));
        Benchmarks runs = {0};
        assert_true(benchmarks_model(healthy->inspection->survey, false, &runs, NULL));
        const Benchmark *whole = &g_array_index(runs.runs, Benchmark, runs.runs->len - 1);
        assert_near(whole->alltoall.busbw_GBps, whole->alltoall_design_GBps, 1e-9);
        unlucky += strstr(whole->alltoall.limit, "ECMP hashes") != NULL;
        benchmarks_clear(&runs);
    }
    assert_true(unlucky > 10);
    set_seeds(healthy->evidence->latest, 0, 0);
    assert_contains(delivery_objection(healthy->inspection->survey, false),
                    "of design in an alltoall");
}

TEST(a_claim_of_adaptive_routing_allows_for_no_collision)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: h100-roce, nodes: 32, unit_nodes: 4, spines: 2}\nduration: "
                  "1d\nfaults: [{kind: static-routing}]");
    assert_contains(delivery_objection(played->inspection->survey, false), "of design");
}

/* The uplinks of one leaf that a ring between two units has sent on. */
static unsigned busy_uplinks(const char *routing)
{
    g_autoptr(Case) played =
        case_play("%srouting: %s\njobs: [{name: ring, collective: all_gather}]", SMALL, routing);
    const Survey *survey = played->inspection->survey;
    unsigned busy = 0;
    FOR_EACH_PORT (port, survey->topology, layout_leaf(survey->layout, 1, 0))
        busy += layout_is_uplink(survey->layout, port) &&
                snapshot_real(survey->snapshot, FIELD_XMIT_WORDS, port) > 1e12;
    return busy;
}

TEST(a_job_in_the_twin_moves_the_counters_of_its_hashed_links)
{
    assert_int_equal(busy_uplinks("adaptive"), 16);
    assert_in_range(busy_uplinks("ecmp"), 1, 2);
}

RUN_TESTS(cmocka_unit_test(as_many_flows_as_uplinks_leave_a_third_idle),
          cmocka_unit_test(a_thousand_flows_on_16_links_are_still_uneven),
          cmocka_unit_test(equal_seeds_polarise_whether_traced_or_counted),
          cmocka_unit_test(collisions_slow_each_algorithm_and_more_queue_pairs_help),
          cmocka_unit_test(queue_pairs_follow_the_channels_of_nccl),
          cmocka_unit_test(the_order_of_a_recording_changes_no_path),
          cmocka_unit_test(each_protocol_has_its_own_routes),
          cmocka_unit_test(a_small_mtu_costs_by_where_it_is),
          cmocka_unit_test(a_host_without_its_gid_is_left_out),
          cmocka_unit_test(design_allows_for_luck_and_for_nothing_else),
          cmocka_unit_test(a_claim_of_adaptive_routing_allows_for_no_collision),
          cmocka_unit_test(a_job_in_the_twin_moves_the_counters_of_its_hashed_links))
