#include "tests/support/support.h"

#include "models/base/words.h"
#include "models/nccl/calibrate.h"
#include "models/nccl/channels.h"
#include "models/nccl/gpu.h"
#include "models/nccl/tuner.h"
#include "replay/site/platform_file.h"

static const double MIB = 1 << 20, GIB = 1 << 30;

static Predictor h100(Collective collective, unsigned nodes)
{
    return predictor_ideal(platform_find("h100-ndr"), USUAL_SETTINGS, collective, nodes, 8);
}

static double busbw(Predictor job, double bytes)
{
    return bytes * bus_factor(job.collective, predictor_ranks(&job)) /
           predictor_at(&job, bytes).time_s / 1e9;
}

static Predictor with_adapters(Predictor job, unsigned adapters)
{
    for (Supply *supply = job.supplies; supply < job.supplies + ALGORITHM_SEND; supply++) {
        supply->wire_s_per_byte *= (double)supply->adapters / adapters;
        supply->adapters = adapters;
    }
    return job;
}

static Predictor with_half_the_wire(Predictor job)
{
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        job.supplies[algorithm].wire_s_per_byte *= 2;
    return job;
}

/* Worked out separately from the formulas of NCCL 2.30.7's tuning.cc. */
TEST(the_tuner_is_nccls)
{
    const Method ll = {ALGORITHM_TREE, PROTOCOL_LL}, ll128 = {ALGORITHM_TREE, PROTOCOL_LL128};
    const Method nvls = {ALGORITHM_NVLS_TREE, PROTOCOL_SIMPLE};
    const Method ring = {ALGORITHM_RING, PROTOCOL_SIMPLE};
    const double sizes[] = {8, MIB, 64 * MIB, GIB, 8 * GIB};
    const struct {
        unsigned nodes;
        Method methods[5];
        double us[5];
    } rows[] = {
        {2, {ll, ll128, nvls, nvls, nvls}, {25.2, 62.5, 339.4, 4428.3, 34958.8}},
        {8, {ll, ll128, nvls, nvls, ring}, {45.2, 100.2, 513.4, 5957.9, 44859.5}},
        {32, {ll, ll128, nvls, nvls, nvls}, {65.2, 134.2, 601.3, 6110.6, 47247.1}},
        {128, {ll, ll128, nvls, nvls, nvls}, {85.2, 168.2, 686.0, 6211.5, 47469.0}},
        {256, {ll, ll128, nvls, nvls, nvls}, {95.2, 185.2, 727.9, 6256.2, 47533.8}},
    };
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
        for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++) {
            Predictor job = h100(ALL_REDUCE, rows[row].nodes);
            Method chosen = tuner_choose(&job, sizes[size]);
            assert_int_equal(chosen.algorithm, rows[row].methods[size].algorithm);
            assert_int_equal(chosen.protocol, rows[row].methods[size].protocol);
            assert_near(tuner_time_us(&job, chosen, sizes[size]), rows[row].us[size], 0.001);
        }
}

TEST(large_all_reduces_keep_the_reference_figures)
{
    assert_near(busbw(h100(ALL_REDUCE, 8), 8 * GIB), 380, 0.05);
    assert_near(busbw(h100(ALL_REDUCE, 32), 8 * GIB), 375, 0.05);
    assert_near(busbw(h100(ALL_REDUCE, 128), 8 * GIB), 365, 0.05);
    assert_near(busbw(h100(ALL_REDUCE, 256), 8 * GIB), 360, 0.05);
    assert_near(busbw(with_adapters(h100(ALL_REDUCE, 128), 7), 8 * GIB), 310, 0.05);
    assert_near(busbw(with_adapters(h100(ALL_REDUCE, 256), 6), 8 * GIB), 282, 0.05);
}

TEST(lost_adapters_and_slow_links_cost_their_share)
{
    for (const char *const *name = PLATFORM_NAMES; *name; name++)
        for (Collective collective = ALL_REDUCE; collective < ALLTOALL; collective++) {
            /* An H800's NVLink is slower than its adapters, and a rack has adapters to spare. */
            if (g_str_equal(*name, "h800-ndr") || platform_has_racks(platform_find(*name)))
                continue;
            Predictor job = predictor_ideal(platform_find(*name), USUAL_SETTINGS, collective, 4, 8);
            double healthy = busbw(job, 16 * GIB);
            assert_near(busbw(with_adapters(job, 7), 16 * GIB), healthy * 7 / 8, 0.02);
            assert_near(busbw(with_adapters(job, 6), 16 * GIB), healthy * 6 / 8, 0.02);
            assert_near(busbw(with_half_the_wire(job), 16 * GIB), healthy / 2, 0.1);
        }
    Predictor slow = with_half_the_wire(h100(ALL_REDUCE, 256));
    assert_near(busbw(slow, 8 * GIB), busbw(h100(ALL_REDUCE, 256), 8 * GIB) / 2, 0.03);
    assert_int_equal(predictor_at(&slow, 8 * GIB).bound, BOUND_FABRIC);
    assert_int_equal(predictor_at(&slow, 8).bound, BOUND_LATENCY);
}

TEST(a_weak_nvlink_and_a_straggler_slow_the_job)
{
    Predictor job = h100(ALL_GATHER, 4);
    double healthy_s = predictor_at(&job, 8 * GIB).time_s;
    job.straggle_s = 0.01;
    assert_near(predictor_at(&job, 8 * GIB).time_s, healthy_s + 0.01, 1e-9);
    job.straggle_s = 0;
    job.nvlink_share = 0.5;
    /* NCCL's search finds 5 rings of 8 for a GPU with 9 of its 18 links. */
    assert_near(predictor_at(&job, 8 * GIB).time_s, healthy_s * 8 / 5, 0.05);
    assert_int_equal(predictor_at(&job, 8 * GIB).bound, BOUND_GPUS);
}

TEST(the_ideal_tree_load_is_that_of_the_real_trees)
{
    for (unsigned nodes = 2; nodes < 40; nodes++) {
        unsigned edges[40] = {0}, most = 0;
        for (unsigned i = 0; i < 2 * nodes; i++) {
            uint32_t parent = tree_parent(i / 2, nodes, i % 2);
            if (parent != NO_ID) {
                edges[i / 2]++;
                edges[parent]++;
            }
        }
        for (unsigned node = 0; node < nodes; node++)
            most = MAX(most, edges[node]);
        assert_near(h100(ALL_REDUCE, nodes).supplies[ALGORITHM_TREE].wire_s_per_byte,
                    most / (2 * 8 * 49e9), 1e-9);
    }
}

TEST(settings_force_and_limit)
{
    const Platform *platform = platform_find("h100-ndr");
    Predictor job = h100(ALL_REDUCE, 16);
    double usual = busbw(job, 8 * GIB);
    job.settings.sharp = true;
    assert_int_equal(predictor_at(&job, 8 * GIB).algorithm, ALGORITHM_NVLS);
    assert_true(busbw(job, 8 * GIB) > 1.15 * usual);
    job.settings = (Settings){ALGORITHM_TREE, PROTOCOL_LL128, .pxn = true};
    assert_int_equal(predictor_at(&job, 8 * GIB).algorithm, ALGORITHM_TREE);
    assert_int_equal(predictor_at(&job, 8).protocol, PROTOCOL_LL128);
    job.settings.algorithm = ALGORITHM_NVLS_TREE;
    assert_false(predictor_allows(&job, ALGORITHM_NVLS_TREE));
    assert_true(isinf(predictor_at(&job, GIB).time_s));

    Settings four = USUAL_SETTINGS;
    four.channels = 4;
    assert_near(busbw(predictor_ideal(platform, four, ALL_REDUCE, 16, 8), 8 * GIB), usual / 4,
                0.05);

    Predictor lone = h100(ALL_REDUCE, 1);
    double one_thread_s = predictor_at(&lone, 8).time_s;
    lone.settings.gpus_per_thread = 1;
    assert_true(predictor_at(&lone, 8).time_s < 0.6 * one_thread_s);

    Predictor cut = h100(ALLTOALL, 2);
    cut.supplies[ALGORITHM_SEND].usable = false;
    assert_true(isinf(predictor_at(&cut, GIB).time_s));
}

/* Only a change of method can make a larger message quicker, as it does in real runs. */
static void check_curve(const Predictor *job)
{
    Prediction last = predictor_at(job, 0);
    for (int doubling = 3; doubling <= 34; doubling++) {
        Prediction next = predictor_at(job, exp2(doubling));
        bool same = next.algorithm == last.algorithm && next.protocol == last.protocol;
        assert_true(isfinite(next.time_s) && next.time_s > 0);
        assert_true(next.time_s >= last.time_s * (same ? 1 : 0.5));
        assert_true(next.time_s >= exp2(doubling) * job->supplies[next.algorithm].wire_s_per_byte);
        last = next;
    }
}

TEST(times_grow_with_size_and_never_beat_the_wire)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 2000; i++) {
        Settings settings = USUAL_SETTINGS;
        settings.sharp = g_rand_boolean(random);
        Predictor job = predictor_ideal(platform_find(PLATFORM_NAMES[i % 5]), settings,
                                        (Collective)(i % COLLECTIVE_COUNT),
                                        (unsigned)exp2(g_rand_double_range(random, 0, 12)),
                                        (unsigned)g_rand_int_range(random, 1, 9));
        check_curve(&job);
    }
}

TEST(gpu_names_find_their_platforms)
{
    for (const char *const *name = PLATFORM_NAMES; *name; name++)
        assert_string_equal(platform_find(*name)->name, *name);
    assert_string_equal(platform_for_gpu("NVIDIA H100 80GB HBM3")->name, "h100-ndr");
    assert_string_equal(platform_for_gpu("NVIDIA H200")->name, "h200-ndr");
    assert_string_equal(platform_for_gpu("A100-SXM4-40GB")->name, "a100-hdr");
    assert_string_equal(platform_for_speed(SPEED_NDR)->name, "h100-ndr");
    assert_string_equal(platform_for_gpu("NVIDIA GB200")->name, "gb200-nvl72");
    assert_string_equal(platform_for_gpu("NVIDIA H800")->name, "h800-ndr");
    assert_null(platform_for_gpu("NVIDIA RTX A1000"));
    assert_null(platform_for_gpu(""));
    assert_null(platform_for_gpu("NVIDIA H100 PCIe"));
    assert_null(platform_for_gpu("NVIDIA H200 NVL"));
    assert_null(gpu_find("NVIDIA RTX A1000"));
    assert_null(gpu_find("Quadro GV100"));
    assert_int_equal(gpu_find("NVIDIA GB200")->nvlinks, 18);
}

static Platform platform_of(const char *text)
{
    g_autoptr(TextFile) file = text_of(text);
    g_autoptr(GError) error = NULL;
    Platform platform = {0};
    platform_read(file, &platform, &error);
    assert_no_error(error);
    return platform;
}

TEST(platform_files_extend_and_round_trip)
{
    Platform own = platform_of("format: 1\nname: 'a: b'\nextends: b200-ndr\nsite: {ring: 0.8}\n");
    assert_null(own.caveat);
    g_autoptr(GString) text = g_string_new(NULL);
    platform_write(&own, text);
    Platform again = platform_of(text->str);
    assert_string_equal(again.name, "a: b");
    assert_int_equal(again.generation, GPU_BLACKWELL);
    assert_int_equal(again.speed, SPEED_NDR);
    assert_null(again.caveat);
    assert_near(again.nvlink_GBps, 721.8, 1e-9);
    assert_near(again.site[SITE_RING], 0.8, 1e-9);
    assert_near(again.site[SITE_NETWORK], 1, 1e-9);
    assert_non_null(platform_of("format: 1\nextends: h100-ndr\nspeed: HDR\n").caveat);
    const char *starter =
        words_intern("%s/../../cli/starters/platform.yaml", g_getenv("IBTWIN_FIXTURES"));
    assert_true(platform_load(starter, &own, NULL));
    assert_string_equal(own.name, "my-cluster");
}

TEST(bad_platform_files_name_line_and_cause)
{
    const char *const cases[][2] = {
        {"format: 1\nextends: h100-nrd\n", "h100-ndr"},
        {"format: 1\nname: x\nspeed: NDR\nnvlink_GBps: 300\n", "generation"},
        {"format: 1\nextends: h100-ndr\nsite:\n  ring: 0\n", "sample:4"},
        {"format: 1\nextends: h100-ndr\nsite:\n  rign: 1\n", "'ring'"},
        {"format: 1\nextends: h100-ndr\nsite: 3\n", "sample:3"},
        {"format: 1\nextends: h100-ndr\nnvlink_GBps: nan\n", "sample:3"},
        {"format: 2\nextends: h100-ndr\n", "format"},
    };
    Platform platform;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TextFile) file = text_of(cases[i][0]);
        g_autoptr(GError) error = NULL;
        REQUIRE(!platform_read(file, &platform, &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GError) error = NULL;
    REQUIRE(!platform_load("h100-ndx", &platform, &error));
    assert_contains(error->message, "h100-ndr");
}

/* Calibrates on the curve that `truth` gives from 2^first bytes up, with one wild time in it. */
static Calibration recover(const Platform *truth, Collective collective, unsigned nodes, int first)
{
    Predictor job = predictor_ideal(truth, USUAL_SETTINGS, collective, nodes, 8);
    Sample samples[35];
    size_t count = 0;
    for (int doubling = first; doubling <= 34; doubling++)
        samples[count++] =
            (Sample){&job, exp2(doubling), predictor_at(&job, exp2(doubling)).time_s};
    samples[count / 2].time_s *= 5;
    return calibrate(platform_find("h100-ndr"), samples, count);
}

TEST(a_calibration_finds_what_a_log_can_tell_and_no_more)
{
    Platform truth = *platform_find("h100-ndr");
    truth.site[SITE_RING] = 0.8;
    truth.site[SITE_LATENCY] = 1.5;
    Calibration whole = recover(&truth, ALL_GATHER, 8, 3);
    assert_near(whole.platform.site[SITE_RING], 0.8, 0.03);
    assert_near(whole.platform.site[SITE_LATENCY], 1.5, 0.03);
    assert_near(whole.platform.site[SITE_NVLS_TREE], 1, 1e-9);
    assert_true(whole.error_before > 0.2 && whole.error_after < 0.02);

    truth.site[SITE_LAUNCH] = 3;
    Calibration lone = recover(&truth, ALL_REDUCE, 1, 3);
    assert_near(lone.platform.site[SITE_LAUNCH], 3, 0.03);
    assert_near(lone.platform.site[SITE_RING], 1, 1e-9);
    assert_near(lone.platform.site[SITE_NETWORK], 1, 1e-9);
    assert_near(recover(&truth, ALL_REDUCE, 2, 30).platform.site[SITE_LAUNCH], 1, 1e-9);

    truth = *platform_find("h100-ndr");
    truth.site[SITE_NETWORK] = 0.25;
    assert_near(recover(&truth, ALLTOALL, 4, 20).platform.site[SITE_NETWORK], 0.25, 0.03);
}

TEST(a_calibration_survives_senseless_samples)
{
    Predictor job = h100(ALL_REDUCE, 2);
    const Sample samples[] = {
        {&job, 0, 1e-5}, {&job, GIB, 0}, {&job, GIB, NAN}, {&job, 8, 1e300}, {&job, 1e300, 1e-300}};
    assert_int_equal(calibrate(job.platform, samples, 3).samples, 0);
    Calibration wild = calibrate(job.platform, samples, G_N_ELEMENTS(samples));
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        assert_true(wild.platform.site[i] >= SITE_PARAMETERS[i].least &&
                    wild.platform.site[i] <= SITE_PARAMETERS[i].most);
}

RUN_TESTS(cmocka_unit_test(the_tuner_is_nccls),
          cmocka_unit_test(large_all_reduces_keep_the_reference_figures),
          cmocka_unit_test(lost_adapters_and_slow_links_cost_their_share),
          cmocka_unit_test(a_weak_nvlink_and_a_straggler_slow_the_job),
          cmocka_unit_test(the_ideal_tree_load_is_that_of_the_real_trees),
          cmocka_unit_test(settings_force_and_limit),
          cmocka_unit_test(times_grow_with_size_and_never_beat_the_wire),
          cmocka_unit_test(gpu_names_find_their_platforms),
          cmocka_unit_test(platform_files_extend_and_round_trip),
          cmocka_unit_test(bad_platform_files_name_line_and_cause),
          cmocka_unit_test(a_calibration_finds_what_a_log_can_tell_and_no_more),
          cmocka_unit_test(a_calibration_survives_senseless_samples))
