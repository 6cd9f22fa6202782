/* Every sample as people save it, cut off at every byte, and garbled. */
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/intake/capture.h"
#include "tests/support/recordings.h"

/* What a format can tell of a cut: always that links were lost, or that anything was. */
typedef enum { TELLS_SOMETIMES, TELLS_LINKS, TELLS_ALL } Tells;

typedef struct {
    const char *name;
    const char *reader;
    Tells tells;
    bool edited_by_hand; /* so that a last line without its line end has to be believed */
} Sample;

static const Sample SAMPLES[] = {
    {"ibsim/ibnetdiscover.txt", "ibnetdiscover", TELLS_LINKS, false},
    {"ibsim/ibnetdiscover-full.txt", "ibnetdiscover", TELLS_LINKS, false},
    {"ibsim/ibnetdiscover-g.txt", "ibnetdiscover", TELLS_LINKS, false},
    {"written/ibnetdiscover-chassis.txt", "ibnetdiscover", TELLS_LINKS, false},
    {"ibsim/ibnetdiscover-p.txt", "ibnetdiscover -p", TELLS_LINKS, false},
    {"ibsim/iblinkinfo.txt", "iblinkinfo", TELLS_LINKS, false},
    {"ibsim/iblinkinfo-l.txt", "iblinkinfo", TELLS_LINKS, false},
    {"written/iblinkinfo-one-switch.txt", "iblinkinfo", TELLS_LINKS, false},
    {"ibsim/ibqueryerrors.txt", "ibqueryerrors", TELLS_ALL, false},
    {"ibsim/ibqueryerrors-r.txt", "ibqueryerrors", TELLS_ALL, false},
    {"ibsim/perfquery.txt", "perfquery", TELLS_SOMETIMES, false},
    {"ibsim/dump_fts.txt", "ibroute", TELLS_SOMETIMES, false},
    {"ibsim/dump_fts-n.txt", "ibroute", TELLS_SOMETIMES, false},
    {"written/ibstat.txt", "ibstat", TELLS_SOMETIMES, false},
    {"written/ibswinfo.txt", "ibswinfo", TELLS_SOMETIMES, false},
    {"written/mlxlink.txt", "mlxlink", TELLS_SOMETIMES, false},
    {"written/mlxlink.json", "mlxlink --json", TELLS_ALL, false},
    {"written/ufm-ports.json", "UFM REST", TELLS_ALL, false},
    {"written/ufm-links.json", "UFM REST", TELLS_ALL, false},
    {"written/ufm-systems.json", "UFM REST", TELLS_ALL, false},
    {"written/ber.csv", "telemetry CSV", TELLS_SOMETIMES, false},
    {"written/ufm-telemetry.csv", "telemetry CSV", TELLS_SOMETIMES, false},
    {"written/opensm.conf", "opensm.conf", TELLS_SOMETIMES, true},
    {"written/partitions.conf", "partitions.conf", TELLS_SOMETIMES, true},
    {"written/node-name-map", "node-name-map", TELLS_SOMETIMES, true},
};

static const Sample *const SAMPLES_END = SAMPLES + G_N_ELEMENTS(SAMPLES);

TEST(each_sample_goes_to_its_reader)
{
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        g_autoptr(TextFile) file = text_of(fixture_text(sample->name));
        const Reader *reader = reader_for(file);
        assert_string_equal(reader ? reader->name : sample->name, sample->reader);
        g_auto(Recording) recording = recording_of(file->text);
        assert_null(strstr(recording_notes(&recording), "cut off"));
    }
}

#define PUTTY_BANNER                                                                               \
    "=~=~=~=~=~=~=~=~=~=~=~= PuTTY log 2026.10.09 14:00:00 =~=~=~=~=~=~=~=~=~=~=~=\n"              \
    "login as: ops\nops@head's password:\nLast login: Fri Oct  9 13:58:02 2026 from 192.0.2.7\n"

TEST(files_as_people_save_them_give_the_clean_result)
{
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        const char *text = fixture_text(sample->name);
        g_auto(Recording) clean = recording_of(text);
        const char *const saved[] = {
            words_intern("\xef\xbb\xbf%s", text),
            text_edited(text, "\n", "\r\n"),
            text_edited(text, " |\\z", NO_BREAK_SPACE),
            text_edited(text, "\n", "  \n\n"),
            words_intern("$ cat file\n%s$ ", text),
            words_intern("ops@head:~$ sudo ./collect | tee file\n%sops@head:~$ ", text),
            words_intern("[09:30 root@head ~]# ./collect\n%s[09:31 root@head ~]# exit\n", text),
            text_edited(words_intern(PUTTY_BANNER "%s", text), "\n", "\r\r\n"),
        };
        for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) {
            g_auto(Recording) recording = recording_of(saved[i]);
            if (strstr(saved[i], "PuTTY") && clean.snapshot->taken == MOMENT_UNKNOWN) {
                assert_int_equal(recording.snapshot->taken, moment_of(2026, 10, 9, 14, 0, 0));
                recording.snapshot->taken = MOMENT_UNKNOWN;
            }
            if (recording_facts(&recording) != recording_facts(&clean) ||
                recording_notes(&recording) != recording_notes(&clean))
                fail_msg("%s, saved in way %zu, gives\n%s%s", sample->name, i,
                         recording_facts(&recording), recording_notes(&recording));
        }
    }
}

static bool same_device(const Snapshot *part, PortId port, const Snapshot *whole, PortId other)
{
    uint64_t guid = topology_owner(part->topology, port)->guid;
    guid = guid ? guid : part->topology->ports[port].guid;
    if (guid)
        return guid == topology_owner(whole->topology, other)->guid ||
               guid == whole->topology->ports[other].guid;
    return snapshot_lid(part, port) == snapshot_lid(whole, other);
}

static PortId find_same_port(const Snapshot *part, PortId port, const Snapshot *whole)
{
    for (PortId other = 0; other < whole->topology->port_count; other++)
        if (part->topology->ports[port].number == whole->topology->ports[other].number &&
            same_device(part, port, whole, other))
            return other;
    return NO_ID;
}

/* The name of a reading that the part has and the whole does not bear out, or NULL. */
static const char *false_reading(const Snapshot *part, size_t row, const Snapshot *whole,
                                 size_t other, Scope scope)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (FIELDS[field].scope != scope || !snapshot_known(part, field, row))
            continue;
        uint64_t value = snapshot_number(part, field, row);
        uint64_t truth = snapshot_number(whole, field, other);
        if (field == FIELD_PORT_LID)
            truth = snapshot_lid(whole, other);
        else if (!snapshot_known(whole, field, other))
            return FIELDS[field].name;
        bool at_least = (field == FIELD_FAILED_FANS && value > 0) || field == FIELD_HOST_ADAPTERS ||
                        field == FIELD_HOST_ADAPTERS_UP;
        if (value != truth && !(at_least && value < truth))
            return FIELDS[field].name;
    }
    return NULL;
}

static const char *false_port(const Snapshot *part, PortId port, const Snapshot *whole)
{
    const Port *end = &part->topology->ports[port];
    PortId other = find_same_port(part, port, whole);
    if (other == NO_ID)
        return "port";
    if (end->state != LINK_UNREAD && end->state != whole->topology->ports[other].state)
        return "state";
    if (end->peer != NO_ID &&
        find_same_port(part, end->peer, whole) != whole->topology->ports[other].peer)
        return "link";
    const char *fault = false_reading(part, port, whole, other, SCOPE_PORT);
    for (unsigned lane = 0; lane < LANES && !fault; lane++)
        fault = false_reading(part, lane_row(port, lane), whole, lane_row(other, lane), SCOPE_LANE);
    return fault;
}

static const char *false_claim(const Snapshot *part, const Snapshot *whole)
{
    const char *fault = NULL;
    for (PortId port = 0; port < part->topology->port_count && !fault; port++)
        fault = false_port(part, port, whole);
    for (NodeId node = 0; node < part->topology->node_count && !fault; node++) {
        NodeId other = topology_find_guid(whole->topology, part->topology->nodes[node].guid);
        if (other != NO_ID)
            fault = false_reading(part, node, whole, other, SCOPE_NODE);
    }
    return fault;
}

static unsigned count_linked(const Snapshot *snapshot)
{
    Census census = topology_census(snapshot->topology);
    return census.links + census.aggregation_links;
}

static const char *judge_cut(const Sample *sample, TextFile *file, const Recording *whole)
{
    g_auto(Capture) capture = {0};
    g_autoptr(GError) error = NULL;
    bool read = capture_read(file, &capture, &error);
    Recording part =
        capture.recordings->len ? g_array_index(capture.recordings, Recording, 0) : (Recording){0};
    if (!part.reader || !g_str_equal(part.reader->name, sample->reader)) /* too short to know */
        return file->length > strlen(fixture_text(sample->name)) * 2 / 3 ? "reader" : NULL;
    if (!read)
        return strstr(error->message, "cut off") ? NULL : words_keep(error->message);
    if (sample->edited_by_hand)
        return NULL;
    bool told = strstr(recording_notes(&part), "cut off");
    bool links_lost = count_linked(part.snapshot) < count_linked(whole->snapshot);
    if (links_lost && snapshot_known(part.snapshot, FIELD_WHOLE_FABRIC, 0))
        return "whole fabric";
    if (!told && ((sample->tells == TELLS_LINKS && links_lost) ||
                  (sample->tells == TELLS_ALL && recording_facts(&part) != recording_facts(whole))))
        return "silence";
    return false_claim(part.snapshot, whole->snapshot);
}

TEST(a_file_cut_at_any_byte_says_nothing_false)
{
    unsigned faults = 0;
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        const char *text = fixture_text(sample->name);
        g_auto(Recording) whole = recording_of(text);
        for (size_t length = 0; text[length]; length++) {
            g_autoptr(TextFile) file = text_file_new("sample", text, length, NULL);
            const char *fault = judge_cut(sample, file, &whole);
            if (fault)
                print_error("%s cut at byte %zu: wrong %s\n", sample->name, length, fault);
            faults += fault != NULL;
        }
    }
    assert_int_equal(faults, 0);
}

static void garble(GString *text, GRand *random)
{
    static const char *const PIECES[] = {
        "\n", " ", "0", "255", "99999999999999999999", "\"", "'", ":", ",", ";", "[", "]", "(",
        "=",  "|", "-", "\xff"};
    gssize at = g_rand_int_range(random, 0, (gint32)text->len);
    gssize span = g_rand_int_range(random, 0, g_rand_boolean(random) ? 3 : 90);
    g_string_erase(text, at, MIN(span, (gssize)text->len - at));
    g_string_insert(text, at, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
}

TEST(a_garbled_file_is_read_or_refused_by_name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const Sample *sample = SAMPLES; sample < SAMPLES_END; sample++) {
        for (unsigned round = 0; round < 200; round++) {
            g_autoptr(GString) text = g_string_new(fixture_text(sample->name));
            for (unsigned i = 0; i <= round % 4; i++)
                garble(text, random);
            g_autoptr(TextFile) file = text_of(text->str);
            g_auto(Capture) capture = {0};
            g_autoptr(GError) error = NULL;
            if (!capture_read(file, &capture, &error))
                assert_true(error && g_str_has_prefix(error->message, "sample:"));
        }
    }
}

RUN_TESTS(cmocka_unit_test(each_sample_goes_to_its_reader),
          cmocka_unit_test(files_as_people_save_them_give_the_clean_result),
          cmocka_unit_test(a_file_cut_at_any_byte_says_nothing_false),
          cmocka_unit_test(a_garbled_file_is_read_or_refused_by_name))
