/* Verdicts on curves that are the model's own, bent in known ways; and how they are shown. */
#include "inspector/report/bench/curve.h"
#include "inspector/report/inspection/json.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "tests/support/support.h"

#define MIB(count) ((uint64_t)(count) << 20)

static const Predictor *model(void)
{
    static Predictor predictor;
    predictor = predictor_ideal(platform_find("h100-ndr"), USUAL_SETTINGS, ALL_REDUCE, 4, 8);
    return &predictor;
}

static Measurement *healthy(uint64_t from_bytes, uint64_t to_bytes)
{
    Measurement *test = measurement_new();
    test->path = words_keep("a.log");
    test->ranks = 32;
    for (uint64_t bytes = from_bytes; bytes <= to_bytes; bytes *= 2) {
        double time_s = predictor_at(model(), (double)bytes).time_s;
        g_array_append_val(test->rows, ((MeasuredRow){bytes, .time_s = {time_s, time_s}}));
    }
    return test;
}

static Measurement *slowed(uint64_t from_bytes, uint64_t to_bytes, double first, double second)
{
    Measurement *test = healthy(8, MIB(16384));
    FOR_EACH (MeasuredRow, row, test->rows) {
        if (row->bytes >= from_bytes && row->bytes <= to_bytes) {
            row->time_s[0] *= first;
            row->time_s[1] *= second;
        }
    }
    return test;
}

/* `signs` has . (not known), - (absent) or ! (present) for each of plateau, collapse, sawtooth and
 * results. Frees `test`. */
static CurveShape assert_signs(Measurement *test, const Predictor *predictor, const char *signs)
{
    CurveShape shape = shape_judge(test, predictor);
    measurement_free(test);
    char seen[SYMPTOM_COUNT + 1] = "";
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++)
        seen[symptom] = ".-!"[shape.verdicts[symptom].sign];
    assert_string_equal(seen, signs);
    assert_int_equal(shape_is_flagged(&shape), strchr(signs, '!') != NULL);
    return shape;
}

TEST(a_curve_that_is_slow_throughout_has_only_a_low_plateau)
{
    assert_signs(slowed(0, UINT64_MAX, 1.1, 1.1), model(), "----");
    assert_signs(slowed(0, UINT64_MAX, 20, 20), model(), "!---");
    CurveShape shape = assert_signs(slowed(0, UINT64_MAX, 1.25, 1.25), model(), "!---");
    const ShapeVerdict *plateau = &shape.verdicts[SYMPTOM_LOW_PLATEAU];
    assert_near(plateau->measured_GBps / plateau->expected_GBps, 0.8, 1e-9);
    assert_contains(plateau->words, "80% of the modelled");
}

TEST(a_collapse_is_found_with_its_sizes)
{
    CurveShape shape = assert_signs(slowed(MIB(1), MIB(64), 10, 10), model(), "-!--");
    const ShapeVerdict *collapse = &shape.verdicts[SYMPTOM_COLLAPSE];
    assert_int_equal(collapse->from_bytes, MIB(1));
    assert_int_equal(collapse->to_bytes, MIB(64));
    assert_near(collapse->expected_GBps / collapse->measured_GBps, 10, 1e-9);
    shape = assert_signs(slowed(MIB(512), UINT64_MAX, 5, 5), NULL, ".!--");
    assert_contains(collapse->words, "from 512 MiB to 16 GiB, and does not recover");
}

TEST(a_tooth_needs_both_columns)
{
    assert_signs(slowed(MIB(1024), MIB(1024), 4, 1), model(), "----");
    assert_signs(slowed(MIB(1024), MIB(1024), 1.2, 1.2), model(), "----");
    assert_signs(slowed(MIB(2048), UINT64_MAX, 1.6, 1.6), model(), "!---");
    CurveShape shape = assert_signs(slowed(MIB(1024), MIB(1024), 4, 4), model(), "--!-");
    assert_int_equal(shape.verdicts[SYMPTOM_SAWTOOTH].at_bytes, MIB(1024));
}

TEST(what_a_log_cannot_show_is_not_known)
{
    assert_signs(healthy(MIB(8192), MIB(8192)), model(), "-..-");
    assert_signs(healthy(MIB(512), MIB(16384)), model(), "-.--");
    assert_signs(healthy(8, MIB(4)), model(), "..--");
    Measurement *unsure = slowed(0, UINT64_MAX, 8, 8);
    unsure->collective_unsure = true;
    assert_signs(unsure, model(), ".---");
}

static void assert_results(double first, double second, bool failed, const char *signs)
{
    Measurement *test = healthy(8, MIB(16384));
    g_array_index(test->rows, MeasuredRow, 3).wrong[0] = first;
    g_array_index(test->rows, MeasuredRow, 3).wrong[1] = second;
    test->failed = failed;
    CurveShape shape = assert_signs(test, model(), signs);
    assert_int_equal(shape.verdicts[SYMPTOM_WRONG_RESULTS].at_bytes, second > 0 ? 64 : 0);
}

TEST(results_are_wrong_right_or_unchecked)
{
    assert_results(0, NAN, false, "----");
    assert_results(NAN, NAN, false, "---.");
    assert_results(NAN, NAN, true, "---!");
    assert_results(0, 1, false, "---!");
}

TEST(the_comparison_shows_both_curves_and_the_verdicts)
{
    g_autoptr(Measurement) test = slowed(0, UINT64_MAX, 2, 2);
    g_autoptr(GString) out = g_string_new(NULL);
    curve_text(&(Page){out, .width = 100}, test, model());
    assert_contains(out->str, "a.log: all_reduce on 32 GPUs");
    assert_contains(out->str, "on a date that the log does not give, on unknown hosts");
    assert_true(g_regex_match_simple("16 GiB( +[\\d.]+){4} +0.50  \\w+/Simple\n", out->str, 0, 0));
    assert_true(g_regex_match_simple("low plateau +YES", out->str, 0, 0));
    test->gpus_per_node = test->ranks;
    assert_contains(curve_origin(test), "says nothing of the fabric");
    g_autoptr(json_t) modelled = curve_json(test, model());
    g_autoptr(json_t) alone = curve_json(test, NULL);
    json_t *row = json_array_get(json_object_get(modelled, "rows"), 31);
    assert_near(json_real_value(json_object_get(row, "ratio")), 0.5, 1e-9);
    assert_true(json_is_true(json_object_get(modelled, "flagged")));
    row = json_array_get(json_object_get(alone, "rows"), 31);
    assert_true(json_is_null(json_object_get(row, "modelled_busbw_GBps")));
    assert_true(json_is_false(json_object_get(alone, "flagged")));
}

RUN_TESTS(cmocka_unit_test(a_curve_that_is_slow_throughout_has_only_a_low_plateau),
          cmocka_unit_test(a_collapse_is_found_with_its_sizes),
          cmocka_unit_test(a_tooth_needs_both_columns),
          cmocka_unit_test(what_a_log_cannot_show_is_not_known),
          cmocka_unit_test(results_are_wrong_right_or_unchecked),
          cmocka_unit_test(the_comparison_shows_both_curves_and_the_verdicts))
