/* The packet engine against arithmetic, htsim's results, and the flow level. */
#include "tests/support/support.h"
#include "tests/support/testbed.h"

#include "models/base/words.h"
#include "models/fabric/layout/infer.h"
#include "models/packet/experiment.h"
#include "models/packet/patterns.h"
#include "models/routing/back_pressure.h"
#include "models/routing/compute.h"

enum { MOST_HOSTS = 64 };

/* A two-tier tree at 400 Gb/s. Hosts are numbered leaf by leaf. */
typedef struct {
    Snapshot *snapshot;
    Tables *tables;
    PacketFabric *fabric;
    PortId hosts[MOST_HOSTS];
    GArray *flows;
    PacketSim *sim;
} Tree;

static void join(Snapshot *snapshot, PortId a, PortId b)
{
    topology_connect(snapshot->topology, a, b);
    snapshot_set_rate(snapshot, a, 4, SPEED_NDR);
}

static Tree tree_of(unsigned leaves, unsigned hosts, unsigned spines, bool by_tables)
{
    Tree tree = {snapshot_new(NULL), .flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder))};
    Topology *topology = tree.snapshot->topology;
    for (unsigned node = 0; node < spines + leaves; node++)
        snapshot_set_number(tree.snapshot, FIELD_SWITCH_LID,
                            topology_add_node(topology, NODE_SWITCH, 1 + node), 1 + node);
    for (unsigned leaf = 0; leaf < leaves; leaf++) {
        for (unsigned spine = 0; spine < spines; spine++)
            join(tree.snapshot, topology_port(topology, spines + leaf, hosts + spine + 1),
                 topology_port(topology, spine, leaf + 1));
        for (unsigned host = leaf * hosts; host < (leaf + 1) * hosts; host++) {
            tree.hosts[host] =
                topology_port(topology, topology_add_node(topology, NODE_ADAPTER, 100 + host), 1);
            join(tree.snapshot, tree.hosts[host],
                 topology_port(topology, spines + leaf, host % hosts + 1));
            snapshot_set_lid(tree.snapshot, tree.hosts[host], 100 + host);
        }
    }
    tree.tables = by_tables ? tables_compute(tree.snapshot, ROUTING_MINHOP, true) : NULL;
    tree.fabric = packet_fabric_new(tree.snapshot, tree.tables, SPEED_NDR, &USUAL_QUEUES);
    tree.fabric->control.on = false;
    return tree;
}

static void tree_clear(Tree *tree)
{
    g_clear_pointer(&tree->sim, packet_sim_free);
    packet_fabric_free(tree->fabric);
    tables_free(tree->tables);
    snapshot_unref(tree->snapshot);
    g_array_unref(tree->flows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static FlowOrder *add_flow(const Tree *tree, unsigned from, unsigned to, uint64_t bytes)
{
    FlowOrder flow = {tree->hosts[from], tree->hosts[to], .bytes = bytes};
    return &g_array_index(g_array_append_val(tree->flows, flow), FlowOrder, tree->flows->len - 1);
}

static void run_until(Tree *tree, double until_s)
{
    if (!tree->sim)
        tree->sim = packet_sim_new(tree->fabric, (const void *)tree->flows->data, tree->flows->len);
    packet_sim_run(tree->sim, until_s);
}

static double finish_us(const Tree *tree, unsigned flow)
{
    return 1e6 * packet_sim_flow(tree->sim, flow).finish_s;
}

static double last_finish_us(Tree *tree)
{
    double last_us = 0;
    run_until(tree, INFINITY);
    for (unsigned flow = 0; flow < tree->flows->len; flow++) {
        assert_int_equal(packet_sim_flow(tree->sim, flow).state, FLOW_DONE);
        last_us = fmax(last_us, finish_us(tree, flow));
    }
    return last_us;
}

/* The flow's share of a link in the time from 0.2 to 1.2 ms. */
static void measure_shares(Tree *tree, double *shares)
{
    run_until(tree, 0.2e-3);
    for (unsigned flow = 0; flow < tree->flows->len; flow++)
        shares[flow] = -(double)packet_sim_flow(tree->sim, flow).delivered_bytes;
    run_until(tree, 1.2e-3);
    for (unsigned flow = 0; flow < tree->flows->len; flow++)
        shares[flow] = (shares[flow] + (double)packet_sim_flow(tree->sim, flow).delivered_bytes) /
                       (1e-3 * link_goodput_bytes_per_s(SPEED_NDR, 4));
}

static PortId towards(const Tree *tree, unsigned host)
{
    return tree->snapshot->topology->ports[tree->hosts[host]].peer;
}

TEST(a_local_sender_gets_half_and_those_behind_one_link_share_the_rest)
{
    for (unsigned behind = 1; behind <= 7; behind++) {
        g_auto(Tree) tree = tree_of(2, 8, 1, behind % 2);
        double shares[MOST_HOSTS];
        add_flow(&tree, 1, 0, 1024 * MIB);
        for (unsigned sender = 0; sender < behind; sender++)
            add_flow(&tree, 8 + sender, 0, 1024 * MIB);
        add_flow(&tree, 15, 3, 1024 * MIB); /* a victim on that link moves at their pace */
        measure_shares(&tree, shares);
        assert_within(shares[0], 0.5, 0.01);
        for (unsigned flow = 1; flow <= behind + 1; flow++)
            assert_within(shares[flow], 0.5 / behind, 0.01);
        assert_true(packet_sim_port(tree.sim, towards(&tree, 0)).waited_s == 0);
        assert_true(packet_sim_port(tree.sim, tree.hosts[8]).waited_s > 0);
    }
}

static void add_victim_case(const Tree *tree)
{
    add_flow(tree, 1, 0, 64 * MIB);
    add_flow(tree, 2, 0, 64 * MIB);
    add_flow(tree, 4, 0, 64 * MIB);
    add_flow(tree, 5, 3, 16 * MIB);
}

/* The figures are those of Broadcom's csg-htsim at 841d9e7, with PFC. */
TEST(the_last_flow_finishes_when_htsims_does)
{
    g_auto(Tree) alone = tree_of(4, 4, 1, true);
    add_flow(&alone, 4, 0, 16 * MIB);
    assert_within(last_finish_us(&alone), 345.0, 0.01);

    g_auto(Tree) incast = tree_of(4, 4, 1, true);
    add_flow(&incast, 1, 0, 16 * MIB);
    for (unsigned sender = 4; sender <= 6; sender++)
        add_flow(&incast, sender, 0, 16 * MIB);
    assert_within(last_finish_us(&incast), 1366.2, 0.01);

    g_auto(Tree) victim = tree_of(4, 4, 1, true);
    add_victim_case(&victim);
    assert_within(last_finish_us(&victim), 4092.5, 0.01);
    assert_within(finish_us(&victim, 3), 3 * finish_us(&alone, 0), 0.03);
}

/* It shares one link with a flow that is due a third of it. */
TEST(congestion_control_frees_the_victim)
{
    g_auto(Tree) tree = tree_of(4, 4, 1, true);
    double shares[4];
    tree.fabric->control.on = true;
    add_victim_case(&tree);
    g_array_index(tree.flows, FlowOrder, 3).bytes *= 8;
    measure_shares(&tree, shares);
    assert_within(shares[0] + shares[1] + shares[2], 1, 0.1);
    assert_within(shares[3], 2.0 / 3, 0.15);
}

TEST(lanes_share_a_link_by_their_weights)
{
    static const struct {
        uint8_t high_weight, low_weight, high_limit;
        double share; /* of lane 0 */
    } CASES[] = {
        {4, 0, 0, 0.5}, {4, 0, 3, 0.75}, {0, 255, 0, 0.8}, {0, 66, 0, 2.0 / 3}, {4, 0, 255, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Tree) tree = tree_of(1, 3, 1, false);
        Arbitration *arbitration = &tree.fabric->ports[towards(&tree, 0)].arbitration;
        double shares[2];
        arbitration->tables[PRIORITY_HIGH][0].weight = CASES[i].high_weight;
        arbitration->tables[PRIORITY_LOW][0].weight = CASES[i].low_weight;
        arbitration->high_limit = CASES[i].high_limit;
        add_flow(&tree, 1, 0, 1024 * MIB);
        add_flow(&tree, 2, 0, 1024 * MIB)->level = 1;
        measure_shares(&tree, shares);
        assert_within(shares[0], CASES[i].share, 0.01);
        assert_within(shares[0] + shares[1], 1, 0.01);
    }
}

TEST(one_link_that_is_long_noisy_or_slowly_drained_gives_the_flow_levels_rate)
{
    for (unsigned i = 0; i < 12; i++) {
        g_auto(Tree) tree = tree_of(2, 2, 1, true);
        PacketPort *port = &tree.fabric->ports[towards(&tree, 0)];
        double share = 0.2 + 0.06 * i;
        double measured = 0;
        if (i % 3 == 0) {
            port->cable_m = 100.0 * (i + 1);
            share = packet_credit_share(port->bytes_per_s, port->cable_m, false);
        }
        port->efficiency = i % 3 == 1 ? share : 1;
        port->drain_share = i % 3 == 2 ? share : 1;
        add_flow(&tree, 2, 0, 1024 * MIB);
        measure_shares(&tree, &measured);
        assert_within(measured, share, 0.03);
    }
}

TEST(where_nothing_blocks_rates_are_the_flow_levels)
{
    static const char *const FABRICS[] = {
        "h100-ndr, nodes: 16, unit_nodes: 8, spines: 2",
        "v100-edr, nodes: 12, unit_nodes: 6, spines: 3", "b300-xdr, nodes: 8",
        "h100-ndr, nodes: 12, unit_nodes: 4, spines: 2, tiers: 3"};
    for (size_t i = 0; i < G_N_ELEMENTS(FABRICS); i++) {
        g_autoptr(Case) subject = case_play("fabric: {preset: %s}\nduration: 1h\n", FABRICS[i]);
        const Survey *survey = subject->inspection->survey;
        g_autoptr(Network) network = network_new(survey->snapshot, survey->layout, SPEED_NDR);
        g_autoptr(PacketFabric) fabric =
            packet_fabric_new(survey->snapshot, NULL, SPEED_NDR, &USUAL_QUEUES);
        PatternOrder order = {PATTERN_PERMUTATION, {.bytes = 16 * MIB}, .hosts = UINT_MAX};
        g_autoptr(GArray) flows = pattern_flows(fabric, survey->layout, &order, NULL);
        g_autoptr(Traffic) traffic = traffic_new();
        FOR_EACH (const FlowOrder, flow, flows) {
            assert_true(network_route(network, flow->from, flow->to, traffic));
            traffic_add_flow(traffic, (double)flow->bytes);
        }
        g_autoptr(Experiment) experiment =
            experiment_run(fabric, survey->layout, flows, false, NULL, NULL);
        for (unsigned flow = 0; flow < flows->len; flow++)
            assert_within(packet_sim_flow(experiment->sim, flow).finish_s,
                          traffic_closed_form(traffic).time_s, 0.03);
    }
}

static Tree random_tree(uint64_t key)
{
    unsigned leaves = 1 + pick(&key, 4);
    unsigned hosts = 2 + pick(&key, 4);
    unsigned spines = 1 + pick(&key, 3);
    Tree tree = tree_of(leaves, hosts, spines, pick(&key, 2));
    const Topology *topology = tree.snapshot->topology;
    unsigned life = pick(&key, 3) == 0 ? pick(&key, 3) : 18;
    tree.fabric->control.on = pick(&key, 2);
    for (NodeId node = 0; node < topology->node_count; node++)
        tree.fabric->nodes[node] = (PacketNode){
            pick(&key, 4) == 0 ? 0x1032547610325476 : USUAL_SL_TO_VL, .switch_life = life};
    for (PacketPort *port = tree.fabric->ports; port < tree.fabric->ports + topology->port_count;
         port++) {
        port->bytes_per_s /= pick(&key, 6) == 0 ? 4 : 1;
        port->efficiency = pick(&key, 8) == 0 ? 0.6 : 1;
        port->drain_share = pick(&key, 8) == 0 ? 0.3 : 1;
        port->cable_m = pick(&key, 8) == 0 ? 20000 : port->cable_m;
        port->mtu_bytes >>= pick(&key, 8) == 0 ? 3 : 0;
        port->head_life = life + pick(&key, 3);
    }
    unsigned levels = 1 + 2 * pick(&key, 2);
    for (unsigned flows = 1 + pick(&key, 20); flows > 0; flows--) {
        unsigned from = pick(&key, leaves * hosts);
        unsigned to = (from + 1 + pick(&key, leaves * hosts - 1)) % (leaves * hosts);
        FlowOrder *flow = add_flow(&tree, from, to, 1 + pick(&key, 1U << (8 + 7 * pick(&key, 3))));
        flow->start_s = 1e-6 * pick(&key, 200);
        flow->level = pick(&key, levels);
        flow->sender = pick(&key, 2);
    }
    return tree;
}

TEST(packets_and_credits_are_conserved)
{
    uint64_t discarded = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        g_auto(Tree) tree = random_tree(seed);
        run_until(&tree, INFINITY);
        packet_sim_drain(tree.sim);
        PacketCount count = packet_sim_count(tree.sim);
        assert_int_equal(count.injected, count.delivered + count.discarded);
        assert_int_equal(count.queued + count.credits_lent, 0);
        uint64_t delivered_bytes = 0;
        for (unsigned flow = 0; flow < tree.flows->len; flow++) {
            FlowResult result = packet_sim_flow(tree.sim, flow);
            assert_true(result.state == FLOW_DONE ||
                        (count.discarded && result.state == FLOW_OUT_OF_RETRIES));
            assert_true(result.state != FLOW_DONE ||
                        result.delivered_bytes == g_array_index(tree.flows, FlowOrder, flow).bytes);
            delivered_bytes += result.delivered_bytes;
        }
        for (unsigned host = 0; host < MOST_HOSTS && tree.hosts[host]; host++)
            delivered_bytes -= packet_sim_port(tree.sim, towards(&tree, host)).sent_bytes;
        assert_int_equal(delivered_bytes, 0);
        discarded += count.discarded;
    }
    assert_true(discarded > 0);
}

TEST(stopping_to_look_changes_nothing)
{
    for (unsigned seed = 0; seed < 30; seed++) {
        g_auto(Tree) straight = random_tree(seed);
        g_auto(Tree) watched = random_tree(seed);
        run_until(&straight, INFINITY);
        for (unsigned step = 1; step < 300; step++)
            run_until(&watched, step * 0.77e-6);
        run_until(&watched, INFINITY);
        for (unsigned flow = 0; flow < straight.flows->len; flow++)
            assert_string_equal(words_intern("%a", finish_us(&straight, flow)),
                                words_intern("%a", finish_us(&watched, flow)));
    }
}

TEST(a_credit_loop_deadlocks_until_the_lifetime_drops_packets)
{
    g_autoptr(Case) subject =
        case_play("fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, uplinks: 4, spines: 4}\n"
                  "routing: minhop\nduration: 1h\nfaults: {kind: dark, tier: uplink, count: 30}\n");
    const Survey *survey = subject->inspection->survey;
    g_autoptr(Tables) tables = tables_recorded(survey->snapshot);
    for (unsigned life = 18; life <= LIFETIME_OFF; life += 2) {
        QueueSettings settings = USUAL_QUEUES;
        settings.switch_life = settings.head_life = life;
        g_autoptr(PacketFabric) fabric =
            packet_fabric_new(survey->snapshot, tables, SPEED_NDR, &settings);
        PatternOrder order = {PATTERN_LOOP, {.bytes = 16 * MIB}, .hosts = UINT_MAX};
        g_autoptr(GArray) flows = pattern_flows(fabric, survey->layout, &order, NULL);
        REQUIRE(flows);
        g_autoptr(PacketSim) sim = packet_sim_new(fabric, (const void *)flows->data, flows->len);
        packet_sim_run(sim, 0.1);
        PacketCount stuck = packet_sim_count(sim);
        assert_true(stuck.queued > 0 && stuck.injected == stuck.delivered + stuck.queued);
        assert_int_equal(stuck.credits_lent, stuck.credits_queued);
        packet_sim_run(sim, 1.07);
        assert_int_equal(packet_sim_hops(sim), stuck.hops);
        assert_int_equal(packet_sim_run(sim, 1.08), life < LIFETIME_OFF);
        assert_int_equal(packet_sim_count(sim).discarded > 0, life < LIFETIME_OFF);
        assert_int_equal(packet_sim_hops(sim) > stuck.hops, life < LIFETIME_OFF);
    }
}

TEST(ends_without_a_partition_or_a_lane_do_not_talk)
{
    g_auto(Tree) tree = tree_of(2, 3, 1, false);
    static const char *const KEYS[] = {"7fff,8001", "0001,7fff", "0001,7fff", "7fff,8002"};
    for (size_t host = 0; host < G_N_ELEMENTS(KEYS); host++)
        snapshot_set_text(tree.snapshot, FIELD_PKEYS, tree.hosts[host], KEYS[host]);
    tree.fabric->nodes[0].sl_to_vl |= (uint64_t)VL_MANAGEMENT << 60; /* the spine, for SL 0 */
    add_flow(&tree, 1, 0, MIB);
    add_flow(&tree, 1, 2, MIB);
    add_flow(&tree, 3, 0, MIB);
    add_flow(&tree, 4, 0, MIB);
    add_flow(&tree, 5, 0, MIB)->level = 1;
    run_until(&tree, INFINITY);
    static const FlowState STATES[] = {FLOW_DONE, FLOW_NO_PARTITION, FLOW_NO_PARTITION,
                                       FLOW_OUT_OF_RETRIES, FLOW_DONE};
    for (size_t flow = 0; flow < G_N_ELEMENTS(STATES); flow++)
        assert_int_equal(packet_sim_flow(tree.sim, flow).state, STATES[flow]);
}

TEST(nccls_window_bounds_what_is_in_the_fabric)
{
    for (Sender sender = SENDER_PERFTEST; sender <= SENDER_NCCL; sender++) {
        g_auto(Tree) tree = tree_of(2, 2, 16, false);
        tree.fabric->ports[towards(&tree, 0)].drain_share = 0.1;
        add_flow(&tree, 2, 0, 64 * MIB)->sender = sender;
        run_until(&tree, 1e-3);
        PacketCount count = packet_sim_count(tree.sim);
        assert_int_equal((count.injected - count.delivered) * FULL_MTU_BYTES <= MIB,
                         sender == SENDER_NCCL);
    }
}

/* The root is the last link of an incast, or the uplinks of a leaf with more senders than those. */
TEST(the_flow_level_waits_on_the_ports_where_packets_do)
{
    for (unsigned i = 0; i < 4; i++) {
        bool incast = i < 2;
        g_auto(Tree) tree = tree_of(4, 4, incast ? 2 : 1, i % 2);
        const Topology *topology = tree.snapshot->topology;
        for (unsigned sender = 0; sender < 3; sender++)
            add_flow(&tree, incast ? 1 + 4 * sender : 4 + sender, incast ? 0 : 8 + sender,
                     1024 * MIB);
        add_flow(&tree, 12, 13, 1024 * MIB);
        run_until(&tree, 1e-3);

        g_autoptr(Layout) layout = layout_infer(tree.snapshot, NULL);
        g_autoptr(Network) network = network_new(tree.snapshot, layout, SPEED_NDR);
        g_autoptr(Traffic) traffic = traffic_new();
        g_autoptr(GArray) legs = g_array_new(FALSE, FALSE, sizeof(Leg));
        network_follow_tables(network, tree.tables);
        network_log_legs(network, legs);
        FOR_EACH (const FlowOrder, flow, tree.flows)
            assert_true(network_route(network, flow->from, flow->to, traffic));
        g_autofree bool *roots = g_new0(bool, topology->port_count);
        PortId root =
            incast ? towards(&tree, 0)
                   : topology_find_port(topology, topology_neighbour(topology, tree.hosts[4]), 5);
        roots[root] = true;
        g_autofree bool *waits = back_pressure(network, tree.snapshot, legs, roots);
        g_autofree PortTime *times = g_new0(PortTime, topology->port_count);
        for (PortId port = 0; port < topology->port_count; port++) {
            PortResult result = packet_sim_port(tree.sim, port);
            assert_int_equal(waits[port], result.waited_s > 0);
            times[port] = (PortTime){(double)result.sent_bytes / 49e9, result.waited_s};
        }
        g_autoptr(GArray) trees = congestion_trees(layout, times, 0.02);
        assert_int_equal(trees->len, 1);
        assert_int_equal(g_array_index(trees, CongestionTree, 0).root, root);
        assert_int_equal(g_array_index(trees, CongestionTree, 0).kind, ROOT_FULL);
    }
}

RUN_TESTS(
    cmocka_unit_test(a_local_sender_gets_half_and_those_behind_one_link_share_the_rest),
    cmocka_unit_test(the_last_flow_finishes_when_htsims_does),
    cmocka_unit_test(congestion_control_frees_the_victim),
    cmocka_unit_test(lanes_share_a_link_by_their_weights),
    cmocka_unit_test(one_link_that_is_long_noisy_or_slowly_drained_gives_the_flow_levels_rate),
    cmocka_unit_test(where_nothing_blocks_rates_are_the_flow_levels),
    cmocka_unit_test(packets_and_credits_are_conserved),
    cmocka_unit_test(stopping_to_look_changes_nothing),
    cmocka_unit_test(a_credit_loop_deadlocks_until_the_lifetime_drops_packets),
    cmocka_unit_test(ends_without_a_partition_or_a_lane_do_not_talk),
    cmocka_unit_test(nccls_window_bounds_what_is_in_the_fabric),
    cmocka_unit_test(the_flow_level_waits_on_the_ports_where_packets_do))
