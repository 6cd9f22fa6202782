/* The model of clocks behind the timing gate. */
#include "tests/support/support.h"

#include "twin/hardware/ptp.h"

static const PtpTest IDLE = {.key = 7, .hops = 3, .gbps = 400, .seconds = 600};

TEST(queueing_delay_sets_the_offset_under_load)
{
    TwinPtp shared = USUAL_PTP;
    shared.own_queue = false;
    PtpTest loaded = IDLE;
    loaded.load = 0.9;
    assert_in_range(ptp_run(&shared, &IDLE).worst_ns, 20, 80);
    assert_in_range(ptp_run(&USUAL_PTP, &loaded).worst_ns, 80, 400);
    double queued_ns = ptp_run(&shared, &loaded).worst_ns;
    assert_true(queued_ns > 2000);
    loaded.gbps /= 2;
    assert_near(ptp_run(&shared, &loaded).worst_ns, 2 * queued_ns, 0.02);
}

TEST(in_holdover_a_host_follows_the_grandmaster_away)
{
    TwinPtp site = USUAL_PTP;
    site.oscillator_ppb = 5;
    PtpTest test = IDLE;
    test.satellites_lost = true;
    test.seconds = 3600;
    assert_near(ptp_run(&site, &test).worst_ns, 5 * 3600, 0.01);
}

TEST(a_second_grandmaster_is_taken_after_the_announce_time_out)
{
    TwinPtp alone = USUAL_PTP;
    alone.grandmasters = 1;
    PtpTest test = IDLE;
    test.grandmaster_dies = true;
    assert_int_equal(ptp_run(&USUAL_PTP, &test).master_changes, 1);
    assert_int_equal(ptp_run(&USUAL_PTP, &test).longest_gap_s, 8);
    assert_int_equal(ptp_run(&alone, &test).master_changes, 0);
    assert_int_equal(ptp_run(&alone, &test).samples, 300);
}

RUN_TESTS(cmocka_unit_test(queueing_delay_sets_the_offset_under_load),
          cmocka_unit_test(in_holdover_a_host_follows_the_grandmaster_away),
          cmocka_unit_test(a_second_grandmaster_is_taken_after_the_announce_time_out))
