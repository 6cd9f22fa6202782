#include "replay/intake/ethernet/sessions.h"

#include "replay/io/scan.h"

#include <arpa/inet.h>

typedef struct {
    int family; /* 0 if the text is no address */
    uint8_t bytes[sizeof(struct in6_addr)];
    unsigned prefix;
    const char *port;
} Subnet;

static Subnet subnet_of(const Peering *peering)
{
    g_auto(GStrv) parts = g_strsplit(peering->address, "/", 2);
    Subnet subnet = {.family = strchr(peering->address, ':') ? AF_INET6 : AF_INET,
                     .port = peering->port};
    if (!parts[0] || inet_pton(subnet.family, parts[0], subnet.bytes) != 1)
        return (Subnet){0};
    subnet.prefix = MIN(parse_unsigned_or_0(parts[1], 10), 8 * sizeof subnet.bytes);
    return subnet;
}

static bool holds(const Subnet *subnet, const Subnet *peer)
{
    unsigned whole = subnet->prefix / 8;
    unsigned rest = subnet->prefix % 8;
    return subnet->family == peer->family && subnet->prefix > 0 &&
           memcmp(subnet->bytes, peer->bytes, whole) == 0 &&
           (rest == 0 || (subnet->bytes[whole] ^ peer->bytes[whole]) >> (8 - rest) == 0);
}

static const char *port_towards(const GArray *subnets, const Peering *peering)
{
    Subnet peer = subnet_of(peering);
    FOR_EACH (const Subnet, subnet, subnets)
        if (holds(subnet, &peer))
            return subnet->port;
    return peering->address;
}

void sessions_place(DeviceRecord *record)
{
    enum { MOST_SUBNETS = 4 * MAX_PORT_NUMBER };
    g_autoptr(GArray) subnets = g_array_new(FALSE, FALSE, sizeof(Subnet));
    FOR_EACH (const Peering, peering, record->peerings)
        if (peering->port && subnets->len < MOST_SUBNETS) {
            Subnet subnet = subnet_of(peering);
            g_array_append_val(subnets, subnet);
        }
    for (unsigned pass = 0; pass < 2; pass++)
        FOR_EACH (const Peering, peering, record->peerings) {
            if (peering->port || (strchr(peering->address, ':') != NULL) != pass)
                continue;
            const PortRecord *port =
                g_hash_table_lookup(record->by_name, port_towards(subnets, peering));
            if (port)
                readings_number(port->readings, FIELD_SESSION, peering->established);
        }
}
