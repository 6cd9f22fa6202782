/* The twin in time: drops, heat, jobs, and what holds for any scenario. */
#include "tests/support/support.h"

#include "models/base/each.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "scenarios/scenario/read.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/queue.h"
#include "twin/traffic/jobs.h"

#define UNITS "fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}\n"

static Twin *twin_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_parse_text("test", text, &error);
    Twin *twin = scenario ? scenario_build(scenario, &error) : NULL;
    assert_no_error(error);
    REQUIRE(twin);
    return twin;
}

static void advance_to(Twin *twin, int64_t at_s)
{
    assert_true(twin_advance(twin, at_s - twin->state->now_s, NULL, NULL));
}

static TwinPort *port_of(const Twin *twin, const char *name)
{
    return state_port(twin->state, port_named(twin->as_built->topology, name));
}

static double draw(unsigned seed, unsigned purpose, double low, double high)
{
    return noise_between(noise_key(noise_key(18, seed), purpose), low, high);
}

static unsigned pick(unsigned seed, unsigned purpose, unsigned count)
{
    return (unsigned)draw(seed, purpose, 0, count);
}

static GString *random_fabric(unsigned seed)
{
    static const char *const KINDS_OF_HOST[] = {"h100-ndr", "a100-hdr", "b300-xdr"};
    static const char *const ROUTINGS[] = {"adaptive", "adaptive", "minhop", "ftree"};
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "fabric: {preset: %s, nodes: %u, unit_nodes: 4, spines: 4}\nseed: %u\nrouting: %s\n",
        KINDS_OF_HOST[pick(seed, 0, 3)], 2 + pick(seed, 1, 11), seed, ROUTINGS[pick(seed, 2, 4)]);
    return text;
}

/* Drops, outages that kill jobs, heat, failovers, and sometimes two jobs that share links. */
static const char *random_scenario(unsigned seed)
{
    static const char *const KINDS[] = {"dark",
                                        "half-width",
                                        "dead-switch",
                                        "hot-switch",
                                        "crossed",
                                        "master-lost",
                                        "no-manager",
                                        "counters-cleared",
                                        "marginal-optic, ber: 1e-3",
                                        "slow-pcie",
                                        "dead-host, hosts: [gpu-002]"};
    g_autoptr(GString) text = random_fabric(seed);
    if (seed % 4 == 0)
        g_string_append(text, "jobs: [{collective: alltoall}, {at: 3d, until: 20d}]\n");
    g_string_append_printf(text, "faults:\n- {kind: flapping, count: 3, per_day: %.0f}\n",
                           draw(seed, 3, 1, 300));
    for (unsigned i = 0; i < 3; i++) {
        unsigned at_s = pick(seed, 10 + i, 20 * DAY_S);
        g_string_append_printf(text, "- {kind: %s, at: %us, until: %.0fs, every: 9d}\n",
                               KINDS[pick(seed, 20 + i, G_N_ELEMENTS(KINDS))], at_s,
                               at_s + exp(draw(seed, 30 + i, 1, 13)));
    }
    return words_keep(text->str);
}

static void assert_same_counters(const Twin *a, const Twin *b)
{
    for (PortId port = 0; port < a->state->size.ports; port++) {
        TwinCounters x = counters_read(a->state, state_port(a->state, port));
        TwinCounters y = counters_read(b->state, state_port(b->state, port));
        assert_memory_equal(&x, &y, sizeof x);
    }
    assert_memory_equal(&a->state->log, &b->state->log, sizeof a->state->log);
    assert_true(jobs_timeline(a, 0).bus_GB == jobs_timeline(b, 0).bus_GB);
}

TEST(a_month_in_one_step_or_in_many_gives_the_same_bits)
{
    for (unsigned seed = 0; seed < 16; seed++) {
        g_autoptr(Twin) once = twin_of(random_scenario(seed));
        g_autoptr(Twin) hourly = twin_of(random_scenario(seed));
        g_autoptr(Twin) uneven = twin_of(random_scenario(seed));
        int64_t month_s = (int64_t)30 * DAY_S;
        advance_to(once, month_s);
        for (int64_t hour = 1; hour <= 720; hour++)
            advance_to(hourly, hour * HOUR_S);
        for (unsigned step = 0; uneven->state->now_s < month_s; step++) {
            advance_to(uneven, MIN(uneven->state->now_s + pick(step, seed, 2000), month_s));
            jobs_timeline(uneven, 0);
        }
        assert_same_counters(once, hourly);
        assert_same_counters(once, uneven);
    }
}

/* Over a stretch in which nothing cleared its counters. Returns the words that it passed on. */
static double assert_conserves(const TwinState *state, NodeId node, const TwinCounters *before)
{
    double in = 0;
    double out = 0;
    for (unsigned number = 1; number <= state_node(state, node)->port_count; number++) {
        PortId port = state_find_port(state, node, number);
        TwinCounters now = counters_read(state, state_port(state, port));
        if (now.cleared_s != before[port].cleared_s)
            return 0;
        in += now.rcv_words - before[port].rcv_words;
        out += now.xmit_words - before[port].xmit_words;
    }
    assert_true(fabs(in - out) <= 1e-9 * in);
    return in;
}

TEST(every_switch_sends_what_it_receives)
{
    for (unsigned seed = 100; seed < 130; seed++) {
        g_autoptr(Twin) twin = twin_of(random_scenario(seed));
        const TwinState *truth = twin->state;
        g_autofree TwinCounters *before = g_new0(TwinCounters, truth->size.ports);
        double passed = 0;
        for (unsigned day = 0; day < 30; day++) {
            advance_to(twin, (int64_t)day * DAY_S + pick(seed, day, DAY_S));
            for (NodeId node = 0; node < truth->size.nodes; node++)
                if (state_node(truth, node)->kind == NODE_SWITCH)
                    passed += assert_conserves(truth, node, before);
            for (PortId port = 0; port < truth->size.ports; port++)
                before[port] = counters_read(truth, state_port(truth, port));
        }
        assert_true(passed > 0);
    }
}

static const char *random_flapping(unsigned seed)
{
    g_autoptr(GString) text = random_fabric(seed);
    g_string_append_printf(text, "duration: %ud\nfaults:\n", 1 + pick(seed, 3, 3));
    for (unsigned i = 0; i <= pick(seed, 4, 3); i++)
        g_string_append_printf(text, "- {kind: flapping, count: %u, per_day: %.0f}\n",
                               1 + pick(seed, 10 + i, 4),
                               exp(draw(seed, 20 + i, log(10), log(2000))));
    return words_keep(text->str);
}

TEST(each_counted_drop_of_a_link_in_use_is_felt_once)
{
    for (unsigned seed = 200; seed < 230; seed++) {
        g_autoptr(Twin) twin = twin_of(random_flapping(seed));
        advance_to(twin, DAY_S + pick(seed, 0, DAY_S));
        double counted = 0;
        for (PortId port = 0; port < twin->state->size.ports; port++) {
            TwinCounters counters = counters_read(twin->state, state_port(twin->state, port));
            counted += counters.xmit_words + counters.rcv_words > 0 ? counters.link_downed / 2 : 0;
        }
        JobTimeline job = jobs_timeline(twin, 0);
        assert_int_equal(job.drops, (unsigned)counted);
        assert_true((job.drops > 0) == (timeline_availability(&job) < 1));
    }
}

TEST(the_inspector_estimates_availability_from_counters)
{
    unsigned near = 0;
    unsigned hurt = 0;
    for (unsigned seed = 1000; seed < 1200; seed++) {
        g_autoptr(Case) played = case_play("%s", random_flapping(seed));
        g_auto(JobModel) model;
        job_model_open(&model, played->inspection->survey, ROUTES_AS_FOUND);
        g_auto(DesignModel) design = design_model_open(&model);
        JobTimeline job = jobs_timeline(played->twin, 0);
        double estimate = benchmarks_estimate(&design, model.fabric.hosts->len).availability.share;
        near += fabs(estimate - timeline_availability(&job)) <= 0.03;
        hurt += timeline_availability(&job) < 0.9;
    }
    print_message("Within 3 points of the twin's job: %u of 200. It lost over 10 points in %u.\n",
                  near, hurt);
    assert_true(near >= 190 && hurt >= 50);
}

TEST(a_link_drops_as_often_as_its_rate_says_at_times_of_its_own)
{
    const char *flapping = "faults: [{kind: flapping, ports: [gpu-001 mlx5_0], per_day: 4000}";
    g_autoptr(Twin) alone = twin_of(words_intern(UNITS "%s]", flapping));
    g_autoptr(Twin) among = twin_of(words_intern(
        UNITS "%s, {kind: flapping, count: 5, at: 7m}, {kind: hot-switch, at: 9m}]", flapping));
    g_autoptr(Twin) other = twin_of(words_intern(UNITS "seed: 2\n%s]", flapping));
    unsigned differing = 0;
    for (int64_t at_s = 1; at_s < HOUR_S; at_s++) {
        advance_to(alone, at_s);
        advance_to(among, at_s);
        advance_to(other, at_s);
        assert_int_equal(port_of(alone, "gpu-001 mlx5_0")->drop,
                         port_of(among, "gpu-001 mlx5_0")->drop);
        differing +=
            port_of(alone, "gpu-001 mlx5_0")->drop != port_of(other, "gpu-001 mlx5_0")->drop;
    }
    assert_true(differing > 1000);
    advance_to(alone, (int64_t)10 * DAY_S);
    assert_near(port_of(alone, "gpu-001 mlx5_0")->counters.link_downed, 40000, 1e-4);
}

TEST(heat_rises_and_falls_with_a_time_constant)
{
    g_autoptr(Twin) twin = twin_of(
        UNITS "faults: [{kind: hot-switch, switches: [spine-01], rise_c: 30, at: 1h, until: 5h}]");
    const TwinNode *spine = state_node(twin->state, port_of(twin, "spine-01 port 1")->node);
    advance_to(twin, HOUR_S + HEAT_TIME_CONSTANT_S);
    assert_near(lanes_air_c(twin->state, spine), 30 * (1 - exp(-1)), 1e-6);
    advance_to(twin, 5 * HOUR_S + HEAT_TIME_CONSTANT_S);
    assert_near(lanes_air_c(twin->state, spine), 30 * exp(-1), 1e-6);
}

TEST(a_job_dies_restarts_with_fewer_channels_and_is_planned_afresh_at_midnight)
{
    g_autoptr(Twin) twin =
        twin_of(UNITS "faults: [{kind: dark, ports: [gpu-002 mlx5_3], at: 1h, until: 2h}]");
    advance_to(twin, HOUR_S - 1);
    double healthy = jobs_timeline(twin, 0).now.busbw_GBps;
    advance_to(twin, HOUR_S + 30);
    assert_int_equal(jobs_timeline(twin, 0).now.kind, PHASE_STALLED);
    advance_to(twin, HOUR_S + 31);
    assert_int_equal(jobs_timeline(twin, 0).now.kind, PHASE_WAITING);
    advance_to(twin, DAY_S - 1);
    JobTimeline job = jobs_timeline(twin, 0);
    assert_near(job.now.busbw_GBps, healthy * 7 / 8, 0.02);
    assert_near(job.span_s - job.ran_s, 330, 1e-9);
    advance_to(twin, DAY_S);
    assert_near(jobs_timeline(twin, 0).now.busbw_GBps, healthy, 1e-9);
    assert_int_equal(jobs_timeline(twin, 0).deaths, 1);
}

TEST(a_host_that_leaves_a_partition_stops_only_its_own_job)
{
    g_autoptr(Case) played =
        case_play(UNITS "duration: 2h\njobs: [{hosts: 'gpu-[001-004]', partition: 5}, {hosts: "
                        "'gpu-[005-008]', partition: 6}]\n"
                        "faults: [{kind: wrong-partition, adapters: [gpu-002 mlx5_3], at: 1h}]");
    JobTimeline first = jobs_timeline(played->twin, 0);
    JobTimeline second = jobs_timeline(played->twin, 1);
    assert_string_equal(first.now.limit, "gpu-002 cannot take part");
    assert_near(timeline_availability(&first), 0.5, 1e-9);
    assert_near(timeline_availability(&second), 1, 1e-9);
    assert_string_equal(case_findings(played), "partition-membership=1");
}

TEST(jobs_on_the_same_hosts_share_their_links)
{
    g_autoptr(Twin) twin = twin_of(UNITS "jobs: [{}, {at: 1h, until: 2h}]");
    advance_to(twin, 1);
    double alone = jobs_timeline(twin, 0).now.busbw_GBps;
    advance_to(twin, HOUR_S);
    assert_near(jobs_timeline(twin, 0).now.busbw_GBps, alone / 2, 0.1);
    advance_to(twin, (int64_t)2 * HOUR_S);
    assert_near(jobs_timeline(twin, 0).now.busbw_GBps, alone, 1e-9);
}

TEST(a_fault_that_passes_leaves_its_counts_and_a_repair_ends_its_returns)
{
    g_autoptr(Twin) twin =
        twin_of(UNITS "faults: [{kind: flapping, ports: [gpu-001 mlx5_0], per_day: 100, at: 1d, "
                      "until: 2d, every: 3d, repair: 7d12h}]");
    advance_to(twin, (int64_t)7 * DAY_S);
    assert_int_equal(port_of(twin, "gpu-001 mlx5_0")->counters.link_downed, 200);
    advance_to(twin, (int64_t)30 * DAY_S);
    assert_int_equal(port_of(twin, "gpu-001 mlx5_0")->counters.link_downed, 0);
}

TEST(a_rack_loses_power)
{
    g_autoptr(Case) hosts = case_play("fabric: {preset: h100-ndr, nodes: 8, rack_nodes: "
                                      "2}\nfaults: [{kind: dead-host, rack: 2, at: 1d}]");
    assert_string_equal(case_findings(hosts), "dark=16");
    assert_true(state_node(hosts->twin->state, port_of(hosts->twin, "gpu-004 mlx5_0")->node)->off);
    assert_int_equal(jobs_timeline(hosts->twin, 0).gpus, 48);
}

TEST(timers_go_off_in_order_however_they_were_moved)
{
    g_autoptr(Twin) twin = twin_of(UNITS);
    advance_to(twin, 0);
    TwinState *truth = twin->state;
    enum { TIMERS = 100 };
    int64_t due_s[TIMERS] = {0};
    queue_cancel(truth, timer_of(truth, TIMER_LANES));
    for (unsigned i = 0; i < 2000; i++) {
        Timer timer = pick(i, 0, TIMERS);
        due_s[timer] = i % 3 ? 1 + pick(i, 1, 50) : 0;
        if (due_s[timer])
            queue_set(truth, timer, due_s[timer]);
        else
            queue_cancel(truth, timer);
    }
    int64_t last = 0;
    for (Timer timer = 0; queue_next(truth, 100, &timer); queue_cancel(truth, timer)) {
        REQUIRE(timer < TIMERS);
        assert_int_equal(truth->now_s, due_s[timer]);
        assert_true(truth->now_s * TIMERS + timer > last);
        last = truth->now_s * TIMERS + timer;
        due_s[timer] = 0;
    }
    for (Timer timer = 0; timer < TIMERS; timer++)
        assert_int_equal(due_s[timer], 0);
}

RUN_TESTS(
    cmocka_unit_test(a_month_in_one_step_or_in_many_gives_the_same_bits),
    cmocka_unit_test(every_switch_sends_what_it_receives),
    cmocka_unit_test(each_counted_drop_of_a_link_in_use_is_felt_once),
    cmocka_unit_test(the_inspector_estimates_availability_from_counters),
    cmocka_unit_test(a_link_drops_as_often_as_its_rate_says_at_times_of_its_own),
    cmocka_unit_test(heat_rises_and_falls_with_a_time_constant),
    cmocka_unit_test(a_job_dies_restarts_with_fewer_channels_and_is_planned_afresh_at_midnight),
    cmocka_unit_test(a_host_that_leaves_a_partition_stops_only_its_own_job),
    cmocka_unit_test(jobs_on_the_same_hosts_share_their_links),
    cmocka_unit_test(a_fault_that_passes_leaves_its_counts_and_a_repair_ends_its_returns),
    cmocka_unit_test(a_rack_loses_power),
    cmocka_unit_test(timers_go_off_in_order_however_they_were_moved))
