/* The reader of nccl-tests logs, on a small log for each trap; and the writer. */
#include "replay/formats/nccl_log.h"
#include "models/base/words.h"
#include "replay/intake/nccl_logs.h"
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n"
#define OLD_HEADER "# size count type redop time algbw busbw error time algbw busbw error\n"
#define OLD_GATHER_HEADER "# size count type time algbw busbw error time algbw busbw error\n"
#define FOOTER "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 120.5\n"
#define OPENING(most) "# nThread 1 nGpus 1 minBytes 100000000 maxBytes " most " step: 2(factor)\n"

/* All-reduce on 4 ranks. */
#define ROW_1                                                                                      \
    "  100000000  25000000  float  sum  -1  1000.0  100.00  150.00  0  1250.0  80.00  120.00  0\n"
#define ROW_2                                                                                      \
    "  200000000  50000000  float  sum  -1  1600.0  125.00  187.50  0  2000.0  100.00  150.00  "   \
    "0\n"
#define RANK(number, host)                                                                         \
    "#  Rank  " #number " Group  0 Pid  77 on  " host " device  0 [0x1b] NVIDIA H200\n"
#define RANKS RANK(0, "elm") RANK(1, "elm") RANK(2, "ash") RANK(3, "ash")
#define CLEAN OPENING("200000000") RANKS HEADER ROW_1 ROW_2 FOOTER

typedef struct {
    GPtrArray *tests;
    const Measurement *first;
    const char *said; /* the notes, or the error */
} Read;

static void read_clear(Read *read)
{
    g_clear_pointer(&read->tests, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Read, read_clear)

static Read read_of(const char *text)
{
    g_autoptr(TextFile) file = text_of(text);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    Read read = {.tests = nccl_log_read(file, notes, &error)};
    assert_true(!read.tests != !error);
    read.first = read.tests ? read.tests->pdata[0] : NULL;
    read.said = error        ? words_keep(error->message)
                : notes->len ? words_list(notes, notes->len)
                             : "";
    return read;
}

/* "all_reduce on 4 GPUs, 2 a node, 2 hosts, 2 rows" for each test. */
static const char *summary(const Read *read)
{
    const char *all = "";
    for (unsigned i = 0; read->tests && i < read->tests->len; i++) {
        const Measurement *test = read->tests->pdata[i];
        all = words_intern("%s%s%s, %u a node, %u hosts, %u rows", all, i ? "; " : "",
                           measurement_title(test), test->gpus_per_node, test->hosts->len,
                           test->rows->len);
    }
    return all;
}

/* `said` is "" if there must be no note. */
static void assert_reads(const char *text, const char *expected, const char *said)
{
    g_auto(Read) read = read_of(text);
    assert_string_equal(summary(&read), expected);
    if (*said)
        assert_contains(read.said, said);
    else
        assert_string_equal(read.said, "");
}

static const char *replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *changed = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return words_keep(changed);
}

TEST(what_launchers_and_people_do_to_a_log_changes_nothing)
{
    static const char *const EDITS[][2] = {
        {"^$", ""},
        {"^", " 0: "},
        {"^", "elm.example: "},
        {"^|(?<=-1|00  0)", "[1,0]<stdout>:"},
        {"^|(?<=-1|00  0)", "[0]"},
        {"^#", ""},
        {" +", "\t"},
        {"\n", "\r\n"},
        {"\n", "\nelm:77:91 [3] NCCL INFO 16 coll channels, 2 p2p channels\n"},
        {"(?<=-1|00  0)", "ash-2:78:92 [0] NCCL INFO Connected all trees\n"},
        {"(?<=-1)", "\nNCCL version 2.27.3+cuda12.9\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        g_auto(Read) read = read_of(replaced(CLEAN, EDITS[i][0], EDITS[i][1]));
        assert_string_equal(read.said, "");
        assert_string_equal(summary(&read), "all_reduce on 4 GPUs, 2 a node, 2 hosts, 2 rows");
        REQUIRE(read.first);
        assert_string_equal(read.first->hosts->pdata[1], "ash");
        assert_string_equal(read.first->gpu, "NVIDIA H200");
        assert_near(measurement_row(read.first, 1)->time_s[0], 1600e-6, 1e-12);
        assert_near(measurement_row(read.first, 1)->time_s[1], 2000e-6, 1e-12);
        assert_false(read.first->taken || read.first->modelled || read.first->cut_off);
    }
}

/* One row of 100 MB in 1 ms. */
static const char *one_row(const char *middle, const char *busbw, const char *wrong,
                           const char *in_place)
{
    return words_intern("100000000 %s 1000.0 100.00 %s %s 1000.0 100.00 %s %s\n" FOOTER, middle,
                        busbw, wrong, busbw, in_place);
}

TEST(rows_give_away_their_collective)
{
    static const char *const CASES[][7] = {
        {"", "6250000 float sum -1", "75.00", "0", "0", "reduce_scatter on 4", ""},
        {"", "6250000 float none -1", "75.00", "0", "0", "all_gather on 4", ""},
        {"", "3125000 double none -1", "75.00", "0", "N/A", "alltoall on 4", ""},
        {"", "6250000 float none -1", "75.00", "N/A", "N/A", "all_gather or alltoall on 4",
         "cannot be told apart"},
        {"# Collective test starting: alltoall_perf\n", "6250000 float none -1", "75.00", "N/A",
         "N/A", "alltoall on 4", ""},
        {OLD_GATHER_HEADER, "6250000 float", "75.00", "N/A", "N/A", "all_gather on 4", ""},
        {OLD_HEADER, "6250000 float", "75.00", "N/A", "N/A", "alltoall on 4", ""},
        {OLD_HEADER, "25000000 float sum", "150.00", "2e-07", "2e-07", "all_reduce on 4", ""},
        {"", "25000000 float sum -1", "100.00", "0", "0", "all_reduce on 2", ""},
        {"", "25000000 float sum -1", "100.00", "0", "N/A", NULL, "not modelled: sendrecv."},
        {"", "25000000 float sum -1", "100.00", "N/A", "N/A", NULL,
         "sendrecv, or all_reduce on two"},
        {"", "25000000 float none 0", "100.00", "0", "0", NULL, "not modelled: broadcast"},
        {"", "25000000 float sum 0", "100.00", "0", "0", NULL, "not modelled: reduce."},
        {"", "25000000 float sum -1", "0.00", "0", "0", NULL, "on one GPU"},
        {"", "25000000 float sum -1", "140.00", "0", "0", NULL, "fit no all_reduce"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *const *c = CASES[i];
        assert_reads(words_intern("%s%s", c[0], one_row(c[1], c[2], c[3], c[4])),
                     c[5] ? words_intern("%s GPUs, 0 a node, 0 hosts, 1 rows", c[5]) : "", c[6]);
    }
}

static double wrong_in(const char *text, unsigned column)
{
    g_auto(Read) read = read_of(text);
    REQUIRE(read.first);
    return measurement_row(read.first, 0)->wrong[column];
}

TEST(unchecked_is_not_zero_and_a_rounding_error_is_not_wrong)
{
    const char *corrupt = one_row("25000000 float sum -1", "150.00", "1.5e+07", "N/A");
    assert_true(wrong_in(corrupt, 0) == 1.5e7);
    assert_true(isnan(wrong_in(corrupt, 1)));
    const char *old = one_row("25000000 float sum", "150.00", "2e-07", "1e+00");
    assert_true(wrong_in(old, 0) == 0 && wrong_in(old, 1) == 0);
    assert_true(isnan(wrong_in(replaced(old, "^#.*", ""), 0)));
    g_auto(Read) failed = read_of(replaced(old, "0 OK", "3 FAILED"));
    REQUIRE(failed.first);
    assert_true(failed.first->failed);
}

static const char *rank_lines(unsigned from, unsigned to)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned rank = from; rank < to; rank++)
        g_string_append_printf(lines, "# Rank %u Pid 5 on n%u device 0 [0x00] A100\n", rank,
                               rank / 8);
    return words_keep(lines->str);
}

TEST(the_rank_count_comes_from_the_rows_and_not_from_what_is_claimed)
{
    const char *of_96 = one_row("25000000 float sum -1", "197.92", "0", "0");
    assert_reads(words_intern("Our 64 GPUs:\n%s%s", rank_lines(0, 64), of_96),
                 "all_reduce on 96 GPUs, 8 a node, 0 hosts, 1 rows", "only 64 of its 96 ranks");
    assert_reads(words_intern("%s%s", rank_lines(0, 8), of_96),
                 "all_reduce on 96 GPUs, 0 a node, 0 hosts, 1 rows", "only 8 of its 96 ranks");
    const char *of_1000 = one_row("25000000 float sum -1", "199.80", "0", "0");
    assert_reads(words_intern("%s%s", rank_lines(0, 1000), of_1000),
                 "all_reduce on 1,000 GPUs, 8 a node, 125 hosts, 1 rows", "");
    assert_reads(words_intern("%s%s", rank_lines(0, 100), of_1000),
                 "all_reduce on about 1,024 GPUs, 8 a node, 0 hosts, 1 rows",
                 "fit from 931 to 1081");
    assert_reads(words_intern("%s[...]\n%s", rank_lines(0, 960), of_1000),
                 "all_reduce on about 1,024 GPUs, 8 a node, 0 hosts, 1 rows", "only 960 of");
    /* The rows allow 963, but the list ends within a host. */
    assert_reads(words_intern("%s%s", rank_lines(0, 963), of_1000),
                 "all_reduce on about 1,024 GPUs, 8 a node, 0 hosts, 1 rows", "only 963 of");
    assert_reads(words_intern("%s%s", rank_lines(999, 1000), of_1000),
                 "all_reduce on 1,000 GPUs, 0 a node, 0 hosts, 1 rows", "only 1 of");
    assert_reads(
        words_intern("n0:5:6 [0] NCCL INFO comm 0x1 rank 0 nranks 1000 - Init COMPLETE\n%s",
                     of_1000),
        "all_reduce on 1,000 GPUs, 0 a node, 0 hosts, 1 rows", "");
    assert_reads("8 2 float sum -1 20.00 0.00 0.00 0 20.00 0.00 0.00 0\n", "",
                 "ranks cannot be told");
    assert_reads(words_intern("%s" ROW_1 FOOTER, rank_lines(0, 16)), "",
                 "lists 16 ranks, but has rows of 4");
    assert_reads(replaced(CLEAN, "3 Group  0", "3 Group  1"), "", "split into groups");
    assert_reads(RANK(0, "elm") RANK(1, "ash") RANK(2, "elm") RANK(3, "ash") ROW_1 FOOTER,
                 "all_reduce on 4 GPUs, 0 a node, 2 hosts, 1 rows", "");
}

TEST(sizes_may_be_zero_or_odd_and_tests_may_follow_each_other)
{
    assert_reads(
        CLEAN "# Collective test starting: broadcast_perf\n" HEADER ROW_1 FOOTER HEADER
              "0 0 float none -1 9.10 0.00 0.00 0 0.00 0.00 0.00 0\n"
              "0 0 float none -1 9.20 0.00 0.00 0 9.00 0.00 0.00 0\n"
              "99999984 8333332 float none -1 1000.0 100.00 66.67 0 1000.0 100.00 66.67 0\n" FOOTER,
        "all_reduce on 4 GPUs, 2 a node, 2 hosts, 2 rows; "
        "all_gather on 3 GPUs, 0 a node, 0 hosts, 1 rows",
        ":11: passed over a test that is not modelled: broadcast.");
}

TEST(a_test_that_stops_early_is_called_cut_off)
{
    const char *whole = "all_reduce on 4 GPUs, 2 a node, 2 hosts, 2 rows";
    assert_reads(OPENING("200000000") RANKS HEADER ROW_1 ROW_2, whole, "");
    assert_reads(OPENING("400000000") RANKS HEADER ROW_1 ROW_2, whole, "is cut off after 191 MiB");
    assert_reads(CLEAN OPENING("8") RANKS HEADER, whole,
                 ":11: a test is cut off before its first row");
    assert_reads(OPENING("8") RANKS HEADER, "", "Line 1: a test is cut off");
    assert_reads(RANKS ROW_1 ROW_2 "400000000 100000000 float sum -1 32", whole,
                 ":7: left out 1 row");
    assert_reads(replaced(CLEAN, "1600.0", "160.0"),
                 "all_reduce on 4 GPUs, 2 a node, 2 hosts, 1 rows", ":8: left out 1 row");
}

TEST(two_runs_side_by_side_are_not_one_larger_run)
{
    const char *elm = replaced(RANKS, "ash", "elm");
    const char *ash = replaced(RANKS, "elm", "ash");
    const char *apart = "all_reduce on 4 GPUs, 4 a node, 0 hosts, 2 rows";
    assert_reads(words_intern("%s%s" HEADER HEADER ROW_1 ROW_1 ROW_2 ROW_2 FOOTER FOOTER, elm, ash),
                 apart, "2 separate runs of all_reduce on 4 GPUs");
    assert_reads(words_intern("%s" HEADER ROW_1 "%s" HEADER ROW_2 ROW_1 FOOTER, elm, ash),
                 words_intern("all_reduce on 4 GPUs, 4 a node, 1 hosts, 1 rows; %s", apart),
                 "parts of more than one run");
    g_auto(Read) cycles = read_of(
        RANKS
        "100000000 25000000 float sum -1 4000.0 25.00 37.50 7 4000.0 25.00 37.50 0\n" ROW_1 ROW_1
            FOOTER);
    REQUIRE(cycles.first);
    assert_contains(cycles.said, "up to 3 times");
    assert_near(measurement_row(cycles.first, 0)->time_s[0], 1000e-6, 1e-12);
    assert_true(measurement_row(cycles.first, 0)->wrong[0] == 7);
}

TEST(a_date_is_taken_from_above_the_test_or_from_its_rows)
{
    const char *logs[] = {"Thu Oct  8 09:30:00 UTC 2026\n" CLEAN,
                          "2026-10-08T11:30:00+02:00\n" CLEAN,
                          replaced(CLEAN, "^", "2026-10-08T09:30:00.25Z "),
                          replaced(CLEAN, "00  0$", "00  0  2026-10-08 09:30:00")};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_auto(Read) read = read_of(logs[i]);
        REQUIRE(read.first);
        assert_string_equal(moment_iso8601(read.first->taken), "2026-10-08T09:30:00Z");
        assert_int_equal(read.first->rows->len, 2);
    }
}

static void assert_reads_back(Collective collective, unsigned ranks)
{
    g_autoptr(Measurement) curve = measurement_new();
    curve->collective = collective;
    curve->ranks = ranks;
    curve->gpus_per_node = 2;
    for (uint64_t asked = 8; asked <= UINT64_C(16) << 30; asked *= 2) {
        MeasuredRow row = {.bytes = nccl_log_size(collective, ranks, asked)};
        row.time_s[0] = row.time_s[1] = 9e-6 + (double)row.bytes / 40e9;
        g_array_append_val(curve->rows, row);
    }
    g_autoptr(GString) text = g_string_new("# A comment\n");
    nccl_log_write(curve, text);
    g_auto(Read) read = read_of(text->str);
    REQUIRE(read.first);
    assert_string_equal(read.said, "");
    assert_string_equal(measurement_title(read.first), measurement_title(curve));
    assert_true(read.first->modelled && read.first->gpus_per_node == 2);
    unsigned empty = curve->rows->len - read.first->rows->len;
    assert_true(empty == 0 || measurement_row(curve, empty - 1)->bytes == 0);
    for (unsigned i = 0; i < read.first->rows->len; i++) {
        const MeasuredRow *row = measurement_row(read.first, i);
        assert_int_equal(row->bytes, measurement_row(curve, empty + i)->bytes);
        assert_near(row->time_s[1], measurement_row(curve, empty + i)->time_s[1], 1e-3);
    }
}

TEST(a_written_table_reads_back_as_modelled)
{
    static const unsigned RANK_COUNTS[] = {2, 6, 80, 2048, 16000};
    for (Collective collective = 0; collective < COLLECTIVE_COUNT; collective++)
        for (size_t i = 0; i < G_N_ELEMENTS(RANK_COUNTS); i++)
            assert_reads_back(collective, RANK_COUNTS[i]);
    assert_int_equal(nccl_log_size(ALL_GATHER, 3, 100), 96);
}

TEST(damage_gives_sound_tests_or_an_error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    unsigned refused = 0;
    for (unsigned round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(CLEAN CLEAN);
        for (unsigned edit = 0; edit < 1 + round % 40; edit++)
            text->str[g_rand_int_range(random, 0, (int)text->len)] =
                "0199 \n-:[e."[g_rand_int_range(random, 0, 11)];
        g_auto(Read) read = read_of(g_string_truncate(text, text->len - round % text->len)->str);
        refused += !read.tests;
        for (unsigned i = 0; read.tests && i < read.tests->len; i++) {
            const Measurement *test = read.tests->pdata[i];
            assert_true(test->ranks >= 2 && test->ranks % MAX(test->gpus_per_node, 1) == 0);
            assert_true(measurement_row(test, 0)->bytes > 0);
        }
    }
    assert_in_range(refused, 1, 1999);
    g_autoptr(GString) endless = g_string_new(NULL);
    for (unsigned i = 0; i < 1001; i++)
        g_string_append(endless, ROW_1 FOOTER);
    assert_reads(endless->str, "", "limit of 1,000 tests");
}

RUN_TESTS(cmocka_unit_test(what_launchers_and_people_do_to_a_log_changes_nothing),
          cmocka_unit_test(rows_give_away_their_collective),
          cmocka_unit_test(unchecked_is_not_zero_and_a_rounding_error_is_not_wrong),
          cmocka_unit_test(the_rank_count_comes_from_the_rows_and_not_from_what_is_claimed),
          cmocka_unit_test(sizes_may_be_zero_or_odd_and_tests_may_follow_each_other),
          cmocka_unit_test(a_test_that_stops_early_is_called_cut_off),
          cmocka_unit_test(two_runs_side_by_side_are_not_one_larger_run),
          cmocka_unit_test(a_date_is_taken_from_above_the_test_or_from_its_rows),
          cmocka_unit_test(a_written_table_reads_back_as_modelled),
          cmocka_unit_test(damage_gives_sound_tests_or_an_error))
