/* The trace file: what it keeps, and what it does with cuts, damage and rivals. */
#include "replay/trace/trace.h"
#include "replay/site/site.h"
#include "replay/trace/records/records.h"
#include "tests/support/snapshots.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

enum { START = 1700000000 };

static const char *scratch(void)
{
    static char *path;
    if (!path)
        g_close(g_file_open_tmp("ibtwin-XXXXXX.trace", &path, NULL), NULL);
    return path;
}

/* Two nodes, with every field known in most rows, and values that strain the coding. */
static Snapshot *day(unsigned number)
{
    Snapshot *snapshot = snapshot_new(NULL);
    Topology *topology = snapshot->topology;
    topology_describe(topology, topology_add_node(topology, NODE_SWITCH, 0xa1), "MF0;a:X/L01/U2");
    topology_describe(topology, topology_add_node(topology, NODE_ADAPTER, 0xb2), "gpu mlx5_0");
    topology_add_down_ports(topology, 0, 2);
    topology_connect(topology, number >= 3, topology_port(topology, 1, 1));
    snapshot->taken = START + (Moment)number * DAY_S;
    g_autoptr(GRand) random = g_rand_new_with_seed(number);
    for (Field field = 0; field < FIELD_COUNT; field++)
        for (size_t row = 0; row < snapshot_rows(snapshot, field); row++) {
            int choice = g_rand_int_range(random, 0, 4);
            FieldType type = FIELDS[field].type;
            if (choice == 3 && row > 0)
                continue;
            if (type == TYPE_TEXT || type == TYPE_IDENTITY)
                snapshot_set_text(snapshot, field, row, choice ? "one" : "tw\xffo");
            else if (type == TYPE_RATIO || type == TYPE_MEASURE)
                snapshot_set_real(snapshot, field, row, (choice - 1) * 1.7e-2);
            else
                snapshot_set_number(snapshot, field, row,
                                    type == TYPE_COUNTER ? UINT64_MAX / 2 * choice
                                                         : 1U + choice % 3);
        }
    return snapshot;
}

static bool write_days(bool append, unsigned first, unsigned count, Evidence *evidence,
                       GError **error)
{
    g_autoptr(Evidence) bare = evidence_new();
    g_autoptr(TraceWriter) writer =
        trace_writer_open(scratch(), append ? TRACE_APPEND : TRACE_REPLACE, error);
    for (unsigned i = 0; writer && i < count; i++) {
        g_autoptr(Snapshot) snapshot = day(first + i);
        trace_writer_add(snapshot, writer);
    }
    return writer && trace_writer_finish(writer, evidence ? evidence : bare, error);
}

static GBytes *written(bool append, unsigned first, unsigned count, Evidence *evidence)
{
    g_autoptr(GError) error = NULL;
    write_days(append, first, count, evidence, &error);
    assert_no_error(error);
    return file_read(scratch(), NULL);
}

static void assert_file_is(GBytes *expected)
{
    g_autoptr(GBytes) bytes = file_read(scratch(), NULL);
    assert_true(g_bytes_equal(bytes, expected));
}

static void set_file(GBytes *bytes)
{
    assert_true(g_file_set_contents(scratch(), g_bytes_get_data(bytes, NULL),
                                    (gssize)g_bytes_get_size(bytes), NULL));
}

static void check_day(Snapshot *snapshot, void *context G_GNUC_UNUSED)
{
    g_autoptr(Snapshot) expected = day((snapshot->taken - START) / DAY_S);
    assert_same_snapshot(expected, snapshot);
}

static Evidence *read_days(GBytes *bytes, unsigned count)
{
    g_autoptr(GError) error = NULL;
    Evidence *evidence = evidence_new();
    evidence->tap = check_day;
    trace_read("t", bytes, evidence, &error);
    assert_no_error(error);
    assert_int_equal(evidence->snapshot_count, count);
    return evidence;
}

static void assert_refused(GBytes *bytes, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Evidence) evidence = evidence_new();
    REQUIRE(!trace_read("t", bytes, evidence, &error));
    assert_contains(error->message, message);
    assert_int_equal(evidence->snapshot_count, 0);
}

static void assert_write_refused(bool append, unsigned first, const char *message)
{
    g_autoptr(GError) error = NULL;
    REQUIRE(!write_days(append, first, 2, NULL, &error));
    assert_contains(error->message, message);
}

static unsigned count_records(GBytes *bytes, RecordKind kind)
{
    g_autoptr(GArray) frames = frames_list("t", bytes, NULL);
    unsigned count = 0;
    FOR_EACH (const Frame, frame, frames)
        count += frame->kind == kind;
    return count;
}

static const char SITE[] = "name: 'Zoë: #1'\nclaims: {all_reduce_GBps: {64: 380.5}}\n"
                           "licence: {holder: Acme, assignable: false}\n"
                           "takeover: {updated: {runbooks: 2026-01-02}}\n";

static Evidence *with_papers(void)
{
    Evidence *evidence = evidence_new();
    Papers *papers = &evidence->papers;
    *papers = (Papers){.design = day(0),
                       .design_as_built = true,
                       .pins = g_array_new(FALSE, FALSE, sizeof(Pin)),
                       .schedule = g_array_new(FALSE, FALSE, sizeof(Asset))};
    g_array_append_val(papers->pins, ((Pin){"planned", "0xa1"}));
    g_array_append_val(papers->schedule, ((Asset){ASSET_OPTIC, "S1", NULL, "a", .port = 7}));
    g_autoptr(TextFile) site = text_of(SITE);
    assert_true(site_read(site, &papers->site, NULL));
    evidence->simulated = true;
    evidence_note(evidence, "100%% of a note");
    g_array_append_val(
        evidence->files,
        ((SourceFile){"d\xe9j\xe0", "00ff", "dump", NULL, .dated = START, {{"links", 9}}, 1}));
    return evidence;
}

TEST(everything_comes_back_and_an_append_keeps_the_papers)
{
    g_autoptr(Evidence) given = with_papers();
    g_bytes_unref(written(false, 0, 2, given));
    g_autoptr(GBytes) bytes = written(true, 2, 3, NULL);
    g_autoptr(Evidence) read = read_days(bytes, 5);
    const Papers *papers = &read->papers;
    assert_same_snapshot(papers->design, given->papers.design);
    assert_true(papers->design_as_built && read->simulated);
    assert_string_equal(g_array_index(papers->pins, Pin, 0).actual, "0xa1");
    const Asset *asset = &g_array_index(papers->schedule, Asset, 0);
    assert_true(asset->kind == ASSET_OPTIC && !asset->part && asset->port == 7);
    assert_string_equal(asset->serial, "S1");
    assert_string_equal(papers->site.name, "Zoë: #1");
    assert_true(papers->site.claims.bandwidth[0].busbw_GBps == 380.5);
    assert_int_equal(papers->site.licence.assignable, ANSWER_NO);
    assert_int_equal(papers->site.takeover.updated[DOCUMENT_RUNBOOKS],
                     moment_of(2026, 1, 2, 0, 0, 0));
    assert_int_equal(read->notes->len, 1);
    assert_string_equal(read->notes->pdata[0], "100% of a note");
    const SourceFile *file = &g_array_index(read->files, SourceFile, 0);
    assert_string_equal(file->path, "d\xe9j\xe0");
    assert_true(file->dated == START && file->counts[0].value == 9 && !file->skipped);
    assert_string_equal(read->latest->topology->nodes[0].name.full, "a/L01/U2");
}

TEST(only_changes_are_stored_and_the_bytes_repeat)
{
    g_autoptr(Evidence) given = with_papers();
    g_autoptr(GBytes) first = written(false, 0, 2, given);
    g_autoptr(GBytes) again = written(false, 0, 2, given);
    assert_true(g_bytes_equal(first, again));
    g_autoptr(GBytes) longer = written(true, 2, 3, given);
    assert_int_equal(count_records(longer, RECORD_TOPOLOGY), 2);
    assert_int_equal(count_records(longer, RECORD_DESIGN), 1);
}

TEST(a_cut_anywhere_leaves_the_earlier_writes_and_can_be_appended_to)
{
    g_autoptr(GBytes) first = written(false, 0, 2, NULL);
    g_autoptr(GBytes) whole = written(true, 2, 2, NULL);
    size_t kept = g_bytes_get_size(first);
    for (size_t size = 8; size < g_bytes_get_size(whole); size++) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        if (size < kept) {
            assert_refused(cut, "cut off");
            continue;
        }
        g_autoptr(Evidence) evidence = read_days(cut, 2);
        assert_int_equal(evidence->notes->len, size > kept);
        if (size % 97 == 0) {
            set_file(cut);
            g_bytes_unref(written(true, 2, 2, NULL));
            assert_file_is(whole);
        }
    }
    char *padded = g_malloc0(kept + 4096);
    memcpy(padded, g_bytes_get_data(first, NULL), kept);
    g_autoptr(GBytes) after_power_cut = g_bytes_new_take(padded, kept + 4096);
    g_autoptr(Evidence) evidence = read_days(after_power_cut, 2);
    assert_contains(evidence->notes->pdata[0], "append that was not finished");
}

TEST(a_flipped_bit_anywhere_is_called_damage)
{
    g_autoptr(Evidence) given = with_papers();
    g_bytes_unref(written(false, 0, 1, given));
    g_autoptr(GBytes) whole = written(true, 1, 1, NULL);
    size_t size = g_bytes_get_size(whole);
    for (size_t at = 0; at < size; at++) {
        uint8_t *copy = g_memdup2(g_bytes_get_data(whole, NULL), size);
        copy[at] ^= 1U << at % 8;
        g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);
        assert_refused(damaged, "damaged");
        if (at == size / 2) {
            set_file(damaged);
            assert_write_refused(true, 2, "damaged");
            assert_file_is(damaged);
        }
    }
}

typedef void (*Edit)(uint32_t *kind, GString *contents, void *context);

/* The same records after an edit, under checksums that hold. */
static GBytes *rewritten(GBytes *bytes, Edit edit, void *context)
{
    g_autoptr(GArray) frames = frames_list("t", bytes, NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    GString *out = g_string_new(NULL);
    frames_put_header(out);
    FOR_EACH_VALUE (Frame, frame, frames) {
        assert_true(frame_unpack(&frame, contents));
        edit(&frame.kind, contents, context);
        frames_put(out, out->len, frame.kind, contents);
    }
    return g_string_free_to_bytes(out);
}

static void from_the_future(uint32_t *kind, GString *contents, void *context G_GNUC_UNUSED)
{
    if (*kind == RECORD_PINS)
        *kind = 99;
    if (*kind == RECORD_SNAPSHOT)
        g_string_append_len(contents, "\6flux2\2\7\3xyz", 12);
}

TEST(later_columns_and_records_are_skipped_and_a_later_format_is_refused)
{
    g_autoptr(Evidence) given = with_papers();
    g_autoptr(GBytes) bytes = written(false, 0, 2, given);
    g_autoptr(GBytes) later = rewritten(bytes, from_the_future, NULL);
    g_autoptr(Evidence) evidence = read_days(later, 2);
    assert_contains(evidence->notes->pdata[1], "does not know: flux2");
    assert_contains(evidence->notes->pdata[2], "1 record");
    g_autoptr(GBytes) newer = g_bytes_new_static("\211IBTWIN\0\2\0\0\0\xfd\xff\xff\xff", 16);
    assert_refused(newer, "format 2");
}

static void claim_much(uint32_t *kind, GString *contents, void *context G_GNUC_UNUSED)
{
    if (*kind == RECORD_TOPOLOGY)
        put_number(g_string_truncate(contents, 0), UINT32_MAX);
}

/* Not the site, which is YAML: libfyaml leaks a message for some bad syntax. */
static void garble(uint32_t *kind, GString *contents, void *random)
{
    if (*kind != RECORD_SITE && g_rand_int_range(random, 0, 4) == 0)
        contents->str[g_rand_int_range(random, 0, (int)contents->len)] = (char)g_rand_int(random);
}

TEST(nonsense_under_good_checksums_is_refused_or_harmless)
{
    g_autoptr(Evidence) given = with_papers();
    g_autoptr(GBytes) bytes = written(false, 2, 2, given);
    g_autoptr(GBytes) boastful = rewritten(bytes, claim_much, NULL);
    assert_refused(boastful, "makes no sense");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned refused = 0;
    for (unsigned round = 0; round < 2000; round++) {
        g_autoptr(GBytes) garbled = rewritten(bytes, garble, random);
        g_autoptr(Evidence) evidence = evidence_new();
        g_autoptr(GError) error = NULL;
        bool read = trace_read("t", garbled, evidence, &error);
        assert_true(read == !error);
        refused += !read;
    }
    assert_in_range(refused, 500, 1999);
}

TEST(a_second_writer_is_refused_and_an_unfinished_one_leaves_no_mark)
{
    g_autoptr(GBytes) before = written(false, 0, 2, NULL);
    g_autoptr(Snapshot) snapshot = day(2);
    for (int append = 0; append < 2; append++) {
        TraceWriter *writer =
            trace_writer_open(scratch(), append ? TRACE_APPEND : TRACE_REPLACE, NULL);
        trace_writer_add(snapshot, writer);
        assert_write_refused(true, 3, "another ibtwin is writing");
        assert_write_refused(false, 3, "another ibtwin is writing");
        trace_writer_free(writer);
        assert_file_is(before);
    }
    assert_write_refused(true, 0, "time order");
    assert_file_is(before);
    g_unlink(scratch());
    trace_writer_free(trace_writer_open(scratch(), TRACE_APPEND, NULL));
    assert_false(g_file_test(scratch(), G_FILE_TEST_EXISTS));
}

TEST(a_writer_may_finish_after_each_snapshot)
{
    g_autoptr(Evidence) given = with_papers();
    g_autoptr(TraceWriter) writer = trace_writer_open(scratch(), TRACE_REPLACE, NULL);
    for (unsigned i = 0; i < 3; i++) {
        g_autoptr(Snapshot) snapshot = day(i);
        trace_writer_add(snapshot, writer);
        assert_true(trace_writer_finish(writer, given, NULL));
        assert_write_refused(true, 5, "another ibtwin is writing");
        g_autoptr(GBytes) bytes = file_read(scratch(), NULL);
        g_autoptr(Evidence) read = read_days(bytes, i + 1);
        assert_int_equal(read->files->len, 1);
    }
}

/* A limit on file size fails a write part-way, as a full disk does. */
TEST(a_full_disk_loses_nothing)
{
    g_autoptr(GBytes) before = written(false, 0, 1, NULL);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (int append = 0; append < 2; append++) {
        g_autoptr(GError) error = NULL;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){g_bytes_get_size(before) + 100, usual.rlim_max});
        bool wrote = write_days(append, 1, 3, NULL, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        REQUIRE(!wrote);
        assert_contains(error->message, "cannot write the trace: File too large");
        assert_file_is(before);
    }
    g_unlink(scratch());
}

RUN_TESTS(cmocka_unit_test(everything_comes_back_and_an_append_keeps_the_papers),
          cmocka_unit_test(only_changes_are_stored_and_the_bytes_repeat),
          cmocka_unit_test(a_cut_anywhere_leaves_the_earlier_writes_and_can_be_appended_to),
          cmocka_unit_test(a_flipped_bit_anywhere_is_called_damage),
          cmocka_unit_test(later_columns_and_records_are_skipped_and_a_later_format_is_refused),
          cmocka_unit_test(nonsense_under_good_checksums_is_refused_or_harmless),
          cmocka_unit_test(a_second_writer_is_refused_and_an_unfinished_one_leaves_no_mark),
          cmocka_unit_test(a_writer_may_finish_after_each_snapshot),
          cmocka_unit_test(a_full_disk_loses_nothing))
