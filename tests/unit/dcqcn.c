/* The packet engine against what Zhu and others measured on hardware ("Congestion Control for
 * Large-Scale RDMA Deployments", SIGCOMM 2015), and DCQCN's own arithmetic. */
#include "tests/support/support.h"
#include "tests/support/testbed.h"

#include "models/routing/ecmp.h"

#include <gsl/gsl_statistics_double.h>

/* The paper's names: four racks' switches, four leaves and two spines. */
enum { T1, T2, T3, T4, L1, L2, L3, L4, S1, S2, SWITCHES };

enum { ON_T1 = 4, ON_T3 = 2, DRAWS = 9 };

/* What 40 Gb/s carries in packets of 1,024 bytes. */
static const double PAYLOAD_GBPS = 40.0 * 1024 / (1024 + 84);

static Testbed three_tiers(void)
{
    Testbed bed = testbed_new(SPEED_FDR10, SWITCHES);
    for (NodeId rack = T1; rack <= T4; rack++) {
        testbed_join(&bed, rack, rack < T3 ? L1 : L3);
        testbed_join(&bed, rack, rack < T3 ? L2 : L4);
    }
    for (NodeId leaf = L1; leaf <= L4; leaf++) {
        testbed_join(&bed, leaf, S1);
        testbed_join(&bed, leaf, S2);
    }
    return bed;
}

/* 12 MB, less the headroom of eight priorities on 32 ports. */
static void configure(Testbed *bed, bool dcqcn, uint64_t seed)
{
    enum { HEADROOM_BYTES = 22400 };
    testbed_set_all(bed, FIELD_BUFFER_BYTES, 12000000 - 8 * 32 * HEADROOM_BYTES);
    testbed_set_all(bed, FIELD_HEADROOM_BYTES, HEADROOM_BYTES);
    testbed_set_all(bed, FIELD_FRAME_BYTES, 1500);
    testbed_set_all(bed, FIELD_ECN_PRIORITIES, dcqcn << USUAL_PRIORITY);
    testbed_set_all(bed, FIELD_ECN_MIN_BYTES, 5000);
    testbed_set_all(bed, FIELD_ECN_MAX_BYTES, 200000);
    testbed_set_all(bed, FIELD_ECN_MAX_PERCENT, 1);
    testbed_fabric(bed)->dcqcn = DCQCN_PROFILES[DCQCN_PAPER];
    testbed_fabric(bed)->seed = seed;
}

/* PFC has settled once the buffers are full. DCQCN first has to recover from filling them. */
static void measure(Testbed *bed, bool dcqcn, double *gbps)
{
    testbed_measure(bed, dcqcn ? 50e-3 : 10e-3, dcqcn ? 80e-3 : 16e-3, gbps);
    assert_int_equal(packet_sim_count(bed->sim).discarded, 0);
}

/* One sender in each rack, and the receiver beside the last. */
static void run_senders(bool dcqcn, uint64_t seed, double *gbps)
{
    g_auto(Testbed) bed = three_tiers();
    PortId receiver = testbed_host(&bed, T4);
    for (NodeId rack = T1; rack <= T4; rack++)
        testbed_flow(&bed, testbed_host(&bed, rack), receiver, ENDLESS_BYTES);
    configure(&bed, dcqcn, seed);
    measure(&bed, dcqcn, gbps);
}

TEST(pfc_favours_the_nearest_sender_and_dcqcn_does_not)
{
    double gbps[4];
    double best = 0, worst = INFINITY, best_of_others = 0;
    for (unsigned seed = 0; seed < DRAWS; seed++) {
        run_senders(false, seed, gbps);
        best = fmax(best, gbps[T4]);
        worst = fmin(worst, gbps[T4]);
        best_of_others = fmax(best_of_others, gsl_stats_max(gbps, 1, T4));
    }
    assert_within(best, 20, 0.25);
    assert_true(worst > 0.99 * best_of_others);
    run_senders(true, 0, gbps);
    for (NodeId rack = T1; rack <= T4; rack++)
        assert_within(gbps[rack], PAYLOAD_GBPS / 4, 0.2);
}

/* The victim is the first flow. */
static Testbed victim_case(unsigned on_t3)
{
    Testbed bed = three_tiers();
    PortId receiver = testbed_host(&bed, T4);
    PortId victim = testbed_host(&bed, T1);
    testbed_flow(&bed, victim, testbed_host(&bed, T2), ENDLESS_BYTES);
    for (unsigned i = 0; i < ON_T1 + on_t3; i++)
        testbed_flow(&bed, testbed_host(&bed, i < ON_T1 ? T1 : T3), receiver, ENDLESS_BYTES);
    return bed;
}

static double victim_gbps(Testbed *bed, bool dcqcn)
{
    double gbps[1 + ON_T1 + ON_T3];
    measure(bed, dcqcn, gbps);
    return gbps[0];
}

/* The senders that a hash seed of 0 puts on the victim's side of the fabric, one bit each. */
static unsigned beside_victim(const Testbed *bed)
{
    unsigned sides = 0;
    for (unsigned i = 0; i < bed->flows->len; i++) {
        const FlowOrder *flow = &g_array_index(bed->flows, FlowOrder, i);
        sides |= ecmp_choice(packet_flow_key(bed->fabric, flow->from, flow->to, 0), 0, 2) << i;
    }
    return (sides % 2 ? sides : ~sides & ((1U << bed->flows->len) - 1)) >> 1;
}

static double victim_with_one_seed(unsigned on_t3, unsigned beside, bool dcqcn)
{
    g_auto(Testbed) bed = victim_case(on_t3);
    testbed_set_all(&bed, FIELD_HASH_SEED, 0);
    configure(&bed, dcqcn, 0);
    while (beside_victim(&bed) != beside)
        bed.fabric->seed++;
    return victim_gbps(&bed, dcqcn);
}

/* With one seed in all switches, a flow keeps to one side. So the draws are few, and the median can
 * be taken over all of them. The senders of a rack are alike, and only their number counts. */
static double median_with_one_seed(unsigned on_t3)
{
    double by_numbers[ON_T1 + 1][ON_T3 + 1] = {{0}};
    double gbps[1 << (ON_T1 + ON_T3)];
    unsigned draws = 1U << (ON_T1 + on_t3);
    for (unsigned beside = 0; beside < draws; beside++) {
        double *known = &by_numbers[__builtin_popcount(beside % (1 << ON_T1))]
                                   [__builtin_popcount(beside >> ON_T1)];
        *known = *known > 0 ? *known : victim_with_one_seed(on_t3, beside, false);
        gbps[beside] = *known;
    }
    return gsl_stats_median(gbps, 1, draws);
}

/* The paper does not say how its switches were seeded, so both ways are tried. */
TEST(with_one_hash_seed_the_victim_gets_both_measured_rates)
{
    assert_within(median_with_one_seed(0), 10, 0.25);
    assert_within(median_with_one_seed(ON_T3), 4.5, 0.25);
}

/* The second median is 5.9 Gb/s over 1,000 draws, which is not within 25% of the measured 4.5. */
TEST(with_distinct_seeds_the_victim_gets_the_first_rate_and_then_less)
{
    double medians[2];
    for (unsigned joined = 0; joined < 2; joined++) {
        double gbps[DRAWS];
        for (unsigned seed = 0; seed < DRAWS; seed++) {
            g_auto(Testbed) bed = victim_case(joined * ON_T3);
            configure(&bed, false, seed);
            gbps[seed] = victim_gbps(&bed, false);
        }
        medians[joined] = gsl_stats_median(gbps, 1, DRAWS);
    }
    assert_within(medians[0], 10, 0.25);
    assert_true(medians[1] < 0.75 * medians[0]);
}

/* Two senders of T1 share its uplink, and then one of T3 joins its side. */
TEST(dcqcn_gives_the_victim_what_the_incast_leaves)
{
    assert_within(victim_with_one_seed(0, 0x03, true), PAYLOAD_GBPS / 2, 0.25);
    assert_within(victim_with_one_seed(ON_T3, 0x13, true), PAYLOAD_GBPS * 2 / 3, 0.25);
}

TEST(an_incast_under_dcqcn_holds_39_gbps_on_the_wire)
{
    static const unsigned SENDERS[] = {1, 2, 8, 19};
    for (size_t i = 0; i < G_N_ELEMENTS(SENDERS); i++) {
        g_auto(Testbed) bed = testbed_new(SPEED_FDR10, 1);
        PortId receiver = testbed_host(&bed, 0);
        double gbps[19];
        for (unsigned sender = 0; sender < SENDERS[i]; sender++)
            testbed_flow(&bed, testbed_host(&bed, 0), receiver, ENDLESS_BYTES);
        configure(&bed, true, 0);
        testbed_run(&bed, 50e-3);
        uint64_t early_pauses = testbed_total(&bed).pauses_sent;
        testbed_measure(&bed, 50e-3, 80e-3, gbps);
        assert_true(SENDERS[i] * gsl_stats_mean(gbps, 1, SENDERS[i]) * 40 / PAYLOAD_GBPS > 39);
        assert_int_equal(testbed_total(&bed).pauses_sent, early_pauses);
    }
}

TEST(a_rate_halves_recovers_towards_its_target_and_is_let_go)
{
    const DcqcnSettings *paper = &DCQCN_PROFILES[DCQCN_PAPER];
    const DcqcnSettings *mlx5 = &DCQCN_PROFILES[DCQCN_MLX5];
    DcqcnRate clamped = {.line_bps = 40e9};
    DcqcnRate unclamped = clamped;
    for (unsigned cut = 0; cut < 2; cut++) {
        dcqcn_cut(&clamped, paper, 0);
        dcqcn_cut(&unclamped, mlx5, 0);
    }
    assert_within(clamped.rate_bps, 10e9, 1e-9);
    dcqcn_advance(&clamped, paper, 5.5 * paper->timer_s);
    assert_within(clamped.rate_bps, 20e9 - 10e9 / 32, 1e-9);
    dcqcn_advance(&clamped, paper, 6.5 * paper->timer_s);
    assert_within(clamped.target_bps, 20.04e9, 1e-9);
    dcqcn_advance(&clamped, paper, 1);
    assert_false(clamped.limited);

    dcqcn_count(&unclamped, mlx5, mlx5->counter_bytes);
    assert_within(unclamped.rate_bps, 25e9, 1e-9);
    dcqcn_cut(&unclamped, mlx5, 200.5e-6);
    assert_within(unclamped.rate_bps, 25e9 * (1 - pow(1019.0 / 1024, 200) / 2), 1e-9);
}

RUN_TESTS(cmocka_unit_test(pfc_favours_the_nearest_sender_and_dcqcn_does_not),
          cmocka_unit_test(with_one_hash_seed_the_victim_gets_both_measured_rates),
          cmocka_unit_test(with_distinct_seeds_the_victim_gets_the_first_rate_and_then_less),
          cmocka_unit_test(dcqcn_gives_the_victim_what_the_incast_leaves),
          cmocka_unit_test(an_incast_under_dcqcn_holds_39_gbps_on_the_wire),
          cmocka_unit_test(a_rate_halves_recovers_towards_its_target_and_is_let_go))
