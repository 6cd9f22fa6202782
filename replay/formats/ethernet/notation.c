#include "replay/formats/ethernet/notation.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#include <arpa/inet.h>

enum { MAC_DIGITS = 12 };

static const unsigned LANE_MBPS[SPEED_COUNT] = {[SPEED_FDR10] = 10000,
                                                [SPEED_EDR] = 25000,
                                                [SPEED_HDR] = 50000,
                                                [SPEED_NDR] = 100000,
                                                [SPEED_XDR] = 200000};

NodeKind ethernet_port_kind(const char *port)
{
    if (scan_matches(port, "(?i)^(swp|etp|Ethernet ?|Et|Eth(?=\\d+/)|[a-z\\d-]*Gig[a-z]* ?|\\d+GE|"
                           "(ge|xe|et)-)\\d"))
        return NODE_SWITCH;
    return scan_matches(port, "^(eth|en[opsxP]|net|bond|rdma|roce|mlx\\d_)[\\w.-]*\\d")
               ? NODE_ADAPTER
               : NODE_UNKNOWN;
}

bool ethernet_port_is_management(const char *port)
{
    return scan_matches(port, "(?i)^(eth[01]|(Management|Ma|mgmt|me|em|fxp) ?[\\d/]*)$");
}

const char *ethernet_port_in_full(const char *port)
{
    bool is_short = port && g_str_has_prefix(port, "Et") && g_ascii_isdigit(port[2]);
    return is_short ? words_intern("Ethernet%s", port + 2) : words_keep(port);
}

LaneRate ethernet_lane_rate(uint64_t mbps, unsigned lanes)
{
    if (!lanes)
        lanes = mbps == 800000 ? 8 : mbps >= 100000 || mbps == 40000 ? USUAL_WIDTH : 1;
    for (Speed speed = SPEED_FDR10; mbps && speed < SPEED_COUNT; speed++)
        if ((uint64_t)LANE_MBPS[speed] * lanes == mbps && width_to_code(lanes))
            return (LaneRate){lanes, speed};
    return (LaneRate){0, SPEED_UNKNOWN};
}

uint64_t ethernet_link_mbps(const Snapshot *snapshot, PortId port)
{
    uint64_t speed = snapshot_link_number(snapshot, FIELD_SPEED, port);
    return speed < SPEED_COUNT
               ? LANE_MBPS[speed] * snapshot_link_number(snapshot, FIELD_WIDTH, port)
               : 0;
}

uint64_t mac_parse(const char *text)
{
    uint64_t mac = 0;
    unsigned digits = 0;
    unsigned separators = 0;
    for (; text && *text; text++) {
        if (g_ascii_isxdigit(*text)) {
            mac = mac << 4 | (unsigned)g_ascii_xdigit_value(*text);
            digits++;
        } else if (strchr(":.-", *text)) {
            separators++;
        } else {
            return 0;
        }
    }
    return digits == MAC_DIGITS && (separators == 2 || separators == 5) ? mac : 0;
}

MacText mac_text(uint64_t mac)
{
    MacText written;
    g_snprintf(written.text, sizeof written.text, "%02x:%02x:%02x:%02x:%02x:%02x",
               (uint8_t)(mac >> 40), (uint8_t)(mac >> 32), (uint8_t)(mac >> 24),
               (uint8_t)(mac >> 16), (uint8_t)(mac >> 8), (uint8_t)mac);
    return written;
}

uint32_t ipv4_parse(const char *text)
{
    struct in_addr address;
    return text && inet_pton(AF_INET, text, &address) == 1 ? ntohl(address.s_addr) : 0;
}
