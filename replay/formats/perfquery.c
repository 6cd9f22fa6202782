/* perfquery, plain or with -x, any number of times. It names a port only by LID and number:
 *
 *     # Port extended counters: Lid 2 port 5 (CapMask: 0x5300)
 *     SymbolErrorCounter:..............3 */
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    PortId port; /* NO_ID outside a block of one port's counters */
    bool has_heading;
    bool seen[FIELD_COUNT]; /* in this block */
} Parser;

static const char SIGNATURE[] = "^\\h*# Port (extended )?counters: Lid \\d+";

static bool take_heading(Parser *parser, Cursor cursor, const char *path)
{
    Snapshot *snapshot = parser->recording->snapshot;
    uint64_t lid = 0;
    uint64_t number = 0;
    if (!scan_literal(&cursor, "Lid") || !scan_unsigned(&cursor, 10, &lid) || lid == 0 ||
        lid > MAX_UNICAST_LID || !scan_past(&cursor, "port") ||
        !scan_unsigned(&cursor, 10, &number) || number > MAX_PORT_NUMBER + 1)
        return false;
    if (number == 0 || number > MAX_PORT_NUMBER) {
        recording_note(parser->recording, path,
                       "counters of a switch's port 0, or summed over its ports, are not used.");
        return true;
    }
    uint32_t known_ports = snapshot->topology->port_count;
    parser->port = reading_keyed_port(snapshot->topology, parser->recording->devices, lid,
                                      NODE_UNKNOWN, number);
    snapshot_set_lid(snapshot, parser->port, lid);
    recording_count(parser->recording, "ports", snapshot->topology->port_count - known_ports);
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor cursor = file->lines[index];
    if (scan_literal(&cursor, "#")) {
        *parser = (Parser){parser->recording, NO_ID, .has_heading = true};
        return line_whole_if(
            !(scan_literal(&cursor, "Port counters:") ||
              scan_literal(&cursor, "Port extended counters:")) ||
            (!lines_stop_within(file, index) && take_heading(parser, cursor, file->path)));
    }
    const char *value = NULL;
    g_autofree char *name = line_split(cursor, ':', &value);
    if (!line_is_key(name))
        return LINE_UNKNOWN;
    Field field = reading_counter_field(name);
    if (field == FIELD_COUNT || parser->port == NO_ID)
        return line_known_if(parser->has_heading);
    value += strspn(value, ".");
    uint64_t count = 0;
    if (lines_stop_within(file, index) ||
        !(parse_unsigned(value, 0, &count) || g_str_has_prefix(value, "N/A")))
        return LINE_BROKEN;
    if (parser->seen[field]) /* the next port's heading is lost */
        return LINE_BROKEN;
    parser->seen[field] = true;
    reading_set(parser->recording->snapshot, field, parser->port, value);
    return LINE_TAKEN;
}

static bool read_counters(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, .port = NO_ID};
    return lines_read(file, recording, "a line as perfquery prints it", take_line, &parser,
                      error) != LINES_FAILED;
}

const Reader READER_PERFQUERY = {
    "perfquery", SIGNATURE, read_counters, .gathers = true,
    .openings = {{.start = "# Port counters:"}, {.start = "# Port extended counters:"}}};
