/* ibroute and dump_fts: switches' unicast forwarding tables. The LID is hex, the port decimal.
 *
 *     Unicast lids [0x0-0x6] of switch Lid 2 guid 0x0000a00000000002 (leaf-1):
 *     0x0004 001 : (Channel Adapter portguid 0x0000b00000000011: 'gpu-1 mlx5_0')
 *     6 valid lids dumped
 *
 * A table with rows missing would show routes as lost, so only whole tables are kept. */
#include "models/base/words.h"
#include "models/routing/tables.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    NodeId node; /* NO_ID outside a unicast table */
    uint64_t first_lid;
    uint64_t last_lid;
    uint64_t own_lid; /* the first that leads to port 0 */
    GString *table;
    unsigned rows;
    unsigned routes;
    unsigned tables;
    unsigned whole_tables;
    bool in_multicast;
} Parser;

static const char SIGNATURE[] = "^\\h*Unicast lids \\[0x[[:xdigit:]]+-0x[[:xdigit:]]+\\] of";

static void set_switch_lid(const Parser *parser, uint64_t lid)
{
    Snapshot *snapshot = parser->recording->snapshot;
    if (lid >= 1 && lid <= MAX_UNICAST_LID &&
        !snapshot_known(snapshot, FIELD_SWITCH_LID, parser->node))
        snapshot_set_number(snapshot, FIELD_SWITCH_LID, parser->node, lid);
}

static bool open_table(Parser *parser, Cursor cursor)
{
    Topology *topology = parser->recording->snapshot->topology;
    uint64_t lid = 0;
    uint64_t guid = 0;
    if (!scan_literal(&cursor, "[") || !scan_unsigned(&cursor, 16, &parser->first_lid) ||
        !scan_literal(&cursor, "-") || !scan_unsigned(&cursor, 16, &parser->last_lid) ||
        parser->last_lid > MAX_UNICAST_LID || !scan_past(&cursor, "of switch"))
        return false;
    if (scan_literal(&cursor, "Lid"))
        scan_unsigned(&cursor, 10, &lid);
    if (!scan_past(&cursor, " guid") || !scan_unsigned(&cursor, 16, &guid) ||
        !scan_literal(&cursor, "(") || !g_str_has_suffix(cursor, "):"))
        return false;
    g_autofree char *description = g_strndup(cursor, strlen(cursor) - strlen("):"));
    parser->node = topology_node(topology, NODE_SWITCH, guid);
    topology_describe(topology, parser->node, description);
    set_switch_lid(parser, lid);
    g_string_set_size(parser->table, 2 * (parser->last_lid + 1));
    memset(parser->table->str, 'f', parser->table->len);
    parser->own_lid = parser->rows = parser->routes = 0;
    parser->in_multicast = false;
    parser->tables++;
    return true;
}

static bool take_route(Parser *parser, Cursor cursor)
{
    static const char DIGITS[] = "0123456789abcdef";
    uint64_t lid = 0;
    uint64_t port = 0;
    if (!scan_unsigned(&cursor, 16, &lid) || lid > parser->last_lid ||
        !scan_unsigned(&cursor, 10, &port) || port > NO_ROUTE)
        return false;
    parser->table->str[2 * lid] = DIGITS[port / 16];
    parser->table->str[2 * lid + 1] = DIGITS[port % 16];
    parser->rows++;
    parser->routes += port != NO_ROUTE;
    recording_count(parser->recording, "routes", port != NO_ROUTE);
    if (port == 0 && !parser->own_lid)
        parser->own_lid = lid;
    return true;
}

static void close_table(Parser *parser, uint64_t stated_rows)
{
    if (parser->first_lid <= 1 && (stated_rows == parser->rows || stated_rows == parser->routes)) {
        snapshot_set_text(parser->recording->snapshot, FIELD_FORWARDING_TABLE, parser->node,
                          parser->table->str);
        set_switch_lid(parser, parser->own_lid); /* dump_fts gives no LID in its heading */
        parser->whole_tables++;
    }
    parser->node = NO_ID;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor cursor = file->lines[index];
    uint64_t count = 0;
    if (scan_literal(&cursor, "Unicast lids"))
        return line_whole_if(open_table(parser, cursor));
    if (scan_literal(&cursor, "Multicast mlids")) {
        parser->node = NO_ID;
        parser->in_multicast = true;
    }
    if (parser->node == NO_ID)
        return line_known_if(parser->in_multicast || *cursor == '#');
    if (g_str_has_prefix(cursor, "0x"))
        return line_whole_if(take_route(parser, cursor));
    if (!scan_unsigned(&cursor, 10, &count) || !strstr(cursor, "lids dumped"))
        return line_known_if(scan_matches(cursor, "^(Lid +Out +Destination|Port +Info)$"));
    close_table(parser, count);
    return LINE_TAKEN;
}

static bool read_tables(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GString) table = g_string_new(NULL);
    Parser parser = {.recording = recording, .node = NO_ID, .table = table};
    LinesEnd end =
        lines_read(file, recording, "a line as ibroute prints it", take_line, &parser, error);
    recording_count(recording, "tables", parser.tables);
    if (parser.whole_tables < parser.tables)
        recording_note(recording, file->path, "%s cut off or trimmed, and not used.",
                       words_count(parser.tables - parser.whole_tables, "forwarding table"));
    return end != LINES_FAILED;
}

const Reader READER_IBROUTE = {"ibroute", SIGNATURE, read_tables, .gathers = true,
                               .openings = {{.start = "Unicast lids ["}}};
