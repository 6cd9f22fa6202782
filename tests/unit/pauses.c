/* The packet engine on Ethernet: PFC, what each wrong setting does, storms, deadlock and ECMP. */
#include "tests/support/support.h"
#include "tests/support/testbed.h"

#include "models/base/words.h"
#include "models/evidence/traffic_class.h"
#include "models/packet/patterns.h"
#include "twin/hardware/ethernet.h"
#include "twin/traffic/packets.h"

enum { NEAR, FAR };
enum { SMALL_POOL_BYTES = 2 << 20 };

static const double FULL_GBPS = 400 * LINK_PAYLOAD_SHARE;

/* Two switches. Three senders on the far one and one on the near one fill a receiver there. */
typedef struct {
    Testbed bed;
    PortId receiver, sender;
    PortId trunk; /* the far switch's end, which sends */
} Squeeze;

static Squeeze squeeze_new(Speed speed, uint64_t bytes)
{
    Squeeze made = {.bed = testbed_new(speed, 2)};
    made.trunk = testbed_join(&made.bed, FAR, NEAR);
    made.receiver = testbed_host(&made.bed, NEAR);
    for (unsigned i = 0; i < 4; i++) {
        made.sender = testbed_host(&made.bed, i == 0 ? NEAR : FAR);
        testbed_flow(&made.bed, made.sender, made.receiver, bytes);
    }
    testbed_set_all(&made.bed, FIELD_BUFFER_BYTES, SMALL_POOL_BYTES);
    testbed_set_all(&made.bed, FIELD_ECN_PRIORITIES, 0);
    return made;
}

static void squeeze_clear(Squeeze *squeeze)
{
    testbed_clear(&squeeze->bed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Squeeze, squeeze_clear)

static PortResult at(const Testbed *bed, PortId port)
{
    return packet_sim_port(bed->sim, port);
}

static PortResult beyond(const Testbed *bed, PortId port)
{
    return at(bed, testbed_peer(bed, port));
}

static NodeId node_of(const Testbed *bed, PortId port)
{
    return bed->snapshot->topology->ports[port].node;
}

static FlowState state_of(const Testbed *bed, unsigned flow)
{
    return packet_sim_flow(bed->sim, flow).state;
}

/* Returns the time of the last. */
static double finish_all(Testbed *bed)
{
    double last_s = 0;
    testbed_run(bed, INFINITY);
    for (unsigned flow = 0; flow < bed->flows->len; flow++) {
        assert_int_equal(state_of(bed, flow), FLOW_DONE);
        last_s = fmax(last_s, packet_sim_flow(bed->sim, flow).finish_s);
    }
    return last_s;
}

/* All that was lost was lost at the far end of this link, and go-back-N has made it good. */
static void assert_loses_beyond(Squeeze *squeeze, PortId port)
{
    finish_all(&squeeze->bed);
    uint64_t lost = beyond(&squeeze->bed, port).rcv_discards;
    assert_true(lost > 0);
    assert_int_equal(packet_sim_count(squeeze->bed.sim).discarded, lost);
    assert_true(at(&squeeze->bed, squeeze->receiver).out_of_sequence > 0);
}

TEST(pfc_loses_nothing_and_shares_a_link_by_input)
{
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, ENDLESS_BYTES);
    Testbed *bed = &squeeze.bed;
    double gbps[4];
    testbed_measure(bed, 1e-3, 5e-3, gbps);
    for (unsigned flow = 0; flow < 4; flow++)
        assert_within(gbps[flow], FULL_GBPS / (flow == 0 ? 2 : 6), 0.05);
    assert_int_equal(packet_sim_count(bed->sim).discarded, 0);
    assert_within(at(bed, squeeze.trunk).waited_s, 2.5e-3, 0.05);
    assert_true(at(bed, squeeze.trunk).pauses_received > 0);
    assert_int_equal(at(bed, squeeze.trunk).pauses_received,
                     beyond(bed, squeeze.trunk).pauses_sent);
    assert_int_equal(beyond(bed, squeeze.receiver).pauses_received, 0);
    /* Each of two inputs holds as much as is free. */
    assert_within((double)beyond(bed, squeeze.receiver).peak_queue_bytes,
                  SMALL_POOL_BYTES * 2.0 / 3, 0.12);
}

TEST(the_headroom_that_a_cable_needs_is_enough_and_a_quarter_is_not)
{
    for (unsigned i = 0; i < 8; i++) {
        Speed speed = i & 1 ? SPEED_NDR : SPEED_EDR;
        double cable_m = i & 2 ? 300 : 5;
        bool enough = i & 4;
        g_auto(Squeeze) squeeze = squeeze_new(speed, 8 * MIB);
        Testbed *bed = &squeeze.bed;
        double needed = headroom_needed_bytes(link_line_bytes_per_s(speed, 4), cable_m, 4200);
        snapshot_set_real(bed->snapshot, FIELD_CABLE_M, squeeze.trunk, cable_m);
        snapshot_set_number(bed->snapshot, FIELD_HEADROOM_BYTES, testbed_peer(bed, squeeze.trunk),
                            (uint64_t)(enough ? needed : needed / 4));
        /* The worst case is a queue that hardly moves. */
        testbed_fabric(bed)->ports[testbed_peer(bed, squeeze.receiver)].drain_share = 0.1;
        testbed_run(bed, 5e-3);
        assert_int_equal(beyond(bed, squeeze.trunk).rcv_discards == 0, enough);
    }
}

TEST(pfc_that_is_off_at_either_end_of_a_hop_loses_packets_there)
{
    for (unsigned at_sender = 0; at_sender < 2; at_sender++) {
        g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 4 * MIB);
        Testbed *bed = &squeeze.bed;
        snapshot_set_number(bed->snapshot, FIELD_PFC_PRIORITIES,
                            at_sender ? squeeze.trunk : testbed_peer(bed, squeeze.trunk), 0);
        assert_loses_beyond(&squeeze, squeeze.trunk);
        assert_int_equal(beyond(bed, squeeze.trunk).pauses_sent > 0, at_sender);
        assert_true(at(bed, squeeze.trunk).waited_s == 0);
    }
}

TEST(a_host_that_keeps_the_class_in_another_priority_ignores_its_pauses)
{
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 4 * MIB);
    snapshot_set_number(squeeze.bed.snapshot, FIELD_TRUSTS_DSCP, squeeze.sender, 0);
    assert_loses_beyond(&squeeze, squeeze.sender);
    assert_true(at(&squeeze.bed, squeeze.sender).pauses_received > 0);
}

TEST(a_switch_that_maps_the_class_to_a_lossy_priority_drops_it)
{
    static const uint8_t ALL_LOSSY[DSCP_VALUES];
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 4 * MIB);
    snapshot_set_text(squeeze.bed.snapshot, FIELD_DSCP_MAP,
                      testbed_peer(&squeeze.bed, squeeze.trunk), dscp_map_text(ALL_LOSSY));
    assert_loses_beyond(&squeeze, squeeze.trunk);
    assert_int_equal(at(&squeeze.bed, squeeze.trunk).pauses_received, 0);
}

TEST(marks_spare_the_pauses_unless_they_are_late_missing_or_ignored)
{
    enum { IN_TIME, LATE, MISSING, IGNORED, CASES, POOL_BYTES = 16 << 20 };
    for (unsigned marks = 0; marks < CASES; marks++) {
        g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 32 * MIB);
        Testbed *bed = &squeeze.bed;
        testbed_set_all(bed, FIELD_BUFFER_BYTES, POOL_BYTES);
        testbed_set_all(bed, FIELD_ECN_PRIORITIES, (marks != MISSING) << USUAL_PRIORITY);
        if (marks == LATE)
            testbed_set_all(bed, FIELD_ECN_MIN_BYTES, POOL_BYTES);
        for (NodeId node = FAR + 1; marks == IGNORED && node < bed->snapshot->topology->node_count;
             node++)
            snapshot_set_number(bed->snapshot, FIELD_DCQCN_PRIORITIES, node, 0);
        finish_all(bed);
        packet_sim_drain(bed->sim);
        PortResult total = testbed_total(bed);
        assert_int_equal(total.pauses_sent == 0, marks == IN_TIME);
        assert_int_equal(total.marks_received > 0, marks == IN_TIME || marks == IGNORED);
        assert_int_equal(total.cnps_sent > 0, total.marks_received > 0);
        assert_int_equal(marks == IGNORED ? total.cnps_ignored : total.cnps_handled,
                         total.cnps_sent);
    }
}

TEST(two_ends_agree_on_an_mtu_and_a_switch_drops_what_is_over_its_own)
{
    for (unsigned at_sender = 0; at_sender < 2; at_sender++) {
        g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 64 << 10);
        Testbed *bed = &squeeze.bed;
        PortId small = at_sender ? squeeze.trunk : testbed_peer(bed, squeeze.trunk);
        snapshot_set_number(bed->snapshot, FIELD_FRAME_BYTES, small, 1500);
        snapshot_set_number(bed->snapshot, FIELD_FRAME_BYTES, squeeze.sender, 1500);
        testbed_run(bed, INFINITY);
        for (unsigned flow = 0; flow < 4; flow++)
            assert_int_equal(state_of(bed, flow), flow % 3 ? FLOW_OUT_OF_RETRIES : FLOW_DONE);
        /* Two flows of 16 packets, each sent once and retried seven times. */
        assert_int_equal(at_sender ? at(bed, small).discards : at(bed, small).rcv_discards,
                         2 * 16 * 8);
    }
}

TEST(a_flow_needs_its_gid_and_a_session_on_its_way)
{
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, MIB);
    Testbed *bed = &squeeze.bed;
    snapshot_set_number(bed->snapshot, FIELD_SESSION, squeeze.trunk, 0);
    snapshot_set_number(bed->snapshot, FIELD_GID_INDEX, node_of(bed, squeeze.sender), 5);
    snapshot_set_number(bed->snapshot, FIELD_CONFIGURED_GID_INDEX, node_of(bed, squeeze.sender), 3);
    testbed_run(bed, INFINITY);
    static const FlowState STATES[] = {FLOW_DONE, FLOW_NO_PATH, FLOW_NO_PATH, FLOW_NO_GID};
    for (size_t flow = 0; flow < G_N_ELEMENTS(STATES); flow++)
        assert_int_equal(state_of(bed, flow), STATES[flow]);
}

/* Meta measured 75% on a receiver that was held to a quarter (Gangidi and others, SIGCOMM 2024). */
TEST(an_adapter_that_drains_slowly_pauses_its_switch)
{
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, ENDLESS_BYTES);
    Testbed *bed = &squeeze.bed;
    testbed_fabric(bed)->ports[testbed_peer(bed, squeeze.receiver)].drain_share = 0.25;
    testbed_run(bed, 2e-3);
    assert_within(beyond(bed, squeeze.receiver).waited_s, 0.75 * 2e-3, 0.02);
    assert_true(at(bed, squeeze.receiver).pauses_sent > 0);
    assert_int_equal(packet_sim_count(bed->sim).discarded, 0);
}

TEST(priorities_share_a_link_equally_and_a_window_keeps_a_lossy_one_whole)
{
    g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, ENDLESS_BYTES);
    Testbed *bed = &squeeze.bed;
    double gbps[5];
    FlowOrder *other = testbed_flow(bed, testbed_host(bed, NEAR), squeeze.receiver, ENDLESS_BYTES);
    other->level = 1;
    other->sender = SENDER_NCCL;
    testbed_set_all(bed, FIELD_BUFFER_BYTES, 8 * MIB);
    testbed_measure(bed, 1e-3, 2e-3, gbps);
    assert_within(gbps[4], FULL_GBPS / 2, 0.01);
    assert_int_equal(packet_sim_count(bed->sim).discarded, 0);
}

/* The bystander crosses the trunk, and has nothing else to do with the stuck adapter. */
TEST(a_pause_storm_spreads_unless_the_watchdog_contains_it)
{
    enum { BYSTANDER = 4 };
    for (unsigned watchdog_ms = 0; watchdog_ms <= 200; watchdog_ms += 200) {
        g_auto(Squeeze) squeeze = squeeze_new(SPEED_NDR, 4 * MIB);
        Testbed *bed = &squeeze.bed;
        PortId from = testbed_host(bed, FAR);
        testbed_flow(bed, from, testbed_host(bed, NEAR), 4 * MIB)->start_s = 1e-3;
        testbed_set_all(bed, FIELD_WATCHDOG_MS, watchdog_ms);
        testbed_fabric(bed)->ports[testbed_peer(bed, squeeze.receiver)].storms = true;
        testbed_run(bed, 0.05);
        assert_int_equal(packet_sim_flow(bed->sim, BYSTANDER).delivered_bytes, 0);
        assert_within(at(bed, from).waited_s, 0.049, 0.01);
        assert_within((double)at(bed, squeeze.receiver).pauses_sent, 0.05 / 41.94e-6, 0.01);
        assert_int_equal(at(bed, squeeze.receiver).pauses_received, 0);

        assert_false(testbed_run(bed, INFINITY));
        assert_int_equal(state_of(bed, BYSTANDER), watchdog_ms ? FLOW_DONE : FLOW_RUNNING);
        assert_int_equal(state_of(bed, 0), watchdog_ms ? FLOW_OUT_OF_RETRIES : FLOW_RUNNING);
        assert_int_equal(testbed_total(bed).storms, watchdog_ms > 0);
        assert_int_equal(beyond(bed, squeeze.receiver).discards > 0, watchdog_ms > 0);
        if (watchdog_ms)
            assert_within(packet_sim_flow(bed->sim, BYSTANDER).finish_s, 0.2, 0.01);
    }
}

/* Five leaves have each lost all but two spines. The way to the next leaf but one then goes down
 * and up again, and those ways close a ring. */
static Testbed ring_of_detours(unsigned watchdog_ms)
{
    enum { LEAVES = 5 };
    Testbed bed = testbed_new(SPEED_NDR, 2 * LEAVES);
    for (NodeId leaf = 0; leaf < LEAVES; leaf++) {
        testbed_join(&bed, leaf, LEAVES + leaf);
        testbed_join(&bed, (leaf + 1) % LEAVES, LEAVES + leaf);
    }
    for (NodeId leaf = 0; leaf < LEAVES; leaf++) {
        PortId from = testbed_host(&bed, leaf);
        testbed_flow(&bed, from, testbed_host(&bed, (leaf + 2) % LEAVES), 16 * MIB);
    }
    testbed_set_all(&bed, FIELD_BUFFER_BYTES, SMALL_POOL_BYTES);
    testbed_set_all(&bed, FIELD_ECN_PRIORITIES, 0);
    testbed_set_all(&bed, FIELD_WATCHDOG_MS, watchdog_ms);
    return bed;
}

TEST(detours_deadlock_for_ever_without_the_watchdog)
{
    g_auto(Testbed) bed = ring_of_detours(0);
    testbed_run(&bed, 0.01);
    PacketCount stuck = packet_sim_count(bed.sim);
    assert_true(stuck.queued > 0 && stuck.injected == stuck.delivered + stuck.queued);
    assert_false(testbed_run(&bed, INFINITY));
    assert_int_equal(packet_sim_hops(bed.sim), stuck.hops);
    for (unsigned flow = 0; flow < bed.flows->len; flow++)
        assert_int_equal(state_of(&bed, flow), FLOW_RUNNING);
}

/* A flow that starts later gets through only once the ports have been restored. */
TEST(the_watchdog_breaks_a_deadlock_and_then_restores_its_ports)
{
    g_auto(Testbed) bed = ring_of_detours(100);
    FlowOrder first = g_array_index(bed.flows, FlowOrder, 0);
    testbed_flow(&bed, first.from, first.to, MIB)->start_s = 10;
    testbed_run(&bed, 0.1);
    assert_int_equal(packet_sim_count(bed.sim).discarded, 0);
    testbed_run(&bed, 0.11);
    assert_true(testbed_total(&bed).storms > 0 && testbed_total(&bed).discards > 0);
    testbed_run(&bed, INFINITY);
    assert_within(packet_sim_flow(bed.sim, bed.flows->len - 1).finish_s, 10, 1e-5);
}

/* One leaf, two spines, four cores and another leaf. Returns how many cores carried anything. */
static unsigned cores_used(bool one_seed)
{
    enum { LEAF, OTHER_LEAF, SPINE, CORE = SPINE + 2, CORES = 4 };
    g_auto(Testbed) bed = testbed_new(SPEED_NDR, CORE + CORES);
    PortId down[CORES];
    unsigned used = 0;
    testbed_join(&bed, LEAF, SPINE);
    testbed_join(&bed, LEAF, SPINE + 1);
    for (unsigned core = 0; core < CORES; core++) {
        testbed_join(&bed, SPINE + core / 2, CORE + core);
        down[core] = testbed_join(&bed, CORE + core, OTHER_LEAF);
    }
    PortId from = testbed_host(&bed, LEAF);
    PortId to = testbed_host(&bed, OTHER_LEAF);
    for (unsigned pair = 0; pair < 64; pair++)
        testbed_flow(&bed, from, to, 64 << 10);
    if (one_seed)
        testbed_set_all(&bed, FIELD_HASH_SEED, 7);
    finish_all(&bed);
    for (unsigned core = 0; core < CORES; core++) {
        assert_int_equal(at(&bed, down[core]).sent_bytes % (64 << 10), 0);
        used += at(&bed, down[core]).sent_bytes > 0;
    }
    return used;
}

TEST(ecmp_spreads_queue_pairs_unless_equal_seeds_polarise_them)
{
    assert_int_equal(cores_used(false), 4);
    assert_int_equal(cores_used(true), 2);
}

TEST(adaptive_routing_avoids_the_collisions_of_ecmp)
{
    enum { FLOWS = 8 };
    double slowdowns[2];
    for (unsigned adaptive = 0; adaptive < 2; adaptive++) {
        g_auto(Testbed) bed = testbed_new(SPEED_NDR, 2);
        for (unsigned i = 0; i < FLOWS; i++) {
            testbed_join(&bed, FAR, NEAR);
            PortId from = testbed_host(&bed, FAR);
            testbed_flow(&bed, from, testbed_host(&bed, NEAR), 8 * MIB);
        }
        testbed_set_all(&bed, FIELD_ADAPTIVE_ROUTING, adaptive);
        slowdowns[adaptive] = finish_all(&bed) / (8e-9 * 8 * MIB / FULL_GBPS);
        assert_int_equal(testbed_total(&bed).out_of_sequence, 0);
    }
    assert_true(slowdowns[0] > 2);
    assert_within(slowdowns[1], 1, 0.03);
}

static void spoil(PacketPort *port, uint64_t *key)
{
    port->bytes_per_s /= pick(key, 6) == 0 ? 4 : 1;
    port->drain_share = pick(key, 8) == 0 ? 0.3 : 1;
    port->cable_m = pick(key, 12) == 0 ? 14000 : port->cable_m;
    port->mtu_bytes >>= pick(key, 20) == 0 ? 2 : 0;
    port->lossless.pfc_priorities = pick(key, 10) == 0 ? 0 : port->lossless.pfc_priorities;
    port->lossless.headroom_bytes >>= pick(key, 10) == 0 ? 6 : 0;
    port->lossless.ecn_min_bytes = pick(key, 2) ? 0 : port->lossless.ecn_min_bytes;
    port->lossless.watchdog_ms = 1 + pick(key, 100);
    port->priorities[USUAL_DSCP] = pick(key, 12) == 0 ? pick(key, 8) : USUAL_PRIORITY;
}

static Testbed random_fabric(uint64_t key)
{
    enum { HOSTS = 8 };
    unsigned leaves = 1 + pick(&key, 3);
    unsigned spines = 1 + pick(&key, 3);
    Testbed bed = testbed_new(SPEED_NDR, leaves + spines);
    PortId hosts[HOSTS];
    for (unsigned trunk = 0; trunk < leaves * spines; trunk++)
        testbed_join(&bed, trunk % leaves, leaves + trunk / leaves);
    for (unsigned host = 0; host < HOSTS; host++)
        hosts[host] = testbed_host(&bed, host % leaves);
    for (unsigned flows = 1 + pick(&key, 16); flows > 0; flows--) {
        unsigned to = pick(&key, 3);
        unsigned from = (to + 1 + pick(&key, HOSTS - 1)) % HOSTS;
        FlowOrder *flow = testbed_flow(&bed, hosts[from], hosts[to],
                                       1 + pick(&key, 1U << (11 + 5 * pick(&key, 3))));
        flow->start_s = 1e-6 * pick(&key, 30);
        flow->level = pick(&key, 5) == 0;
        flow->sender = pick(&key, 2);
    }
    testbed_set_all(&bed, FIELD_BUFFER_BYTES, 1U << (12 + 4 * pick(&key, 3)));
    testbed_set_all(&bed, FIELD_ADAPTIVE_ROUTING, pick(&key, 3) == 0);
    PacketFabric *fabric = testbed_fabric(&bed);
    fabric->control.on = pick(&key, 2);
    fabric->dcqcn = DCQCN_PROFILES[pick(&key, 2)];
    for (PortId port = 0; port < bed.snapshot->topology->port_count; port++)
        spoil(&fabric->ports[port], &key);
    fabric->ports[testbed_peer(&bed, hosts[0])].storms = pick(&key, 6) == 0;
    return bed;
}

TEST(packets_and_buffers_are_conserved_and_every_flow_ends)
{
    uint64_t gaps = 0, storms = 0, cnps = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        g_auto(Testbed) bed = random_fabric(seed);
        testbed_run(&bed, INFINITY);
        packet_sim_drain(bed.sim);
        PacketCount count = packet_sim_count(bed.sim);
        PortResult total = testbed_total(&bed);
        assert_int_equal(count.injected, count.delivered + count.discarded);
        assert_int_equal(count.queued + count.credits_lent, 0);
        assert_int_equal(count.discarded, total.discards + total.rcv_discards);
        assert_int_equal(total.cnps_sent, total.cnps_handled + total.cnps_ignored);
        for (unsigned flow = 0; flow < bed.flows->len; flow++) {
            FlowResult result = packet_sim_flow(bed.sim, flow);
            assert_true(result.state == FLOW_DONE ||
                        (count.discarded && result.state == FLOW_OUT_OF_RETRIES));
            assert_int_equal(result.state == FLOW_DONE,
                             result.delivered_bytes ==
                                 g_array_index(bed.flows, FlowOrder, flow).bytes);
        }
        gaps += total.out_of_sequence;
        storms += total.storms;
        cnps += total.cnps_handled;
    }
    assert_true(gaps > 0 && storms > 0 && cnps > 0);
}

TEST(stopping_to_look_changes_nothing)
{
    for (unsigned seed = 0; seed < 30; seed++) {
        g_auto(Testbed) straight = random_fabric(seed);
        g_auto(Testbed) watched = random_fabric(seed);
        for (unsigned step = 1; step < 300; step++)
            testbed_run(&watched, step * 0.77e-6);
        testbed_run(&watched, INFINITY);
        testbed_run(&straight, INFINITY);
        assert_int_equal(packet_sim_hops(straight.sim), packet_sim_hops(watched.sim));
        assert_int_equal(testbed_total(&straight).pauses_sent, testbed_total(&watched).pauses_sent);
        for (unsigned flow = 0; flow < straight.flows->len; flow++)
            assert_string_equal(words_intern("%a", packet_sim_flow(straight.sim, flow).finish_s),
                                words_intern("%a", packet_sim_flow(watched.sim, flow).finish_s));
    }
}

static double counted(TwinState *state, Field field)
{
    double sum = 0;
    for (PortId port = 0; port < state->size.ports; port++)
        sum += *ethernet_counter(state, port, field);
    return sum;
}

TEST(a_twin_counts_the_marks_or_the_pauses_of_an_incast)
{
    for (unsigned faulty = 0; faulty < 2; faulty++) {
        g_autoptr(Case) subject =
            case_play("fabric: {preset: h100-roce, nodes: 4}\nduration: 1m\nload: 0%%\n%s",
                      faulty ? "faults: {kind: no-congestion-control}\n" : "");
        const Survey *survey = subject->inspection->survey;
        TwinState *twin = subject->twin->state;
        g_autoptr(PacketFabric) fabric = packets_fabric(twin, survey->snapshot, NULL);
        PatternOrder order = {PATTERN_INCAST, {.bytes = 32 * MIB}, USUAL_SENDERS, UINT_MAX};
        g_autoptr(GArray) flows = pattern_flows(fabric, survey->layout, &order, NULL);
        g_autoptr(PacketSim) sim = packet_sim_new(fabric, (const void *)flows->data, flows->len);
        packet_sim_run(sim, 2e-3);
        packets_count(twin, fabric, sim);
        assert_true(counted(twin, FIELD_ECN_MARKS) > 0 && counted(twin, FIELD_CNPS_SENT) > 0);
        assert_int_equal(counted(twin, FIELD_CNPS_HANDLED) > 0, !faulty);
        assert_int_equal(counted(twin, FIELD_CNPS_IGNORED) > 0, faulty);
        assert_int_equal(counted(twin, FIELD_PAUSES_SENT) > 0, faulty);
        assert_true(counted(twin, FIELD_PAUSES_SENT) == counted(twin, FIELD_PAUSES_RECEIVED));
    }
}

RUN_TESTS(cmocka_unit_test(pfc_loses_nothing_and_shares_a_link_by_input),
          cmocka_unit_test(the_headroom_that_a_cable_needs_is_enough_and_a_quarter_is_not),
          cmocka_unit_test(pfc_that_is_off_at_either_end_of_a_hop_loses_packets_there),
          cmocka_unit_test(a_host_that_keeps_the_class_in_another_priority_ignores_its_pauses),
          cmocka_unit_test(a_switch_that_maps_the_class_to_a_lossy_priority_drops_it),
          cmocka_unit_test(marks_spare_the_pauses_unless_they_are_late_missing_or_ignored),
          cmocka_unit_test(two_ends_agree_on_an_mtu_and_a_switch_drops_what_is_over_its_own),
          cmocka_unit_test(a_flow_needs_its_gid_and_a_session_on_its_way),
          cmocka_unit_test(an_adapter_that_drains_slowly_pauses_its_switch),
          cmocka_unit_test(priorities_share_a_link_equally_and_a_window_keeps_a_lossy_one_whole),
          cmocka_unit_test(a_pause_storm_spreads_unless_the_watchdog_contains_it),
          cmocka_unit_test(detours_deadlock_for_ever_without_the_watchdog),
          cmocka_unit_test(the_watchdog_breaks_a_deadlock_and_then_restores_its_ports),
          cmocka_unit_test(ecmp_spreads_queue_pairs_unless_equal_seeds_polarise_them),
          cmocka_unit_test(adaptive_routing_avoids_the_collisions_of_ecmp),
          cmocka_unit_test(packets_and_buffers_are_conserved_and_every_flow_ends),
          cmocka_unit_test(stopping_to_look_changes_nothing),
          cmocka_unit_test(a_twin_counts_the_marks_or_the_pauses_of_an_incast))
