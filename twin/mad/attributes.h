/* What the subnet management attributes share: the port that a request names, and PortInfo. A
 * getter fills 64 zeroed bytes; a setter acts on the 64 that were sent. Both return a MAD
 * status. */
#pragma once

#include "twin/mad/request.h"

#include <infiniband/mad.h>

#define DEFAULT_GID_PREFIX 0xfe80000000000000ULL

enum { PARTITION_SLOTS = 128, SWITCH_PARTITION_SLOTS = 8, ENFORCEMENT_SLOTS = 32 };

unsigned port_info_get(const Request *request, uint8_t *data);
unsigned port_info_set(const Request *request, uint8_t *data);

/* The port that a request names. */
typedef struct {
    PlanePort plane_port; /* for a switch's port 0, the one by which the request came in */
    TwinPort *port;       /* NULL for port 0, and between the chips of a chassis */
    bool is_zero;
    bool has_address;       /* an end port, or port 0 */
    TwinSettings *settings; /* these two are NULL between chips */
    uint16_t *pkeys;
} NamedPort;

/* False if the node has no such port. On an adapter, 0 is the port that the request came in by. */
bool attributes_find_port(const Request *request, unsigned number, NamedPort *named);

/* The port as it reports itself. */
TwinPort attributes_shown_port(const Request *request, const NamedPort *named);
