/* ibdev2netdev. "Up" and "Down" are of the IP interface, which is often down on a sound link. Only
 * -v gives the port's own state:
 *
 *     mlx5_0 port 1 ==> ib0 (Up)
 *     0000:18:00.0 mlx5_0 (MT4129 - MCX75310AAS) ConnectX-7 fw 28.39.1002 port 1 (ACTIVE) ==> ib0
 * (Up)
 */
#include "replay/formats/host_listing.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

#define ROW                                                                                        \
    "^(?:[[:xdigit:]:.]{7,} )?(\\w+) (?:\\(MT(\\d+) .* fw (\\S+) )?port (\\d+) (?:\\((\\w+) *\\) " \
    ")?"                                                                                           \
    "==> (\\S+) \\((Up|Down)\\)$"

static const char SIGNATURE[] = " port \\d+ (\\(\\w+ *\\) )?==> \\S+ \\((Up|Down)\\)";

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    enum { DEVICE = 1, MODEL, FIRMWARE, NUMBER, STATE, INTERFACE, INTERFACE_STATE };
    HostListing *listing = context;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(scan_regex(ROW), file->lines[index], 0, &match))
        return lines_stop_within(file, index) ? LINE_BROKEN : LINE_UNKNOWN;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    bool carries_ip = g_str_equal(groups[INTERFACE_STATE], "Up");
    ListedPort port = {.device = groups[DEVICE],
                       .interface = groups[INTERFACE],
                       .firmware = groups[FIRMWARE],
                       .state = *groups[STATE] ? groups[STATE]
                                : carries_ip   ? "Active"
                                               : NULL,
                       .link_layer = g_str_has_prefix(groups[INTERFACE], "ib") ? NULL : "Ethernet"};
    Cursor number = groups[NUMBER];
    if (!scan_port_number(&number, &port.number))
        return LINE_UNKNOWN;
    parse_unsigned(groups[MODEL], 10, &port.device_id);
    if (host_listing_add(listing, &port) != NO_ID && !port.state)
        recording_note(listing->recording, file->path,
                       "an IP interface that is down says nothing of its link; capture ibstat.");
    return LINE_TAKEN;
}

static bool read_ports(const TextFile *file, Recording *recording, GError **error)
{
    HostListing listing = host_listing_open(file, recording);
    LinesEnd end =
        lines_read(file, recording, "a line as ibdev2netdev prints it", take_line, &listing, error);
    host_listing_close(&listing);
    return end != LINES_FAILED;
}

const Reader READER_IBDEV2NETDEV = {
    "ibdev2netdev", SIGNATURE, read_ports, .gathers = true,
    .openings = {{"mlx", .holds = " ==> "}, {"0000:", .holds = " ==> "}}};
