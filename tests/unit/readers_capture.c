/* Every sample among what terminals add, and with one line lost or garbled. */
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/intake/capture.h"
#include "replay/io/scan.h"
#include "tests/support/recordings.h"

typedef struct {
    const char *name;
    bool shows_lost_links; /* each link is listed from both ends, or the file counts its rows */
} Sample;

static const Sample SAMPLES[] = {
    {"ibsim/ibnetdiscover.txt", true},
    {"ibsim/ibnetdiscover-full.txt", true},
    {"ibsim/ibnetdiscover-g.txt", true},
    {"ibsim/ibnetdiscover-p.txt", true},
    {"ibsim/iblinkinfo.txt", true},
    {"ibsim/iblinkinfo-l.txt", true},
    {"ibsim/ibqueryerrors.txt", false},
    {"ibsim/ibqueryerrors-r.txt", false},
    {"ibsim/perfquery.txt", false},
    {"ibsim/dump_fts.txt", false},
    {"written/ibstat.txt", false},
    {"written/ibstatus.txt", false},
    {"written/ibv_devinfo.txt", false},
    {"written/ibdev2netdev.txt", false},
    {"written/sysfs.txt", false},
    {"written/ibswinfo.txt", false},
    {"written/mlxlink.txt", false},
    {"written/mlxlink.json", false},
    {"written/ufm-ports.json", false},
    {"written/ufm-links.json", false},
    {"written/ber.csv", false},
    {"written/ufm-telemetry.csv", false},
    {"written/opensm.conf", false},
    {"written/opensm.log", false},
    {"written/partitions.conf", false},
    {"written/node-name-map", false},
    {"ibdiagnet/small.db_csv", true},
    {"ibdiagnet/small.lst", false},
    {"ibdiagnet/small.net_dump", false},
    {"ibdiagnet/small.net_dump_ext", false},
    {"ibdiagnet/small.cables", false},
    {"ibdiagnet/small.pm", false},
    {"ibdiagnet/small.pkey", false},
    {"ibdiagnet/small.sm", false},
    {"ibdiagnet/small.log", false},
    {"nccl/sagging.log", false},
    {"nccl/run.json", false},
    {"ibsim/dump_fts-n.txt", false},
    {"ibsim/ibqueryerrors-counters.txt", false},
    {"written/iblinkinfo-one-switch.txt", false},
    {"written/ibnetdiscover-chassis.txt", true},
    {"written/ufm-systems.json", false},
    {"untidy/could-be-speed.txt", false},
    {"untidy/l40s.log", false},
    {"untidy/hca-numbering.txt", false},
    {"untidy/ibstat-down.txt", false},
    {"untidy/mlxlink-verdict.txt", false},
    {"untidy/nccl-crash.log", false},
    {"untidy/no-lid.txt", false},
    {"untidy/nvlink-one-gpu.txt", false},
    {"untidy/perftest-error.txt", false},
    {"untidy/self-loop.txt", false},
    {"untidy/storage.txt", false},
    {"untidy/two-leaves.txt", false},
    {"untidy/ufm-host.txt", false},
};

static const Sample *const SAMPLES_END = SAMPLES + G_N_ELEMENTS(SAMPLES);

typedef struct {
    const char *facts; /* of the sample's own reader; NULL if the file was refused */
    unsigned links;
    unsigned unread;
    const char *notes;
} Gleaned;

/* A terminal tells the time and the host, which the clean file need not. */
static const char *facts_of(Recording *recording)
{
    recording->snapshot->taken = MOMENT_UNKNOWN;
    const Measurement *test = recording->tests ? recording->tests->pdata[0] : NULL;
    g_auto(GStrv) pieces = g_regex_split_simple(
        "head-1 ?|'(mlx5_\\d+)?'|mlx5_\\d+'|'| driver_name=\\S+| host_adapters=\\S+",
        recording_facts(recording), 0, 0);
    g_autofree char *facts = g_strjoinv("", pieces);
    return words_intern("%s%u rows, %u names", facts, test ? test->rows->len : 0,
                        recording->names ? g_hash_table_size(recording->names) : 0);
}

static Gleaned read_bytes(const char *bytes, size_t size, const Reader *reader)
{
    g_autoptr(TextFile) file = text_file_new("sample", bytes, size, NULL);
    g_auto(Capture) capture = {0};
    Gleaned result = {.notes = ""};
    if (!file || !capture_read(file, &capture, NULL))
        return result;
    for (unsigned i = 0; i < capture.others->len; i++)
        result.unread += capture_unread(capture.others->pdata[i]).count;
    FOR_EACH (Recording, recording, capture.recordings) {
        result.unread += recording->unread.count;
        if (recording->reader != reader)
            continue;
        result.facts = words_intern("%s%s", result.facts ? result.facts : "", facts_of(recording));
        result.links += topology_census(recording->snapshot->topology).links;
        result.notes = words_intern("%s%s", result.notes, recording_notes(recording));
    }
    return result;
}

static Gleaned read_text(const char *text, const Reader *reader)
{
    return read_bytes(text, strlen(text), reader);
}

static const Reader *reader_of(const Sample *sample)
{
    g_auto(Recording) recording = recording_of(fixture_text(sample->name));
    return recording.reader;
}

#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static const char *prefixed(const char *text, const char *prefix)
{
    return *prefix ? text_edited(text, "^(?=[\\s\\S])", prefix) : text;
}

static const char *wrapped(const char *text, GRand *random)
{
    text = prefixed(text, ONE_OF(random, "", "", "head-1: "));
    const char *prompt = ONE_OF(random, "", "$ ", "ops@head-1:~$ ", "[root@head-1 ~]# ");
    if (*prompt)
        text =
            words_intern("%s%s%s./collect\n%s%s%s", prompt,
                         ONE_OF(random, "\n", "uname -r\n6.8.0\n"), prompt, text, prompt,
                         ONE_OF(random, "exit\n",
                                "cat log\nptp4l[1.5]: master offset 3 s2 freq +1 path delay 9\n"));
    text = prefixed(text, ONE_OF(random, "", "", "2026-10-09 09:00:01 ", "Oct 09 09:00:01 ",
                                 "[2026-10-09T09:00:01.250Z] "));
    return text_edited(text, "\n", ONE_OF(random, "\n", "\r\n"));
}

TEST(what_a_terminal_adds_changes_no_result)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned faults = 0;
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        const Reader *reader = reader_of(sample);
        Gleaned clean = read_text(fixture_text(sample->name), reader);
        for (unsigned round = 0; round < 20; round++) {
            const char *text = wrapped(fixture_text(sample->name), random);
            const char *encoding = ONE_OF(random, "UTF-8", "UTF-16LE", "UTF-16BE");
            const char *marked = words_intern("\xef\xbb\xbf%s", text);
            gsize size = 0;
            g_autofree char *bytes = g_convert(marked, -1, encoding, "UTF-8", NULL, &size, NULL);
            Gleaned result = read_bytes(bytes, size, reader);
            if (result.facts == clean.facts)
                continue;
            print_error("%s in %s:\n%.200s\ngives %.300s\nand not %.300s\n", sample->name, encoding,
                        text, result.facts, clean.facts);
            faults++;
            break;
        }
    }
    assert_int_equal(faults, 0);
}

static const char *with_line(char **lines, unsigned index, const char *line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; lines[i] && lines[i + 1]; i++)
        if (i != index || line)
            g_string_append_printf(text, "%s\n", i == index ? line : lines[i]);
    return words_keep(text->str);
}

static bool is_told(Gleaned result, Gleaned clean)
{
    return !result.facts || result.unread > clean.unread || result.notes != clean.notes;
}

/* A lost line shows only where the format says a thing twice, as dumps do of links. */
TEST(a_garbled_line_or_a_lost_link_is_never_silent)
{
    enum { MOST_LINES = 60 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned faults = 0;
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        const Reader *reader = reader_of(sample);
        Gleaned clean = read_text(fixture_text(sample->name), reader);
        g_auto(GStrv) lines = g_strsplit(fixture_text(sample->name), "\n", -1);
        unsigned count = g_strv_length(lines) - 1;
        for (unsigned round = 0; round < MIN(count, MOST_LINES); round++) {
            unsigned index =
                count <= MOST_LINES ? round : (unsigned)g_rand_int_range(random, 0, (gint32)count);
            g_autofree char *noise =
                g_strdup_printf("~^%x?%s", g_rand_int(random), ONE_OF(random, "", " `q"));
            Gleaned garbled = read_text(with_line(lines, index, noise), reader);
            Gleaned lost = read_text(with_line(lines, index, NULL), reader);
            const char *fault =
                garbled.facts != clean.facts && !is_told(garbled, clean) ? "garbled"
                : sample->shows_lost_links && lost.links != clean.links && !is_told(lost, clean)
                    ? "lost"
                    : NULL;
            if (fault)
                print_error("%s: line %u is %s in silence\n", sample->name, index + 1, fault);
            faults += fault != NULL;
        }
    }
    assert_int_equal(faults, 0);
}

TEST(what_hosts_say_of_their_ports)
{
    assert_reads(fixture_text("written/ibstatus.txt"), "width=2 speed=NDR");
    assert_reads(fixture_text("written/ibv_devinfo.txt"), "firmware=28.39.1002");
    assert_reads(fixture_text("written/ibv_devinfo.txt"), "port_lid=42");
    assert_reads(fixture_text("written/sysfs.txt"), "link_downed=3");
    assert_reads(fixture_text("ibdiagnet/small.pm"), "symbol_errors=16");
    assert_notes(fixture_text("written/ibdev2netdev.txt"), "says nothing of its link");
}

TEST(a_count_with_a_decimal_point_keeps_every_digit)
{
    uint64_t count = 0;
    assert_true(parse_sheet_count("18446744073709551576.0", &count));
    assert_int_equal(count, UINT64_MAX - 39);
}

RUN_TESTS(cmocka_unit_test(a_count_with_a_decimal_point_keeps_every_digit),
          cmocka_unit_test(what_a_terminal_adds_changes_no_result),
          cmocka_unit_test(a_garbled_line_or_a_lost_link_is_never_silent),
          cmocka_unit_test(what_hosts_say_of_their_ports))
