/* ibdiagnet2.net_dump and .net_dump_ext: a row for each port, with colons between the columns.
 * The first lists switches and names each neighbour by GUID; the second lists adapters too, has
 * the BER, and names each neighbour by LID. Both give the far port by its label, not its number. */
#include "replay/formats/ibdiagnet/run.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"
#include "replay/io/table.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    PortId port;
    Row row;
    Row heading;
} ListedRow;

typedef struct {
    const TextFile *file;
    Recording *recording;
    Topology *topology;
    GPtrArray *stores;  /* of the rows' cells */
    GArray *listed;     /* of ListedRow: the ports that are up */
    GHashTable *labels; /* a GUID or LID and a label, to its port plus 1 */
    GHashTable *adapters;
    Row heading;
    NodeId block; /* net_dump's current switch */
} Parser;

/* The last column is a description, which may hold colons of its own. */
static Row split_row(Parser *parser, unsigned index, unsigned most)
{
    GStrv cells = g_strsplit(parser->file->lines[index], ":", (gint)most);
    Row row = {text_file_line(parser->file, index), g_ptr_array_new_with_free_func(g_free), index};
    for (char **cell = cells; *cell; cell++)
        g_ptr_array_add(row.cells, g_strstrip(*cell));
    g_free(cells);
    g_ptr_array_add(parser->stores, row.cells);
    return row;
}

static const char *cell(const ListedRow *listed, const char *heading)
{
    const char *text = row_cell(&listed->row, row_find(&listed->heading, heading, NO_COLUMN));
    return text ? text : "";
}

/* The number that a cell starts with, as in "24 (0x18 )". 0 if there is none. */
static uint64_t number(const ListedRow *listed, const char *heading)
{
    Cursor text = cell(listed, heading);
    uint64_t value = 0;
    return scan_unsigned(&text, 0, &value) ? value : 0;
}

static void label_port(Parser *parser, uint64_t address, const char *label, PortId port)
{
    g_hash_table_insert(parser->labels, g_strdup_printf("%" PRIx64 " %s", address, label),
                        GUINT_TO_POINTER(port + 1));
}

static PortId labelled_port(const Parser *parser, uint64_t address, const char *label)
{
    g_autofree char *key = g_strdup_printf("%" PRIx64 " %s", address, label);
    return GPOINTER_TO_UINT(g_hash_table_lookup(parser->labels, key)) - 1;
}

static void read_state(Parser *parser, const ListedRow *listed)
{
    static const KeyedField ERRORS[] = {{"Raw BER", FIELD_RAW_BER},
                                        {"Effective BER", FIELD_EFFECTIVE_BER},
                                        {"Symbol BER", FIELD_SYMBOL_BER},
                                        {"Symbol Err", FIELD_SYMBOL_ERRORS},
                                        {"Effective Err", FIELD_EFFECTIVE_ERRORS}};
    Snapshot *snapshot = parser->recording->snapshot;
    PortId port = listed->port;
    bool up = g_ascii_strcasecmp(cell(listed, "PhysSta"), "LINK UP") == 0;
    if (up || g_str_equal(cell(listed, "Sta"), "DOWN"))
        parser->topology->ports[port].state = up ? LINK_UP : LINK_DOWN;
    recording_count(parser->recording, "ports", 1);
    recording_count(parser->recording, up ? "ports_up" : "ports_down", 1);
    if (!up)
        return;
    g_array_append_val(parser->listed, *listed);
    logical_state_set(snapshot, port, cell(listed, "Sta"));
    snapshot_set_rate(snapshot, port, width_parse(cell(listed, "LWA")),
                      lane_speed_parse(cell(listed, "LSA")));
    mtu_set(snapshot, port, cell(listed, "MTU"));
    fec_set(snapshot, port, cell(listed, "FEC mode"));
    for (size_t i = 0; i < G_N_ELEMENTS(ERRORS); i++)
        reading_set(snapshot, ERRORS[i].field, port, cell(listed, ERRORS[i].key));
}

static bool read_row(Parser *parser, unsigned index)
{
    ListedRow listed = {.row = split_row(parser, index, parser->heading.cells->len),
                        .heading = parser->heading};
    const char *type = cell(&listed, "Ty");
    uint64_t port_number = number(&listed, "IB");
    uint64_t address = *type ? number(&listed, "LID") : 0;
    if (listed.row.cells->len < listed.heading.cells->len || port_number > MAX_PORT_NUMBER ||
        !g_ascii_isdigit(*cell(&listed, "IB")) ||
        (*type ? !number(&listed, "GUID") : parser->block == NO_ID))
        return false;
    if (port_number == 0) /* a switch's management port */
        return true;
    if (*type) {
        NodeKind kind = *type == 'S' ? NODE_SWITCH : *type == 'R' ? NODE_ROUTER : NODE_ADAPTER;
        listed.port = reading_port_by_guid(parser->topology, parser->adapters, kind,
                                           number(&listed, "GUID"), port_number);
        reading_scan_description(&(Cursor){cell(&listed, "Node Desc")}, parser->topology,
                                 parser->topology->ports[listed.port].node);
        snapshot_set_lid(parser->recording->snapshot, listed.port, MIN(address, UINT16_MAX));
    } else {
        listed.port = topology_port(parser->topology, parser->block, port_number);
        address = parser->topology->nodes[parser->block].guid;
    }
    label_port(parser, address, cell(&listed, "#"), listed.port);
    read_state(parser, &listed);
    return true;
}

/* "leaf-1", Mellanox, 0x2c5eab0300b87b40, LID 24 */
static bool read_switch(Parser *parser, const char *line)
{
    Cursor cursor = strrchr(line, '"');
    uint64_t guid = 0;
    uint64_t lid = 0;
    if (!scan_past(&cursor, ", 0x") || !scan_unsigned(&cursor, 16, &guid) || !guid)
        return false;
    parser->block = topology_node(parser->topology, NODE_SWITCH, guid);
    reading_scan_description(&line, parser->topology, parser->block);
    if (scan_past(&cursor, "LID") && scan_unsigned(&cursor, 10, &lid))
        snapshot_read_lid(parser->recording->snapshot,
                          topology_port(parser->topology, parser->block, 1), lid);
    return true;
}

/* False for a line that starts like the grammar and breaks it. */
static bool read_line(Parser *parser, unsigned index)
{
    const char *line = parser->file->lines[index];
    if (strstr(line, ": PhysSta"))
        parser->heading = split_row(parser, index, 0);
    else if (*line == '"')
        return read_switch(parser, line);
    else if (*line != '#' && parser->heading.cells && strstr(line, " : "))
        return read_row(parser, index);
    else
        run_pass_over(parser->file, index, parser->recording);
    return true;
}

/* An adapter's label ends in its port number: "B184D0F0/0/0/1". */
static PortId unlisted_neighbour(Parser *parser, uint64_t guid, const char *label, bool whole)
{
    unsigned as_switch = port_number_parse(label);
    if (topology_find_guid(parser->topology, guid) != NO_ID || as_switch > 2 ||
        (as_switch && strchr(label, '/')))
        return as_switch
                   ? reading_port_by_guid(parser->topology, NULL, NODE_SWITCH, guid, as_switch)
                   : NO_ID;
    unsigned last = port_number_parse(strrchr(label, '/') ? strrchr(label, '/') + 1 : label);
    NodeKind kind = whole || !as_switch ? NODE_ADAPTER : NODE_UNKNOWN;
    return last ? reading_port_by_guid(parser->topology, parser->adapters, kind, guid, last)
                : NO_ID;
}

/* NO_ID where the neighbour did not answer, or the file stops before it. */
static PortId neighbour(Parser *parser, const ListedRow *listed, bool whole)
{
    uint64_t lid = number(listed, "Conn LID");
    uint64_t guid = number(listed, "Neighbor Guid");
    Cursor label = cell(listed, "Conn LID");
    if (lid && scan_past(&label, "(")) {
        g_autofree char *bare = g_strstrip(g_strndup(label, strcspn(label, ")")));
        return labelled_port(parser, lid, bare);
    }
    PortId peer = guid ? labelled_port(parser, guid, cell(listed, "N")) : NO_ID;
    if (!guid || peer != NO_ID)
        return peer;
    peer = unlisted_neighbour(parser, guid, cell(listed, "N"), whole);
    if (peer != NO_ID) {
        reading_scan_description(&(Cursor){cell(listed, "Neighbor Description")}, parser->topology,
                                 parser->topology->ports[peer].node);
        uint64_t far_lid = 0;
        if (parse_unsigned(cell(listed, "NLID"), 0, &far_lid))
            snapshot_read_lid(parser->recording->snapshot, peer, far_lid);
    }
    return peer;
}

static bool join_ports(Parser *parser, bool whole, GError **error)
{
    Snapshot *snapshot = parser->recording->snapshot;
    unsigned switches = topology_census(parser->topology).switches;
    FOR_EACH (const ListedRow, listed, parser->listed) {
        PortId port = listed->port;
        PortId peer = neighbour(parser, listed, whole);
        if (peer == NO_ID)
            continue;
        if (!run_connect(parser->topology, port, peer, parser->file->path, listed->row.line, error))
            return false;
        if (!snapshot_known(snapshot, FIELD_WIDTH, peer))
            snapshot_set_rate(snapshot, port, snapshot_number(snapshot, FIELD_WIDTH, port),
                              snapshot_number(snapshot, FIELD_SPEED, port));
    }
    if (whole && switches > 0 && switches == topology_census(parser->topology).switches)
        snapshot_note_whole(snapshot);
    return true;
}

static bool read_dump(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(ListedRow));
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) adapters = g_hash_table_new(NULL, NULL);
    Parser parser = {file,     recording,     recording->snapshot->topology, stores, listed, labels,
                     adapters, .block = NO_ID};
    RunFile run = run_file_open(file, recording);
    for (unsigned i = 0; i < run.end; i++)
        if (!read_line(&parser, i))
            return error_at(error, file->path, text_file_line(file, i),
                            "this is not a row as ibdiagnet prints it");
    return join_ports(&parser, run.whole, error);
}

static const char SIGNATURE[] = "^ *# +: IB# +: Sta +: PhysSta";

static const char EXTENDED_SIGNATURE[] = "^Ty +: # +: #IB +: GUID";

const Reader READER_NET_DUMP = {"ibdiagnet net_dump", SIGNATURE, .read = read_dump};
const Reader READER_NET_DUMP_EXT = {"ibdiagnet net_dump_ext", EXTENDED_SIGNATURE,
                                    .read = read_dump};
