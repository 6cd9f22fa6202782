/* ibqueryerrors, which lists only the ports that have errors, and only those counters:
 *
 *     Errors for 0xa00000000002 "leaf-1"
 *        GUID 0xa00000000002 port 5: [SymbolErrorCounter == 65535] [LinkDownedCounter == 3]
 *
 * An adapter's heading has no GUID, and its rows give the port's. */
#include "replay/formats/port_rows.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    GHashTable *by_port_guid;
    uint64_t guid; /* of the heading, like the next two */
    const char *description;
    bool lists_errors;
    PortId port;
    GArray *error_ports;      /* of PortId */
    bool hidden[FIELD_COUNT]; /* suppressed or under a threshold, so absent need not mean 0 */
    bool hidden_known;        /* the last line says which they are */
} Parser;

static const char SIGNATURE[] = "^\\h*((Errors|Data Counters) for (0x[[:xdigit:]]+ )?\"|"
                                "## Summary: \\d+ nodes checked)";

static bool take_heading(Parser *parser, Cursor cursor, bool lists_errors)
{
    parser->guid = 0;
    parser->port = NO_ID;
    parser->lists_errors = lists_errors;
    scan_unsigned(&cursor, 16, &parser->guid);
    return scan_quoted(&cursor, '"', &parser->description);
}

/* Only a switch has port 0, a row of totals, or more than two ports. */
static PortId find_port(Parser *parser, uint64_t port_guid, unsigned number)
{
    Topology *topology = parser->recording->snapshot->topology;
    NodeKind kind = number == 0 || number > 2 ? NODE_SWITCH : NODE_UNKNOWN;
    NodeId node = parser->guid ? topology_node(topology, kind, parser->guid) : NO_ID;
    if (number == 0)
        return NO_ID;
    PortId port = parser->guid ? topology_port(topology, node, number)
                               : reading_port_by_guid(topology, parser->by_port_guid, NODE_ADAPTER,
                                                      port_guid, number);
    topology_describe(topology, topology->ports[port].node, parser->description);
    return port;
}

/* "[PortXmitData == 3240 (12.656KB)]", any number of times. */
static bool take_counters(Snapshot *snapshot, PortId port, Cursor cursor)
{
    while (scan_literal(&cursor, "[")) {
        g_autofree char *name = g_strndup(cursor, strcspn(cursor, " =]"));
        cursor += strlen(name);
        if (!scan_literal(&cursor, "==") || !scan_literal(&cursor, ""))
            return false;
        g_autofree char *value = g_strndup(cursor, strcspn(cursor, " ]"));
        if (!scan_past(&cursor, "]"))
            return false;
        Field field = reading_counter_field(name);
        if (field != FIELD_COUNT && port != NO_ID)
            reading_set(snapshot, field, port, value);
    }
    return !*cursor;
}

static bool take_port(Parser *parser, Cursor cursor)
{
    uint64_t guid = 0;
    uint64_t number = 0;
    if (!parser->description || !scan_unsigned(&cursor, 16, &guid) ||
        !scan_literal(&cursor, "port") ||
        !(scan_literal(&cursor, "ALL") || scan_unsigned(&cursor, 10, &number)) ||
        number > MAX_PORT_NUMBER + 1 || !scan_literal(&cursor, ":") ||
        !take_counters(NULL, NO_ID, cursor))
        return false;
    parser->port = find_port(parser, guid, number > MAX_PORT_NUMBER ? 0 : number); /* 255 is ALL */
    if (parser->port == NO_ID)
        return true;
    recording_count(parser->recording, "ports", 1);
    if (parser->lists_errors)
        g_array_append_val(parser->error_ports, parser->port);
    return take_counters(parser->recording->snapshot, parser->port, cursor);
}

static bool take_link(Parser *parser, Cursor cursor)
{
    Snapshot *snapshot = parser->recording->snapshot;
    PortRow row = {0};
    if (parser->port == NO_ID)
        return true;
    if (!port_row_scan_link(cursor, &row))
        return false;
    reading_set_logical_state(snapshot, parser->port, row.logical_state);
    snapshot_set_lid(snapshot, parser->port, MIN(row.near.lid, UINT16_MAX));
    if (snapshot->topology->ports[parser->port].state == LINK_UP)
        snapshot_set_rate(snapshot, parser->port, row.width, row.speed);
    if (row.far.number)
        snapshot_set_text(snapshot, FIELD_PEER_NAME, parser->port, row.far.description);
    return true;
}

/* "Name Name", or "[Name = 10][Name = 0]", where a threshold of 0 hides nothing. */
static void take_hidden(Parser *parser, Cursor cursor)
{
    while (*(cursor += strspn(cursor, " ,[]"))) {
        g_autofree char *name = g_strndup(cursor, MAX(strcspn(cursor, " ,[]="), 1));
        cursor += strlen(name);
        uint64_t threshold = 1;
        if (scan_literal(&cursor, "="))
            scan_unsigned(&cursor, 10, &threshold);
        Field field = reading_counter_field(name);
        if (field != FIELD_COUNT && threshold > 0)
            parser->hidden[field] = true;
    }
}

static void take_summary(Parser *parser, Cursor cursor, const char *path)
{
    uint64_t count = 0;
    scan_literal(&cursor, "##");
    if (scan_literal(&cursor, "Thresholds:")) {
        take_hidden(parser, cursor);
    } else if (scan_literal(&cursor, "Suppressed:")) {
        take_hidden(parser, cursor);
        parser->hidden_known = true;
    } else if (scan_unsigned(&cursor, 10, &count) && scan_literal(&cursor, "ports checked")) {
        recording_count(parser->recording, "ports_checked", count);
    } else if (count > 0 && scan_literal(&cursor, "PMA query failures")) {
        recording_note(parser->recording, path,
                       "not every port answered, so more ports may have errors.");
    }
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor cursor = file->lines[index];
    if (scan_literal(&cursor, "Errors for"))
        return line_whole_if(take_heading(parser, cursor, true));
    if (scan_literal(&cursor, "Data Counters for"))
        return line_whole_if(take_heading(parser, cursor, false));
    if (scan_literal(&cursor, "GUID "))
        return line_whole_if(take_port(parser, cursor));
    if (scan_literal(&cursor, "Link info:"))
        return line_whole_if(take_link(parser, cursor));
    take_summary(parser, cursor, file->path);
    /* With --details, a counter's causes follow its row. */
    return line_known_if(*cursor == '#' || scan_matches(cursor, "^(\\[\\w+ == [^\\]]+\\] ?)+$"));
}

static void zero_unlisted_errors(const Parser *parser)
{
    static const Field ERRORS[] = {FIELD_SYMBOL_ERRORS, FIELD_LINK_RECOVERIES, FIELD_LINK_DOWNED,
                                   FIELD_RCV_ERRORS, FIELD_XMIT_DISCARDS};
    FOR_EACH_VALUE (PortId, port, parser->error_ports)
        for (size_t e = 0; e < G_N_ELEMENTS(ERRORS); e++)
            if (!parser->hidden[ERRORS[e]])
                reading_set(parser->recording->snapshot, ERRORS[e], port, "0");
}

static bool read_errors(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) by_port_guid = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) error_ports = g_array_new(FALSE, FALSE, sizeof(PortId));
    Parser parser = {.recording = recording,
                     .by_port_guid = by_port_guid,
                     .port = NO_ID,
                     .error_ports = error_ports};
    recording_count(recording, "ports", 0);
    LinesEnd end =
        lines_read(file, recording, "a line as ibqueryerrors prints it", take_line, &parser, error);
    if (parser.hidden_known)
        zero_unlisted_errors(&parser);
    if (end == LINES_READ && !parser.hidden_known)
        recording_note(recording, file->path,
                       "the output is cut off before its end, so more ports may have errors.");
    return end != LINES_FAILED;
}

const Reader READER_IBQUERYERRORS = {"ibqueryerrors", SIGNATURE, read_errors,
                                     .openings = {{"Errors for ", .holds = "\""},
                                                  {"Data Counters for ", .holds = "\""},
                                                  {"## Summary:", .holds = "nodes checked"}}};
