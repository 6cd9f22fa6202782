#include "tests/support/recordings.h"

#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/intake/capture.h"

const char *fixture_text(const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv("IBTWIN_FIXTURES"), name, NULL);
    g_autofree char *text = NULL;
    REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
    return words_keep(text);
}

const char *text_edited(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    if (!g_regex_match(regex, text, 0, NULL))
        fail_msg("nothing matches %s", pattern);
    g_autofree char *edited = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return words_keep(edited);
}

static Recording read_text(const char *text, GError **error)
{
    g_autoptr(TextFile) file = text_of(text);
    g_auto(Capture) capture = {0};
    bool read = capture_read(file, &capture, error);
    assert_int_equal(read, *error == NULL);
    REQUIRE(capture.recordings->len > 0);
    assert_true(!read || capture.recordings->len == 1);
    Recording recording = g_array_index(capture.recordings, Recording, 0);
    g_array_index(capture.recordings, Recording, 0) = recording_new();
    return recording;
}

Recording recording_of(const char *text)
{
    g_autoptr(GError) error = NULL;
    Recording recording = read_text(text, &error);
    assert_no_error(error);
    return recording;
}

const char *recording_refusal(const char *text)
{
    g_autoptr(GError) error = NULL;
    Recording recording = read_text(text, &error);
    recording_clear(&recording);
    REQUIRE(error);
    return words_keep(error->message);
}

uint64_t recording_counted(const Recording *recording, const char *name)
{
    for (unsigned i = 0; i < recording->count_count; i++)
        if (g_str_equal(recording->counts[i].name, name))
            return recording->counts[i].value;
    fail_msg("there is no count of %s", name);
    return 0;
}

const char *recording_notes(const Recording *recording)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_POINTER (const char, note, recording->notes)
        g_string_append_printf(text, "%s\n", note);
    return words_keep(text->str);
}

static void append_value(GString *out, const Snapshot *snapshot, Field field, size_t row)
{
    FieldType type = FIELDS[field].type;
    if (field == FIELD_SPEED)
        g_string_append(out, speed_name(snapshot_number(snapshot, field, row)));
    else if (type == TYPE_TEXT || type == TYPE_IDENTITY)
        g_string_append(out, snapshot_text(snapshot, field, row));
    else if (type == TYPE_MEASURE || type == TYPE_RATIO)
        g_string_append_printf(out, "%g", snapshot_real(snapshot, field, row));
    else
        g_string_append_printf(out, "%ju", (uintmax_t)snapshot_number(snapshot, field, row));
}

static void append_readings(GString *out, const Snapshot *snapshot, Scope scope, size_t row)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool by_lane = scope == SCOPE_PORT && FIELDS[field].scope == SCOPE_LANE;
        unsigned cells = by_lane ? LANES : FIELDS[field].scope == scope;
        for (unsigned lane = 0; lane < cells; lane++) {
            size_t cell = by_lane ? lane_row(row, lane) : row;
            if (!snapshot_known(snapshot, field, cell))
                continue;
            g_string_append_printf(out, lane ? "," : " %s=", FIELDS[field].name);
            append_value(out, snapshot, field, cell);
        }
    }
    g_string_append_c(out, '\n');
}

static void append_port(GString *out, const Snapshot *snapshot, PortId id)
{
    static const char *const STATES[] = {"unread", "down", "up"};
    const Topology *topology = snapshot->topology;
    const Port *port = &topology->ports[id];
    g_string_append_printf(out, "  %u %s", port->number, STATES[port->state]);
    if (port->guid)
        g_string_append_printf(out, " guid=%jx", (uintmax_t)port->guid);
    if (port->peer != NO_ID) {
        const Port *peer = &topology->ports[port->peer];
        uint64_t guid = peer->guid ? peer->guid : topology->nodes[peer->node].guid;
        g_string_append_printf(out, " to %jx/%u", (uintmax_t)guid, peer->number);
    }
    append_readings(out, snapshot, SCOPE_PORT, id);
}

const char *recording_facts(const Recording *recording)
{
    static const char *const KINDS[] = {"device", "adapter", "switch", "router", "aggregation"};
    const Snapshot *snapshot = recording->snapshot;
    const Topology *topology = snapshot->topology;
    g_autoptr(GString) out = g_string_new("fabric");
    if (snapshot->taken != MOMENT_UNKNOWN)
        g_string_append_printf(out, " %s", moment_iso8601(snapshot->taken));
    if (recording->names)
        g_string_append_printf(out, " names=%u", g_hash_table_size(recording->names));
    append_readings(out, snapshot, SCOPE_FABRIC, 0);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        g_string_append_printf(out, "%s %jx '%s'", KINDS[node->kind], (uintmax_t)node->guid,
                               node->description);
        append_readings(out, snapshot, SCOPE_NODE, id);
        FOR_EACH_PORT (port, topology, id)
            append_port(out, snapshot, port);
    }
    return words_keep(out->str);
}

void assert_reads_as(const char *text, const char *facts)
{
    g_auto(Recording) recording = recording_of(text);
    assert_string_equal(recording_facts(&recording), facts);
}

void assert_reads(const char *text, const char *part)
{
    g_auto(Recording) recording = recording_of(text);
    assert_contains(recording_facts(&recording), part);
}

void assert_notes(const char *text, const char *part)
{
    g_auto(Recording) recording = recording_of(text);
    assert_contains(recording_notes(&recording), part);
}
