/* From the lines of a log to its tests. No line is required, since people paste what they like.
 *
 *     # Collective test starting: all_reduce_perf
 *     #  Rank  0 Group  0 Pid   4711 on gpu-01 device  0 [0000:1b:00] NVIDIA H100 80GB HBM3
 *     #    size   count    type  redop  root    time  algbw  busbw #wrong    time ...
 *       4194304 1048576   float    sum    -1   100.0  41.94  78.64      0   100.0 ...
 *     # Out of bounds values : 0 OK
 */
#include "replay/formats/nccl_log.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/nccl_deaths.h"
#include "replay/formats/nccl_row.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

enum { LINE_BYTES_READ = 512, MOST_TESTS = 1000, REASONS_SHOWN = 3 };

/* What MPI and NCCL write into the test's own output, anywhere in a line. */
#define ADDITIONS                                                                                  \
    "\\[\\d+,\\d+\\]<std(out|err)>:|\\[\\d+\\]" /* mpirun, mpiexec */                              \
    "|(\\[[\\d :-]{19}\\] )?(?<!N/)[A-Za-z][\\w.-]{0,63}:\\d+:\\d+ \\[\\d+\\] .*" /* NCCL_DEBUG */

typedef struct {
    const TextFile *file;
    unsigned index, line;
    PrintedTest test; /* its `line` is 0 until it starts */
    Recording *recording;
    GString *partial;
    unsigned partial_line;
    Unread bad_rows;
    unsigned test_count;
    GPtrArray *measurements;
    GPtrArray *notes;
} Log;

static bool recognise(const TextFile *file)
{
    /* Debug lines can put the table megabytes into the file. */
    return text_file_opens_with(file, "nThread \\d+ nGpus \\d|Collective test starting:|"
                                      "time +algbw +busbw|(?<!\\d)" ROW_OPENING) ||
           strstr(file->text, "# Avg bus bandwidth") || strstr(file->text, "   algbw   busbw") ||
           strstr(file->text, " NCCL INFO ") || nccl_deaths_recognise(file);
}

static bool is_modelled(const TextFile *file)
{
    return strstr(file->text, NCCL_LOG_MODELLED) != NULL;
}

static void reset_test(Log *log)
{
    PrintedTest *test = &log->test;
    *test = (PrintedTest){.path = log->file->path,
                          .ranks = g_array_set_size(test->ranks, 0),
                          .rows = g_array_set_size(test->rows, 0)};
}

static void drop_partial_row(Log *log)
{
    if (log->partial->len > 0)
        unread_add(&log->bad_rows, log->partial_line, NULL);
    g_string_truncate(log->partial, 0);
}

static void finish_test(Log *log)
{
    drop_partial_row(log);
    if (log->test.line == 0)
        return;
    Measurement *measurement = printed_measurement(&log->test, log->notes);
    if (measurement)
        g_ptr_array_add(log->measurements, measurement);
    log->test_count++;
    reset_test(log);
}

/* The test that this line belongs to: a new one if the last is `over`. */
static PrintedTest *test_for_line(Log *log, bool over)
{
    if (over || log->test.has_footer)
        finish_test(log);
    if (log->test.line == 0) {
        log->test.line = log->line;
        log->test.taken = text_file_time(log->file, log->index);
    }
    return &log->test;
}

/* Until rows come, a second opening may be that of a run beside the first. */
static PrintedTest *test_for_opening(Log *log)
{
    return test_for_line(log, log->test.rows->len > 0);
}

static const char *scan_word(Cursor *cursor)
{
    *cursor += strspn(*cursor, " \t");
    int length = (int)strcspn(*cursor, " \t");
    *cursor += length;
    return words_intern("%.*s", length, *cursor - length);
}

static unsigned count_after(Cursor cursor, const char *label)
{
    uint64_t count = 0;
    bool found = scan_past(&cursor, label) && scan_unsigned(&cursor, 10, &count);
    return found && count <= MOST_RANKS ? count : 0;
}

static void read_name(Log *log, Cursor cursor)
{
    const char *program = scan_word(&cursor);
    const char *suffix = strstr(program, "_perf");
    const char *name = suffix ? words_intern("%.*s", (int)(suffix - program), program) : program;
    const PrintedTest *last = &log->test;
    test_for_line(log, last->rows->len > 0 || (last->name && last->name != name))->name = name;
}

static void read_rank(Log *log, Cursor cursor)
{
    uint64_t number = 0;
    unsigned group = count_after(cursor, " Group ");
    if (!scan_unsigned(&cursor, 10, &number) || number >= MOST_RANKS ||
        !scan_past(&cursor, " Pid ") || !scan_past(&cursor, " on "))
        return;
    PrintedRank rank = {number, scan_word(&cursor)};
    if (!scan_past(&cursor, " device"))
        return;
    PrintedTest *test = test_for_opening(log);
    GArray *ranks = test->ranks;
    if (ranks->len == 0 || g_array_index(ranks, PrintedRank, ranks->len - 1).rank >= number) {
        g_array_set_size(ranks, 0);
        test->rank_lists++;
    }
    g_array_append_val(ranks, rank);
    test->elided = false;
    test->split |= group > 0;
    if (!test->gpu && scan_past(&cursor, "] "))
        test->gpu = words_keep(cursor);
}

static void read_arguments(PrintedTest *test, Cursor cursor)
{
    test->gpus_per_thread = count_after(cursor, "nGpus");
    Cursor counts = cursor;
    if (scan_past(&counts, "warmup iters:"))
        test->iterations = count_after(counts, "iters:");
    if (scan_past(&cursor, "maxBytes"))
        scan_unsigned(&cursor, 10, &test->most_bytes);
}

static void read_header(Log *log, const char *text)
{
    PrintedTest *test = test_for_opening(log);
    test->has_header = true;
    test->header_has_redop = strstr(text, "redop");
    test->header_has_error = strstr(text, "error");
}

static void read_bounds(PrintedTest *test, const char *text)
{
    test->has_footer = true;
    test->in_bounds |= g_str_has_suffix(text, "OK");
    test->failed |= g_str_has_suffix(text, "FAILED");
}

static bool read_comment(Log *log, const char *text)
{
    Cursor cursor = text + strspn(text, "# \t");
    if (scan_literal(&cursor, "Collective test starting:"))
        read_name(log, cursor);
    else if (scan_literal(&cursor, "Reducing maxBytes to"))
        scan_unsigned(&cursor, 10, &test_for_opening(log)->most_bytes);
    else if (scan_literal(&cursor, "nThread"))
        read_arguments(test_for_opening(log), cursor);
    else if (scan_literal(&cursor, "Rank"))
        read_rank(log, cursor);
    else if (scan_literal(&cursor, "nranks") && strstr(cursor, "gpusPerNode")) {
        test_for_opening(log)->stated_ranks = count_after(text, "nranks");
        log->test.stated_gpus_per_node = count_after(text, "gpusPerNode");
    } else if (scan_literal(&cursor, "size") && strstr(cursor, "busbw"))
        read_header(log, cursor);
    else if (scan_literal(&cursor, "Out of bounds values"))
        read_bounds(&log->test, cursor);
    else if (scan_literal(&cursor, "Avg bus bandwidth"))
        log->test.has_footer = true;
    else {
        if (!log->test.has_header && log->test.rows->len == 0)
            log->test.elided |=
                strstr(cursor, "...") || strstr(cursor, "…") || strstr(cursor, "snip");
        return false;
    }
    return true;
}

/* A row is printed in three parts, and other output can come between them. */
static bool read_row(Log *log, const char *text)
{
    PrintedRow row;
    Moment taken = MOMENT_UNKNOWN;
    RowState state = nccl_row_read(text, &row, &taken);
    if (state == ROW_NONE && log->partial->len == 0)
        return false;
    if (state == ROW_NONE) {
        g_string_append_printf(log->partial, " %s", text);
        state = nccl_row_read(log->partial->str, &row, &taken);
    } else {
        drop_partial_row(log);
        test_for_line(log, false);
        g_string_assign(log->partial, text);
        log->partial_line = log->line;
    }
    if (state == ROW_PARTIAL)
        return true;
    g_string_truncate(log->partial, 0);
    if (state != ROW_WHOLE)
        unread_add(&log->bad_rows, log->partial_line, NULL);
    else if (row.row.bytes > 0)
        g_array_append_val(log->test.rows, row);
    if (log->test.taken == MOMENT_UNKNOWN)
        log->test.taken = taken;
    return true;
}

static void read_line(Log *log, const char *whole)
{
    g_autofree char *line = g_utf8_make_valid(whole, (gssize)strnlen(whole, LINE_BYTES_READ));
    g_strdelimit(line, "\t", ' ');
    g_autofree char *text =
        g_regex_replace_literal(scan_regex(ADDITIONS), line, -1, 0, " ", 0, NULL);
    if (strstr(line, " Init COMPLETE") && log->test.rows->len == 0)
        log->test.stated_ranks = MAX(log->test.stated_ranks, count_after(line, " nranks "));
    if (!text || (g_ascii_isdigit(*g_strstrip(text)) && read_row(log, text)))
        return;
    /* Pasted logs lose their number signs. */
    bool known =
        read_comment(log, text) || !*text || *text == '#' || terminal_rule(text) ||
        scan_matches(text, "^(NCCL version|\\.\\.\\.$)|: Test (NCCL |CUDA )?(failure|timeout)");
    if (!known)
        recording_not_understood(log->recording, log->file, log->index);
}

static void read_lines(Log *log)
{
    for (; log->index < log->file->line_count && log->test_count <= MOST_TESTS; log->index++) {
        log->line = text_file_line(log->file, log->index);
        read_line(log, log->file->lines[log->index]);
    }
    finish_test(log);
    if (log->bad_rows.count > 0)
        g_ptr_array_insert(
            log->notes, 0,
            (gpointer)words_intern("%s:%u: left out %s, cut short or with figures that disagree.",
                                   log->file->path, log->bad_rows.first_line,
                                   words_count(log->bad_rows.count, "row")));
}

static void refuse(const Log *log, GError **error)
{
    g_autoptr(GString) reasons = g_string_new("has no test to use.");
    for (unsigned i = 0; i < MIN(log->notes->len, REASONS_SHOWN); i++)
        g_string_append_printf(reasons, " Line %s",
                               (const char *)log->notes->pdata[i] + strlen(log->file->path) + 1);
    if (log->test_count > MOST_TESTS)
        error_at(error, log->file->path, 0, "has more than the limit of %s",
                 words_count(MOST_TESTS, "test"));
    else
        error_at(error, log->file->path, 0, "%s",
                 log->notes->len ? reasons->str : "is no log of nccl-tests");
}

static bool read_log(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(PrintedRank));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PrintedRow));
    g_autoptr(GString) partial = g_string_new(NULL);
    g_autoptr(GPtrArray) measurements = measurements_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    Log log = {.file = file,
               .test = {.path = file->path, .ranks = ranks, .rows = rows},
               .recording = recording,
               .partial = partial,
               .measurements = measurements,
               .notes = notes};
    read_lines(&log);
    Moment last = recording->snapshot->taken;
    FOR_EACH_POINTER (Measurement, test, measurements) {
        test->modelled = is_modelled(file);
        last = MAX(last, test->taken);
    }
    g_autoptr(GArray) deaths = nccl_deaths_read(file, last);
    if ((measurements->len == 0 && deaths->len == 0) || log.test_count > MOST_TESTS) {
        refuse(&log, error);
        return false;
    }
    FOR_EACH (const Probe, probe, deaths)
        recording_add_probe(recording, file, *probe);
    FOR_EACH_POINTER (const char, note, notes)
        words_add_once(recording->notes, note);
    if (is_modelled(file))
        recording->skipped = "ibtwin modelled it, so it is no measurement";
    while (measurements->len > 0)
        recording_add_test(recording, g_ptr_array_steal_index(measurements, 0));
    return true;
}

const Reader READER_NCCL_LOG = {"nccl-tests log", .recognise = recognise, .read = read_log,
                                .may_be_void = true,
                                .openings = {{.start = "# nccl-tests version"},
                                             {.start = "# Collective test starting"},
                                             {.start = "# nThread "},
                                             {.start = "# Using devices"},
                                             {"#  ", .holds = "algbw"},
                                             {"#  Rank ", .holds = " Pid "}}};
