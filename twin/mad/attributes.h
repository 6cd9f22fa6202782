/* The subnet management attributes that have files of their own. A getter fills 64 zeroed bytes; a
 * setter acts on the 64 that were sent. Both return a MAD status. */
#pragma once

#include "twin/mad/request.h"

#include <infiniband/mad.h>

#define DEFAULT_GID_PREFIX 0xfe80000000000000ULL

enum { PARTITION_SLOTS = 128, SWITCH_PARTITION_SLOTS = 8, ENFORCEMENT_SLOTS = 32 };

unsigned port_info_get(const Request *request, uint8_t *data);
unsigned port_info_set(const Request *request, uint8_t *data);

/* The rates that PortInfo shows as supported, and as enabled. */
TwinRates port_info_supported(const TwinPort *port);
TwinRates port_info_enabled(const TwinPort *port);

unsigned switch_info_get(const Request *request, uint8_t *data);
unsigned switch_info_set(const Request *request, uint8_t *data);
unsigned forwarding_table_get(const Request *request, uint8_t *data);
unsigned forwarding_table_set(const Request *request, uint8_t *data);
unsigned partition_keys_get(const Request *request, uint8_t *data);
unsigned partition_keys_set(const Request *request, uint8_t *data);
unsigned sl_to_vl_get(const Request *request, uint8_t *data);
unsigned sl_to_vl_set(const Request *request, uint8_t *data);
unsigned arbitration_get(const Request *request, uint8_t *data);
unsigned arbitration_set(const Request *request, uint8_t *data);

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

static inline TwinNode *request_node(const Request *request)
{
    return state_node(request->state, request->node);
}

static inline bool request_is_to_switch(const Request *request)
{
    return request_node(request)->kind == NODE_SWITCH;
}
