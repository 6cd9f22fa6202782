/* ibswinfo: a switch's name between rules of "=", then sections of "key | value" rows between
 * rules of "-". Several switches may follow one another. */
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    unsigned seen;
    unsigned failed;
    bool current_failed;
} Units;

typedef struct {
    Recording *recording;
    const char *title;
    NodeId node;
    bool is_blade;
    Units supplies; /* both of the section being read */
    Units fans;
    bool fan_alarm;
    bool in_section;
    bool awaits_title;
} Parser;

static const char SIGNATURE[] = "^\\h*part number\\h*\\|.*+\\s+serial number\\h*\\|";

/* "All is well" needs the whole section; a failure stands even if the rest is missing. */
static void close_section(Parser *parser, bool whole)
{
    Snapshot *snapshot = parser->recording->snapshot;
    unsigned fans = MAX(parser->fans.failed, parser->fan_alarm);
    if (!parser->is_blade && (parser->supplies.failed || (whole && parser->supplies.seen)))
        snapshot_set_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, parser->node,
                            parser->supplies.failed);
    if (!parser->is_blade && (fans || parser->fans.seen))
        snapshot_set_number(snapshot, FIELD_FAILED_FANS, parser->node, fans);
    parser->supplies = parser->fans = (Units){0};
    parser->fan_alarm = parser->in_section = false;
}

static void open_switch(Parser *parser, const char *part)
{
    Topology *topology = parser->recording->snapshot->topology;
    close_section(parser, false);
    parser->node = topology_add_node(topology, NODE_SWITCH, 0);
    if (parser->title)
        topology_describe(topology, parser->node, parser->title);
    /* A director's chassis powers and cools its blades, which report supplies that they lack. */
    parser->is_blade = scan_matches(parser->title, "(?i)/[LS]\\d+/U\\d") ||
                       scan_matches(part, "(?i)^M(CS|SB75|QM85)");
    parser->title = NULL;
    recording_count(parser->recording, "records", 1);
}

/* "160d-10:38:53" */
static void set_uptime(Snapshot *snapshot, NodeId node, Cursor cursor)
{
    static const struct {
        const char *before;
        unsigned seconds;
    } PARTS[] = {{"", DAY_S}, {"d-", HOUR_S}, {":", MINUTE_S}, {":", 1}};
    uint64_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        uint64_t count = 0;
        if (!scan_literal(&cursor, PARTS[i].before) || !scan_unsigned(&cursor, 10, &count) ||
            count > UINT16_MAX)
            return;
        total += count * PARTS[i].seconds;
    }
    if (total > 0) /* what an empty register comes out as */
        snapshot_set_number(snapshot, FIELD_UPTIME_S, node, total);
}

/* A supply counts once, whichever of its rows fail, its own fan among them. */
static void take_health(Parser *parser, const char *key, const char *value)
{
    bool failed = g_str_equal(value, "ERROR");
    bool judged = failed || g_str_equal(value, "OK");
    Units *supplies = &parser->supplies;
    recording_count(parser->recording, "error_rows", failed);
    if (g_str_has_prefix(key, "PSU")) {
        supplies->seen += judged;
        supplies->current_failed = false;
    }
    if (supplies->seen && failed && !supplies->current_failed) {
        supplies->current_failed = true;
        supplies->failed++;
    } else if (!supplies->seen && g_str_equal(key, "fan status")) {
        parser->fans.seen = judged;
        parser->fan_alarm = failed;
    } else if (g_str_has_prefix(key, "fan#") && parser->fan_alarm) {
        parser->fans.failed += g_str_equal(value, "0");
    }
}

static void take_row(Parser *parser, const char *key, const char *value)
{
    static const KeyedField ROWS[] = {{"part number", FIELD_DEVICE_PART},
                                      {"serial number", FIELD_DEVICE_SERIAL},
                                      {"PSID", FIELD_PSID},
                                      {"firmware version", FIELD_FIRMWARE},
                                      {"temperature (C)", FIELD_CHIP_TEMPERATURE_C}};
    Snapshot *snapshot = parser->recording->snapshot;
    uint64_t guid = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (g_str_equal(key, ROWS[i].key) && value[strspn(value, "0.")]) /* not an empty register */
            reading_set(snapshot, ROWS[i].field, parser->node, value);
    if (g_str_equal(key, "GUID") && parse_unsigned(value, 16, &guid) &&
        !snapshot->topology->nodes[parser->node].guid)
        topology_set_guid(snapshot->topology, parser->node, guid);
    else if (g_str_equal(key, "product name"))
        parser->is_blade |= scan_matches(value, "(?i)director|blade|leaf|spine");
    else if (g_str_has_prefix(key, "uptime"))
        set_uptime(snapshot, parser->node, value);
    else
        take_health(parser, key, value);
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = line_split(line, '|', &value);
    if (g_str_has_prefix(line, "---")) {
        close_section(parser, true);
    } else if (g_str_has_prefix(line, "===")) {
        parser->awaits_title = true;
    } else if (!key && parser->awaits_title && scan_matches(line, "^\\w[\\w .,;:/()#@+-]*$")) {
        parser->awaits_title = false;
        parser->title = line;
    } else if (!key || (*key && !line_is_key(key))) {
        return LINE_UNKNOWN;
    } else {
        if (lines_stop_within(file, index))
            return LINE_BROKEN;
        if (g_str_equal(key, "part number"))
            open_switch(parser, value);
        if (parser->node != NO_ID)
            take_row(parser, key, value);
        parser->in_section = parser->node != NO_ID;
        parser->awaits_title = false;
        return line_known_if(parser->node != NO_ID);
    }
    return LINE_TAKEN;
}

static bool read_switches(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {.recording = recording, .node = NO_ID};
    LinesEnd end =
        lines_read(file, recording, "a line as ibswinfo prints it", take_line, &parser, error);
    if (end == LINES_READ && parser.in_section)
        recording_note(recording, file->path, "the output is cut off within a section.");
    close_section(&parser, false);
    return end != LINES_FAILED;
}

const Reader READER_IBSWINFO = {"ibswinfo", SIGNATURE, read_switches, .gathers = true,
                                .openings = {{.start = "===================="}}};
