/* ibstatus: a block for each port of a host. Its GID ends in the port's GUID.
 *
 *     Infiniband device 'mlx5_0' port 1 status:
 *         default gid:  fe80:0000:0000:0000:b83f:d203:0012:3456
 *         rate:         200 Gb/sec (2X NDR) */
#include "models/base/words.h"
#include "replay/formats/host_listing.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

enum { GID, BASE_LID, SM_LID, STATE, PHYSICAL_STATE, RATE, LINK_LAYER, KEY_COUNT };

typedef struct {
    HostListing listing;
    ListedPort port;
    const char *values[KEY_COUNT];
} Parser;

static const char SIGNATURE[] = "^\\h*Infiniband device '[^'\\n]+' port \\d+ status:";

/* Without its link layer, a port could be Ethernet. */
static void close_port(Parser *parser)
{
    const char *const *values = parser->values;
    ListedPort *port = &parser->port;
    for (unsigned key = 0; port->device && key < KEY_COUNT; key++)
        if (!values[key])
            recording_note(parser->listing.recording, parser->listing.file->path,
                           "the output is cut off within a port.");
    port->guid = listed_guid(values[GID]);
    port->lid = values[BASE_LID];
    port->state = values[STATE];
    port->physical_state = values[PHYSICAL_STATE];
    port->link_layer = values[LINK_LAYER];
    if (port->device && port->link_layer)
        host_listing_add(&parser->listing, port);
    *parser = (Parser){.listing = parser->listing};
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    static const char *const KEYS[] = {"default gid", "base lid", "sm lid",     "state",
                                       "phys state",  "rate",     "link_layer", NULL};
    Parser *parser = context;
    Cursor line = file->lines[index];
    if (scan_literal(&line, "Infiniband device")) {
        close_port(parser);
        const char *device = NULL;
        bool whole = scan_quoted(&line, '\'', &device) && scan_literal(&line, "port") &&
                     scan_port_number(&line, &parser->port.number) &&
                     scan_literal(&line, "status:");
        parser->port.device = whole ? device : NULL;
        return line_whole_if(whole);
    }
    const char *value = NULL;
    g_autofree char *name = line_split(line, ':', &value);
    int key = name ? words_index(name, KEYS) : -1;
    if (key < 0)
        return line_known_if(*line == '#');
    if (!parser->port.device || parser->values[key] ||
        (lines_stop_within(file, index) && !scan_matches(value, "^(InfiniBand|Ethernet)$")))
        return LINE_BROKEN;
    parser->values[key] = value;
    return line_known_if(key != RATE || listed_port_take_rate(&parser->port, value));
}

static bool read_ports(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {.listing = host_listing_open(file, recording)};
    LinesEnd end =
        lines_read(file, recording, "a line as ibstatus prints it", take_line, &parser, error);
    close_port(&parser);
    host_listing_close(&parser.listing);
    return end != LINES_FAILED;
}

const Reader READER_IBSTATUS = {"ibstatus", SIGNATURE, read_ports, .gathers = true,
                                .openings = {{.start = "Infiniband device '"}}};
