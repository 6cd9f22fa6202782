/* ibnetdiscover's topology file, plain, --full or grouped, and ibdiagnet's copy of it:
 *
 *     Switch 65 "S-2c5eab0300b87b40"  # "MF0;leaf-1:MQM9700/U1" enhanced port 0 lid 73 lmc 0
 *     [1] "H-e09d7303007a4bd8"[1](e09d7303007a4bd8)  # "gpu-1 mlx5_0" lid 647 4xNDR
 *
 * Ports that are down are left out, so only a block that is known to be whole makes them down. */
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "replay/formats/failed_requests.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    const TextFile *file;
    Snapshot *snapshot;
    Node pending; /* the key=value lines before a block's heading */
    NodeId block; /* the node whose ports are being listed, or NO_ID */
    unsigned block_ports;
    GHashTable *blocks; /* the nodes that have one, plus 1 */
    uint64_t origin;    /* the GUID of the node that the tool ran on */
    unsigned line;
    unsigned contradicted;  /* the first line that links a port a second time, or 0 */
    bool line_may_be_short; /* "lid 64" may be the start of "lid 647" */
} Parser;

static const char SIGNATURE[] = "^\\h*(Switch|Ca|Rt)\\h*\\d+\\h*\"[SHR]-[0-9a-fA-F]+\"";

/* "S-2c5eab0300b87b40" */
static bool scan_node(Cursor *cursor, Topology *topology, NodeId *node)
{
    NodeKind kind = scan_literal(cursor, "\"S-")   ? NODE_SWITCH
                    : scan_literal(cursor, "\"H-") ? NODE_ADAPTER
                    : scan_literal(cursor, "\"R-") ? NODE_ROUTER
                                                   : NODE_UNKNOWN;
    uint64_t guid = 0;
    if (kind == NODE_UNKNOWN || !scan_unsigned(cursor, 16, &guid) || !scan_literal(cursor, "\""))
        return false;
    *node = topology_node(topology, kind, guid);
    return true;
}

/* "[1]", and then any of "[ext 3]", ibdiagnet's "(1/1/1)" and a port GUID in brackets. */
static bool scan_port(Cursor *cursor, Topology *topology, NodeId node, PortId *port)
{
    unsigned number = 0;
    if (!scan_literal(cursor, "[") || !scan_port_number(cursor, &number) ||
        !scan_literal(cursor, "]"))
        return false;
    *port = topology_port(topology, node, number);
    if (scan_literal(cursor, "[ext") && !scan_past(cursor, "]"))
        return false;
    while (scan_literal(cursor, "(")) {
        uint64_t guid = 0;
        if (scan_unsigned(cursor, 16, &guid) && **cursor == ')' && guid > UINT32_MAX)
            topology->ports[*port].guid = guid;
        if (!scan_past(cursor, ")"))
            return false;
    }
    return true;
}

static void scan_lid(Cursor *cursor, Snapshot *snapshot, PortId port)
{
    uint64_t lid = 0;
    if (scan_literal(cursor, "lid") && scan_unsigned(cursor, 10, &lid))
        snapshot_read_lid(snapshot, port, lid);
}

/* After the "#": an end port's own LID, then the peer's description, its LID, and the rate. */
static bool read_link_comment(Cursor cursor, Snapshot *snapshot, PortId port, PortId peer)
{
    unsigned width = 0;
    unsigned speed = 0;
    scan_lid(&cursor, snapshot, port);
    reading_scan_description(&cursor, snapshot->topology, snapshot->topology->ports[peer].node);
    scan_lid(&cursor, snapshot, peer);
    bool rated = scan_rate(&cursor, &width, &speed);
    if (rated)
        reading_set_rate(snapshot, port, width, speed);
    return rated || strstr(cursor, "undefined") || strchr(cursor, '?'); /* its request failed */
}

static LineUse read_link(Parser *parser, Cursor cursor)
{
    Topology *topology = parser->snapshot->topology;
    PortId port = NO_ID;
    PortId peer = NO_ID;
    NodeId far = NO_ID;
    if (parser->block == NO_ID || !scan_port(&cursor, topology, parser->block, &port) ||
        !scan_node(&cursor, topology, &far) || !scan_port(&cursor, topology, far, &peer) ||
        port == peer)
        return LINE_BROKEN;
    PortId earlier[] = {topology->ports[port].peer, topology->ports[peer].peer};
    if ((earlier[0] != NO_ID && earlier[0] != peer) ||
        (earlier[1] != NO_ID && earlier[1] != port)) {
        parser->contradicted = parser->contradicted ? parser->contradicted : parser->line;
        return LINE_TAKEN;
    }
    topology_connect(topology, port, peer);
    return line_known_if(
        !*cursor || parser->line_may_be_short ||
        (scan_literal(&cursor, "#") && read_link_comment(cursor, parser->snapshot, port, peer)));
}

static void close_block(Parser *parser)
{
    if (parser->block != NO_ID)
        topology_add_down_ports(parser->snapshot->topology, parser->block, parser->block_ports);
    parser->block = NO_ID;
}

static bool read_heading(Parser *parser, Cursor cursor)
{
    Topology *topology = parser->snapshot->topology;
    close_block(parser);
    if (!scan_port_number(&cursor, &parser->block_ports) ||
        !scan_node(&cursor, topology, &parser->block))
        return false;
    g_hash_table_add(parser->blocks, GUINT_TO_POINTER(parser->block + 1));
    Node *node = &topology->nodes[parser->block];
    node->vendor_id = parser->pending.vendor_id;
    node->device_id = parser->pending.device_id;
    node->system_guid = parser->pending.system_guid;
    if (node->device_id == AGGREGATION_NODE_DEVICE_ID) /* its description may have been lost */
        node->kind = NODE_AGGREGATION;
    parser->pending = (Node){0};
    if (parser->line_may_be_short)
        return true;

    reading_scan_description(&cursor, topology, parser->block);
    if (node->kind == NODE_SWITCH && scan_past(&cursor, "port 0"))
        scan_lid(&cursor, parser->snapshot, topology_port(topology, parser->block, 1));
    return true;
}

static bool starts_heading(Cursor *cursor)
{
    return (scan_literal(cursor, "Switch") || scan_literal(cursor, "Ca") ||
            scan_literal(cursor, "Rt")) &&
           scan_literal(cursor, "") && g_ascii_isdigit(**cursor);
}

static bool starts_link(Cursor cursor)
{
    uint64_t number = 0;
    return scan_literal(&cursor, "[") && scan_unsigned(&cursor, 10, &number) &&
           (!*cursor || *cursor == ']');
}

static bool says_nothing_of_use(const char *line)
{
    static const char *const STARTS[] = {"#",        "switchguid=", "caguid=",           "rtguid=",
                                         "Chassis ", "Hostname:",   "Non-Chassis Nodes", "DR path"};
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++)
        if (g_str_has_prefix(line, STARTS[i]))
            return true;
    return false;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor cursor = file->lines[index];
    uint64_t value = 0;
    parser->line = text_file_line(file, index);
    parser->line_may_be_short = lines_stop_within(file, index);
    if (starts_link(cursor))
        return read_link(parser, cursor);
    if (scan_literal(&cursor, "vendid=") && scan_unsigned(&cursor, 16, &value)) {
        close_block(parser);
        parser->pending.vendor_id = value;
    } else if (scan_literal(&cursor, "devid=") && scan_unsigned(&cursor, 16, &value)) {
        parser->pending.device_id = value;
    } else if (scan_literal(&cursor, "sysimgguid=")) {
        return line_known_if(scan_unsigned(&cursor, 16, &parser->pending.system_guid));
    } else if (scan_literal(&cursor, "# Initiated from node")) {
        scan_unsigned(&cursor, 16, &parser->origin);
    } else if (starts_heading(&cursor)) {
        return line_whole_if(read_heading(parser, cursor));
    } else {
        return line_known_if(says_nothing_of_use(file->lines[index]));
    }
    return LINE_TAKEN;
}

static bool lists_every_switch(const Parser *parser, bool may_go_on)
{
    const Topology *topology = parser->snapshot->topology;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH &&
            (!g_hash_table_contains(parser->blocks, GUINT_TO_POINTER(node + 1)) ||
             (node == parser->block && may_go_on)))
            return false;
    return topology->node_count > 1;
}

/* Switches come first, so a dump that stops among the adapters still has every link. */
static void judge_ending(Parser *parser, Recording *recording, bool broken_line)
{
    unsigned blockless = parser->snapshot->topology->node_count - g_hash_table_size(parser->blocks);
    /* The tool's own adapter is all that it finds if that link is down. */
    if (parser->snapshot->topology->node_count == 1 && parser->block != NO_ID && !broken_line &&
        parser->snapshot->topology->nodes[0].kind == NODE_ADAPTER) {
        close_block(parser);
        snapshot_note_whole(parser->snapshot);
        return;
    }
    bool every_switch = lists_every_switch(parser, blockless > 0 || broken_line);
    if (every_switch) {
        close_block(parser);
        snapshot_set_number(parser->snapshot, FIELD_WHOLE_FABRIC, 0, 1);
    }
    if (blockless > 0 || broken_line || !every_switch)
        recording_note(recording, parser->file->path, "the dump is cut off%s. %s",
                       blockless ? words_intern(": it names %s that it does not list",
                                                words_count(blockless, "device"))
                                 : "",
                       every_switch ? "Every switch is listed, so no link is lost."
                                    : "Links that it does not reach are unread, not dark.");
}

static bool read_dump(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    Parser parser = {
        .file = file, .snapshot = recording->snapshot, .block = NO_ID, .blocks = blocks};
    LinesEnd end =
        lines_read(file, recording, "a link or a device heading as ibnetdiscover prints it",
                   take_line, &parser, error);
    if (end == LINES_FAILED)
        return false;
    if (parser.contradicted)
        return error_at(error, file->path, parser.contradicted,
                        "an earlier line links one of these ports elsewhere; if the file "
                        "holds two dumps, split it");
    judge_ending(&parser, recording, end == LINES_CUT_OFF);
    NodeId origin =
        parser.origin ? topology_find_guid(parser.snapshot->topology, parser.origin) : NO_ID;
    if (failed_requests_apply(file, origin, parser.snapshot))
        snapshot_set_number(parser.snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    return true;
}

const Reader READER_IBNETDISCOVER = {"ibnetdiscover", SIGNATURE, read_dump,
                                     .openings = {{"# Topology file:", .once = true},
                                                  {.start = "vendid="},
                                                  {.start = "devid="},
                                                  {.start = "sysimgguid="},
                                                  {.start = "switchguid="},
                                                  {.start = "Non-Chassis Nodes"},
                                                  {"Chassis ", .holds = "(guid "},
                                                  {"Switch", .holds = "\"S-"}}};
