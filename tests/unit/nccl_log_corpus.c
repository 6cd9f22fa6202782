/* Real nccl-tests logs: what is read against their catalogue, and how their curves are judged. */
#include "models/base/words.h"
#include "models/nccl/shape.h"
#include "replay/formats/nccl_log.h"
#include "replay/intake/nccl_logs.h"
#include "replay/io/scan.h"
#include "replay/io/table.h"
#include "tests/support/corpus.h"
#include "tests/support/support.h"

static const char *cell(const Table *table, unsigned row, const char *column)
{
    const char *text =
        row_cell(table_row(table, row), row_find(table_row(table, 0), column, NO_COLUMN));
    REQUIRE(text);
    return text;
}

/* The log's test of that collective, or NULL. */
static Measurement *test_in(const char *name, const char *collective, GPtrArray *notes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TextFile) file = text_file_open(corpus_path(words_intern("nccl/%s", name)), &error);
    g_autoptr(GPtrArray) tests = file ? nccl_log_read(file, notes, &error) : NULL;
    assert_no_error(error);
    REQUIRE(tests);
    for (unsigned i = 0; i < tests->len; i++)
        if (g_str_equal(COLLECTIVE_NAMES[((Measurement *)tests->pdata[i])->collective], collective))
            return g_ptr_array_steal_index(tests, i);
    return NULL;
}

static bool has_log(const Table *sources, unsigned row)
{
    return g_str_has_suffix(cell(sources, row, "file"), ".log");
}

TEST(every_log_reads_as_its_catalogue_says)
{
    g_autoptr(Table) sources = corpus_table("nccl/SOURCES.tsv");
    unsigned compared = 0;
    for (unsigned i = 1; i < sources->rows->len; i++) {
        if (!has_log(sources, i))
            continue;
        g_autoptr(GPtrArray) notes = g_ptr_array_new();
        const char *collective = cell(sources, i, "collective");
        g_autoptr(Measurement) test = test_in(cell(sources, i, "file"), collective, notes);
        if (!test) {
            assert_string_equal(collective, "sendrecv");
            assert_contains(words_list(notes, notes->len), "not modelled: sendrecv");
            continue;
        }
        unsigned nodes = (unsigned)parse_real(cell(sources, i, "nodes"));
        unsigned per_node = (unsigned)parse_real(cell(sources, i, "gpus_per_node"));
        assert_int_equal(test->ranks, nodes * per_node);
        assert_false(test->collective_unsure || test->ranks_unsure || test->modelled);
        assert_int_equal(test->gpus_per_node, test->gpu ? per_node : 0);
        assert_int_equal(test->hosts->len, test->gpu && !strstr(test->path, "two-1n") ? nodes : 0);
        if (test->gpu)
            assert_contains(test->gpu, cell(sources, i, "gpu"));
        double peak_GBps = 0;
        FOR_EACH (const MeasuredRow, row, test->rows)
            peak_GBps = fmax(peak_GBps, measurement_busbw_GBps(test, row->bytes, row->time_s[0]));
        assert_near(peak_GBps, parse_real(cell(sources, i, "peak_oop_busbw")), 0.002);
        compared++;
    }
    assert_true(compared >= 49);
}

TEST(every_row_reads_as_the_table_of_curves_says)
{
    g_autoptr(Table) curves = corpus_table("nccl/curves.csv");
    unsigned compared = 0;
    for (unsigned first = 1, end = 1; first < curves->rows->len; first = end) {
        const char *id = cell(curves, first, "curve_id");
        while (end < curves->rows->len && g_str_equal(cell(curves, end, "curve_id"), id))
            end++;
        if (g_str_has_prefix(id, "digitised-") || g_str_has_prefix(id, "together-"))
            continue; /* from a plot and a report */
        g_autoptr(GPtrArray) notes = g_ptr_array_new();
        g_autoptr(Measurement) test = test_in(words_intern("%.*s.log", (int)strcspn(id, ":"), id),
                                              cell(curves, first, "collective"), notes);
        REQUIRE(test && test->rows->len == end - first);
        for (unsigned i = first; i < end; i++, compared++) {
            const MeasuredRow *row = measurement_row(test, i - first);
            assert_true((double)row->bytes == parse_real(cell(curves, i, "bytes")));
            assert_near(row->time_s[0] * 1e6, parse_real(cell(curves, i, "time_us")), 1e-9);
        }
    }
    assert_true(compared >= 698);
}

static void check_verdicts(const Table *sources, unsigned row, const Measurement *test)
{
    unsigned nodes = (unsigned)parse_real(cell(sources, row, "nodes"));
    const Platform *platform = platform_for_gpu(cell(sources, row, "gpu"));
    REQUIRE(platform && nodes > 0);
    Predictor predictor =
        predictor_ideal(platform, USUAL_SETTINGS, test->collective, nodes, test->ranks / nodes);
    CurveShape shape = shape_judge(test, &predictor);
    const char *health = cell(sources, row, "health");
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
        if (shape.verdicts[symptom].sign != SIGN_PRESENT)
            continue;
        print_message("%s, %s (%s): %s: %s\n", cell(sources, row, "file"), measurement_title(test),
                      health, SYMPTOM_NAMES[symptom], shape.verdicts[symptom].words);
        assert_true(symptom == SYMPTOM_LOW_PLATEAU || !g_str_equal(health, "healthy"));
    }
    assert_true(shape_is_flagged(&shape) || !g_str_equal(health, "sick"));
    if (strstr(test->path, "midrange-collapse")) {
        assert_int_equal(shape.verdicts[SYMPTOM_COLLAPSE].sign, SIGN_PRESENT);
        assert_int_equal(shape.verdicts[SYMPTOM_LOW_PLATEAU].sign, SIGN_ABSENT);
    }
    assert_int_equal(shape.verdicts[SYMPTOM_WRONG_RESULTS].sign == SIGN_PRESENT,
                     g_str_has_suffix(test->path, "wrong.log"));
}

TEST(every_sick_log_is_flagged_and_no_healthy_one_for_its_shape)
{
    g_autoptr(Table) sources = corpus_table("nccl/SOURCES.tsv");
    unsigned sick = 0;
    for (unsigned i = 1; i < sources->rows->len; i++) {
        g_autoptr(GPtrArray) notes = g_ptr_array_new();
        g_autoptr(Measurement) test =
            has_log(sources, i)
                ? test_in(cell(sources, i, "file"), cell(sources, i, "collective"), notes)
                : NULL;
        if (test)
            check_verdicts(sources, i, test);
        sick += test && g_str_equal(cell(sources, i, "health"), "sick");
    }
    assert_true(sick >= 7);
}

RUN_TESTS(cmocka_unit_test(every_log_reads_as_its_catalogue_says),
          cmocka_unit_test(every_row_reads_as_the_table_of_curves_says),
          cmocka_unit_test(every_sick_log_is_flagged_and_no_healthy_one_for_its_shape))
