/* ibstat: a block for each adapter of a host, with one for each of its ports. */
#include "models/base/words.h"
#include "replay/formats/host_listing.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

typedef enum {
    CA_TYPE,
    PORT_COUNT,
    FIRMWARE,
    NODE_GUID,
    SYSTEM_GUID,
    STATE,
    PHYSICAL_STATE,
    RATE,
    BASE_LID,
    PORT_GUID,
    LINK_LAYER,
    USED_KEYS
} Key;

static const char *const KEYS[] = {"CA type",
                                   "Number of ports",
                                   "Firmware version",
                                   "Node GUID",
                                   "System image GUID",
                                   "State",
                                   "Physical state",
                                   "Rate",
                                   "Base lid",
                                   "Port GUID",
                                   "Link layer",
                                   "Hardware version",
                                   "LMC",
                                   "SM lid",
                                   "Capability mask",
                                   NULL};

typedef struct {
    HostListing listing;
    const char *device;
    const char *values[USED_KEYS]; /* of this adapter and of its current port */
    unsigned number;               /* of the port being read, or 0 */
    unsigned ports_read;           /* of this adapter */
    bool lacks_a_line;
    unsigned short_blocks;
} Parser;

static const char SIGNATURE[] = "^\\h*CA '[^'\\n]+'\\s+CA type:";

/* The link layer is a port's last line. */
static bool close_port(Parser *parser)
{
    static const char *const LAYERS[] = {"Ethernet", "InfiniBand", "IB", "Unknown", NULL};
    const char *const *values = parser->values;
    if (words_index(values[LINK_LAYER], LAYERS) < 0 || parser->number == 0)
        return false;
    for (Key key = 0; key < USED_KEYS; key++)
        parser->lacks_a_line |= !values[key];
    double gbps = values[RATE] ? g_ascii_strtod(values[RATE], NULL) : 0;
    bool is_fdr10 = gbps == 40 && strstr(values[RATE], "FDR10");
    host_listing_add(&parser->listing,
                     &(ListedPort){.device = parser->device,
                                   .node_guid = parse_unsigned_or_0(values[NODE_GUID], 0),
                                   .system_guid = parse_unsigned_or_0(values[SYSTEM_GUID], 0),
                                   .device_id = parse_unsigned_or_0(
                                       scan_group(values[CA_TYPE], "^MT(\\d+)$"), 10),
                                   .firmware = values[FIRMWARE],
                                   .number = parser->number,
                                   .guid = parse_unsigned_or_0(values[PORT_GUID], 0),
                                   .lid = values[BASE_LID],
                                   .state = values[STATE],
                                   .physical_state = values[PHYSICAL_STATE],
                                   .link_layer = values[LINK_LAYER],
                                   .width = is_fdr10 ? LANES : 0,
                                   .speed = is_fdr10 ? SPEED_FDR10 : SPEED_UNKNOWN,
                                   .gbps = gbps});
    parser->number = 0;
    parser->ports_read++;
    return true;
}

static bool open_port(Parser *parser, Cursor cursor)
{
    for (Key key = STATE; key < USED_KEYS; key++)
        parser->values[key] = NULL;
    return parser->device && scan_port_number(&cursor, &parser->number);
}

static void close_adapter(Parser *parser)
{
    uint64_t stated_ports = parse_unsigned_or_0(parser->values[PORT_COUNT], 0);
    parser->short_blocks +=
        parser->device && (parser->lacks_a_line || parser->ports_read < MAX(stated_ports, 1));
    *parser = (Parser){parser->listing, .short_blocks = parser->short_blocks};
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor line = file->lines[index];
    if (g_str_has_prefix(line, "CA '")) {
        close_adapter(parser);
        return line_whole_if(scan_quoted(&line, '\'', &parser->device));
    }
    if (g_str_has_prefix(line, "ibpanic:")) {
        recording_note(parser->listing.recording, file->path,
                       "ibstat was cut off by an ibpanic, so the host may have more adapters.");
        return LINE_TAKEN;
    }
    const char *value = NULL;
    g_autofree char *name = line_split(line, ':', &value);
    if (scan_literal(&line, "Port ") && g_ascii_isdigit(*line))
        return line_whole_if(open_port(parser, line));
    int key = name ? words_index(name, KEYS) : -1;
    if (key < 0 || key >= USED_KEYS)
        return line_known_if(key >= 0 || *line == '#');
    if (parser->values[key] || !parser->device) /* a heading is lost */
        return LINE_BROKEN;
    parser->values[key] = value;
    return line_whole_if(key != LINK_LAYER || close_port(parser));
}

static bool read_adapters(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {.listing = host_listing_open(file, recording)};
    LinesEnd end =
        lines_read(file, recording, "a line as ibstat prints it", take_line, &parser, error);
    close_adapter(&parser);
    host_listing_close(&parser.listing);
    if (parser.short_blocks > 0)
        recording_note(recording, file->path, "the output is cut off within %s.",
                       words_count(parser.short_blocks, "adapter"));
    return end != LINES_FAILED;
}

const Reader READER_IBSTAT = {"ibstat", SIGNATURE, read_adapters, .gathers = true,
                              .openings = {{.start = "CA '"}}};
