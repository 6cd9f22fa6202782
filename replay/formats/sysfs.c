/* The kernel's files for a host's ports, as `grep -r . /sys/class/infiniband/NAME/ports` lists
 * them, or as a loop does under a heading such as "== mlx5_0 port 1":
 *
 *     /sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error:0
 *     counters/link_downed=0 */
#include "replay/formats/host_listing.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/formats/roce_counters.h"
#include "replay/io/scan.h"

#define ROW "^(?:\\S*?(\\w+)/ports/(\\d+)/|\\./)?([\\w/]+)[:=] ?(.*)$"

typedef struct {
    ListedPort listed;
    const char *counters[FIELD_COUNT];
} KernelPort;

typedef struct {
    GArray *ports; /* of KernelPort */
    GStringChunk *texts;
} Parser;

static const char SIGNATURE[] = "(^|/)counters/(symbol_error|link_downed|port_\\w+)[:=] ?(\\d|N/A)|"
                                "/ports/\\d+/(state|phys_state|rate): ?\\d";

static KernelPort *port_named(const Parser *parser, const char *device, unsigned number)
{
    for (unsigned i = parser->ports->len; i-- > 0;) {
        KernelPort *port = &g_array_index(parser->ports, KernelPort, i);
        if (port->listed.number == number && g_str_equal(port->listed.device, device))
            return port;
    }
    g_array_append_val(
        parser->ports,
        ((KernelPort){
            .listed = {.device = g_string_chunk_insert(parser->texts, device), .number = number}}));
    return &g_array_index(parser->ports, KernelPort, parser->ports->len - 1);
}

/* False for a value that is not of its file's form. */
static bool take_value(KernelPort *port, const char *name, const char *value)
{
    Field field = g_str_has_prefix(name, "counters/")
                      ? reading_counter_field(name + strlen("counters/"))
                      : FIELD_COUNT;
    uint64_t count = 0;
    if (field != FIELD_COUNT) {
        port->counters[field] = value;
        return parse_unsigned(value, 10, &count) || g_str_has_prefix(value, "N/A");
    }
    if (g_str_equal(name, "rate"))
        return listed_port_take_rate(&port->listed, value);
    if (g_str_equal(name, "state"))
        port->listed.state = value;
    else if (g_str_equal(name, "phys_state"))
        port->listed.physical_state = value;
    else if (g_str_equal(name, "lid"))
        port->listed.lid = value;
    else if (g_str_equal(name, "link_layer"))
        port->listed.link_layer = value;
    else if (g_str_equal(name, "gids/0"))
        port->listed.guid = listed_guid(value);
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    enum { DEVICE = 1, NUMBER, NAME, VALUE, MOST_PORTS = 256 };
    const Parser *parser = context;
    g_autoptr(GMatchInfo) match = NULL;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    if (!g_regex_match(scan_regex(ROW), file->lines[index], 0, &match))
        return line_known_if(scan_matches(file->lines[index], "^(#|grep: |/sys/\\S+:)"));
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    if (*groups[NAME] == '/') /* a file of the adapter, and not of a port */
        return LINE_TAKEN;
    const char *words = file->heading ? file->heading : file->command;
    const char *device =
        *groups[DEVICE] ? groups[DEVICE] : scan_group(words, "\\b(mlx\\d_\\w+|smi\\d+)");
    Cursor digits = *groups[DEVICE] ? groups[NUMBER] : scan_group(words, "\\bports?[ /](\\d+)");
    unsigned number = 1;
    if ((digits && !scan_port_number(&digits, &number)) || parser->ports->len >= MOST_PORTS)
        return LINE_UNKNOWN;
    return line_known_if(take_value(port_named(parser, device ? device : "adapter", number),
                                    groups[NAME],
                                    g_string_chunk_insert(parser->texts, groups[VALUE])));
}

static bool read_files(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(KernelPort));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 12);
    if (lines_read(file, recording, "a file's name and its value", take_line,
                   &(Parser){ports, texts}, error) == LINES_FAILED)
        return false;
    HostListing listing = host_listing_open(file, recording);
    FOR_EACH (const KernelPort, kernel_port, ports) {
        PortId port = host_listing_add(&listing, &kernel_port->listed);
        for (Field field = 0; port != NO_ID && field < FIELD_COUNT; field++)
            if (kernel_port->counters[field])
                reading_set(recording->snapshot, field, port, kernel_port->counters[field]);
    }
    host_listing_close(&listing);
    roce_counters_add(file, recording);
    return true;
}

const Reader READER_SYSFS = {"sysfs", SIGNATURE, read_files, .gathers = true,
                             .openings = {{.start = "/sys/class/infiniband/"}}};
