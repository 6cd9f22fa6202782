/* ibstat: a block for each adapter of a host, with one for each of its ports. It does not name the
 * host, but a captured prompt may. */
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "replay/formats/capture.h"
#include "replay/formats/readings.h"
#include "replay/text/scan.h"

enum { CONNECTX6_ID = 0x101b, CONNECTX6_VIRTUAL_ID = 0x101c };

typedef struct {
    Recording *recording;
    const char *host;
    const char *device;
    GHashTable *values; /* the lines of this adapter and of its current port */
    NodeId node;        /* NO_ID until the adapter proves to have an InfiniBand port */
    NodeId first_of_host;
    unsigned number;     /* of the port being read, or 0 */
    unsigned ports_read; /* of this adapter */
    unsigned short_blocks;
    unsigned unclear_rates;
    unsigned ethernet_ports;
} Parser;

static bool recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^\\h*CA '[^'\\n]+'\\s+CA type:");
}

static const char *text_at(const Parser *parser, const char *key)
{
    return g_hash_table_lookup(parser->values, key);
}

static uint64_t number_at(const Parser *parser, const char *key)
{
    uint64_t number = 0;
    parse_unsigned(text_at(parser, key), 0, &number);
    return number;
}

static NodeId add_adapter(const Parser *parser)
{
    Snapshot *snapshot = parser->recording->snapshot;
    NodeId node = topology_node(snapshot->topology, NODE_ADAPTER, number_at(parser, "Node GUID"));
    snapshot->topology->nodes[node].system_guid = number_at(parser, "System image GUID");
    Cursor type = text_at(parser, "CA type");
    uint64_t id = 0;
    if (type && scan_literal(&type, "MT") && parse_unsigned(type, 10, &id) && id <= UINT16_MAX)
        snapshot->topology->nodes[node].device_id = id;
    if (parser->host)
        topology_describe(snapshot->topology, node,
                          words_intern("%s %s", parser->host, parser->device));
    if (name_is_generic(parser->device) && !snapshot_known(snapshot, FIELD_DRIVER_NAME, node))
        snapshot_set_text(snapshot, FIELD_DRIVER_NAME, node, parser->device);
    reading_set(snapshot, FIELD_FIRMWARE, node, text_at(parser, "Firmware version"));
    return node;
}

/* The rate is the whole link's, and 200 is four HDR lanes or two of NDR. It is used only if the
 * adapter's generation leaves one way to make it. */
static bool set_rate(Snapshot *snapshot, PortId port, double gbps)
{
    static const double NOMINAL_LANE_GBPS[SPEED_COUNT] = {
        [SPEED_SDR] = 2.5,  [SPEED_DDR] = 5,   [SPEED_QDR] = 10,
        [SPEED_FDR10] = 10, [SPEED_FDR] = 14,  [SPEED_EDR] = 25,
        [SPEED_HDR] = 50,   [SPEED_NDR] = 100, [SPEED_XDR] = 200};
    uint32_t id = topology_owner(snapshot->topology, port)->device_id;
    const DeviceModel *model = device_by_id(id == CONNECTX6_VIRTUAL_ID ? CONNECTX6_ID : id);
    unsigned ways = 0;
    unsigned width = 0;
    Speed found = SPEED_UNKNOWN;
    for (Speed speed = SPEED_SDR; speed <= (model ? model->speed : SPEED_XDR); speed++)
        for (unsigned lanes = 1; lanes <= LANES; lanes *= 2)
            if (lanes * NOMINAL_LANE_GBPS[speed] == gbps) {
                ways++;
                width = lanes;
                found = speed;
            }
    if (ways == 1)
        snapshot_set_rate(snapshot, port, width, found);
    return ways == 1;
}

static void add_port(Parser *parser)
{
    Snapshot *snapshot = parser->recording->snapshot;
    if (parser->node == NO_ID)
        parser->node = add_adapter(parser);
    PortId port = topology_port(snapshot->topology, parser->node, parser->number);
    snapshot->topology->ports[port].guid = number_at(parser, "Port GUID");
    uint64_t lid = 0;
    if (parse_unsigned(text_at(parser, "Base lid"), 0, &lid))
        snapshot_read_lid(snapshot, port, lid);
    reading_set_logical_state(snapshot, port, text_at(parser, "State"));
    reading_set_physical_state(snapshot, port, text_at(parser, "Physical state"));
    const char *rate = text_at(parser, "Rate");
    if (snapshot->topology->ports[port].state != LINK_UP || !rate)
        return;
    double gbps = g_ascii_strtod(rate, NULL);
    if (strstr(rate, "FDR10") && gbps == 40)
        snapshot_set_rate(snapshot, port, LANES, SPEED_FDR10);
    else if (gbps > 0 && !set_rate(snapshot, port, gbps))
        parser->unclear_rates++;
}

/* The link layer is a port's last line. */
static bool close_port(Parser *parser, const char *layer)
{
    static const char *const LAYERS[] = {"Ethernet", "InfiniBand", "IB", "Unknown", NULL};
    int which = words_index(layer, LAYERS);
    if (which < 0 || parser->number == 0)
        return false;
    recording_count(parser->recording, "ports", 1);
    recording_count(parser->recording, "active_ports",
                    g_strcmp0(text_at(parser, "State"), "Active") == 0);
    if (which == 0)
        parser->ethernet_ports++;
    else
        add_port(parser);
    parser->number = 0;
    parser->ports_read++;
    return true;
}

static bool open_port(Parser *parser, Cursor cursor)
{
    static const char *const KEYS[] = {"State", "Physical state", "Rate", "Base lid", "Port GUID"};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        g_hash_table_remove(parser->values, KEYS[i]);
    return parser->device && scan_port_number(&cursor, &parser->number);
}

static void close_adapter(Parser *parser)
{
    parser->short_blocks +=
        parser->device && parser->ports_read < MAX(number_at(parser, "Number of ports"), 1);
    parser->device = NULL;
    parser->ports_read = 0;
}

static bool open_adapter(Parser *parser, Cursor cursor)
{
    close_adapter(parser);
    g_hash_table_remove_all(parser->values);
    parser->node = NO_ID;
    parser->number = 0;
    return scan_quoted(&cursor, '\'', &parser->device);
}

/* Whether a port that is down is a spare or a loss depends on the rest of its host. */
static void close_host(Parser *parser)
{
    Snapshot *snapshot = parser->recording->snapshot;
    NodeId end = snapshot->topology->node_count;
    unsigned up = 0;
    for (NodeId node = parser->first_of_host; node < end; node++)
        up += !topology_is_unplugged(snapshot->topology, node);
    for (NodeId node = parser->first_of_host; node < end; node++) {
        snapshot_set_number(snapshot, FIELD_HOST_ADAPTERS, node, end - parser->first_of_host);
        snapshot_set_number(snapshot, FIELD_HOST_ADAPTERS_UP, node, up);
    }
    parser->first_of_host = end;
}

static void take_prompt(Parser *parser, const char *line)
{
    if (capture_command_host(line) != parser->host || !parser->host)
        close_host(parser);
    parser->host = capture_command_host(line);
}

static bool take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = capture_split(line, ':', &value);
    if (g_str_has_prefix(line, "CA '"))
        return open_adapter(parser, line);
    if (capture_prompt_host(line))
        take_prompt(parser, line);
    else if (g_str_has_prefix(line, "ibpanic:"))
        recording_note(parser->recording, file->path,
                       "ibstat was cut off by an ibpanic, so the host may have more adapters.");
    else if (scan_literal(&line, "Port ") && g_ascii_isdigit(*line))
        return open_port(parser, line);
    else if (key && g_str_equal(key, "Link layer"))
        return close_port(parser, value);
    else if (key)
        g_hash_table_insert(parser->values, g_steal_pointer(&key), (gpointer)value);
    return true;
}

static bool read_adapters(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {.recording = recording, .values = values, .node = NO_ID};
    CaptureEnd end = capture_read_lines(file, recording, "a line as ibstat prints it", take_line,
                                        &parser, error);
    close_adapter(&parser);
    close_host(&parser);
    if (parser.short_blocks > 0)
        recording_note(recording, file->path, "the output is cut off within %s.",
                       words_count(parser.short_blocks, "adapter"));
    if (parser.unclear_rates > 0)
        recording_note(recording, file->path,
                       "the rate of %s fits more than one width and generation, or none, and is "
                       "not used.",
                       words_count(parser.unclear_rates, "port"));
    recording_count(recording, "ethernet_ports", parser.ethernet_ports);
    if (parser.ethernet_ports > 0)
        recording_note(recording, file->path, "%s left out, as no part of the fabric.",
                       words_count(parser.ethernet_ports, "Ethernet port"));
    return end != CAPTURE_FAILED;
}

const Reader READER_IBSTAT = {"ibstat", recognise, read_adapters};
