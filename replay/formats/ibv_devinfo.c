/* ibv_devinfo: "key: value" under each "hca_id:" and "port:". Only -v gives width and speed. Its
 * "transport: InfiniBand" is printed for Ethernet ports too, so the link layer decides. */
#include "models/base/words.h"
#include "replay/formats/host_listing.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

typedef struct {
    HostListing listing;
    ListedPort port;
    bool has_port; /* under this adapter, so far */
} Parser;

static const char SIGNATURE[] = "^\\h*hca_id:\\h+\\S+\\s+transport:";

static void note_cut_off(const Parser *parser)
{
    recording_note(parser->listing.recording, parser->listing.file->path,
                   "the output is cut off within an adapter.");
}

static void close_port(Parser *parser)
{
    ListedPort *port = &parser->port;
    if (port->number && !(port->link_layer && port->state && port->lid && port->node_guid))
        note_cut_off(parser);
    if (port->number && port->link_layer)
        host_listing_add(&parser->listing, port);
    *port = (ListedPort){port->device,    port->node_guid, port->system_guid,
                         port->device_id, port->firmware,  .psid = port->psid};
}

static void close_adapter(Parser *parser)
{
    close_port(parser);
    if (parser->port.device && !parser->has_port)
        note_cut_off(parser);
    *parser = (Parser){.listing = parser->listing};
}

/* "100.0 Gbps (128)": the code in brackets is that of speed_str in rdma-core's
 * libibverbs/examples/devinfo.c. */
static Speed speed_of(const char *text)
{
    static const Speed BY_BIT[] = {SPEED_SDR, SPEED_DDR, SPEED_QDR, SPEED_FDR10, SPEED_FDR,
                                   SPEED_EDR, SPEED_HDR, SPEED_NDR, SPEED_XDR};
    uint64_t code = parse_unsigned_or_0(scan_group(text, "\\((\\d+)\\)$"), 10);
    for (size_t bit = 0; bit < G_N_ELEMENTS(BY_BIT); bit++)
        if (code == 1U << bit)
            return BY_BIT[bit];
    return SPEED_UNKNOWN;
}

/* False for a value that this adapter or port has already, which shows that a heading is lost. */
static bool take_value(ListedPort *port, const char *key, const char *value)
{
    const struct {
        const char *key;
        const char **text;
    } TEXTS[] = {{"fw_ver", &port->firmware}, {"board_id", &port->psid},
                 {"state", &port->state},     {"phys_state", &port->physical_state},
                 {"port_lid", &port->lid},    {"link_layer", &port->link_layer}};
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
        if (g_str_equal(key, TEXTS[i].key)) {
            bool is_new = !*TEXTS[i].text;
            *TEXTS[i].text = value;
            return is_new && (i < 2 || port->number);
        }
    if (g_str_equal(key, "node_guid"))
        port->node_guid = listed_guid(value);
    else if (g_str_equal(key, "sys_image_guid"))
        port->system_guid = listed_guid(value);
    else if (g_str_equal(key, "vendor_part_id"))
        parse_unsigned(value, 10, &port->device_id);
    else if (g_str_equal(key, "active_speed"))
        port->speed = speed_of(value);
    else if (g_str_equal(key, "active_width") && width_to_code(g_ascii_strtoull(value, NULL, 10)))
        port->width = g_ascii_strtoull(value, NULL, 10);
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = line_split(line, ':', &value);
    if (!line_is_key(key)) /* -v lists capabilities, one to a line */
        return line_known_if(scan_matches(line, "^(#|[A-Z][A-Z0-9_ ]+$|qp_type|SUPPORT_)"));
    if (lines_stop_within(file, index) && !scan_matches(value, "^(InfiniBand|Ethernet)$"))
        return LINE_BROKEN;
    if (g_str_equal(key, "hca_id")) {
        close_adapter(parser);
        parser->port.device = value;
        return LINE_TAKEN;
    }
    if (!parser->port.device)
        return LINE_UNKNOWN;
    if (!g_str_equal(key, "port"))
        return line_whole_if(take_value(&parser->port, key, value));
    close_port(parser);
    parser->has_port = true;
    return line_whole_if(scan_port_number(&value, &parser->port.number));
}

static bool read_adapters(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {.listing = host_listing_open(file, recording)};
    LinesEnd end =
        lines_read(file, recording, "a line as ibv_devinfo prints it", take_line, &parser, error);
    close_adapter(&parser);
    host_listing_close(&parser.listing);
    return end != LINES_FAILED;
}

const Reader READER_IBV_DEVINFO = {"ibv_devinfo", SIGNATURE, read_adapters, .gathers = true,
                                   .openings = {{.start = "hca_id:"}}};
