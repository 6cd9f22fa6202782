/* How Ethernet's tools and plans write ports, rates and addresses. Each function takes NULL. */
#pragma once

#include "models/evidence/snapshot.h"

/* The kind of device that names a port so: a switch for "swp1s0", an adapter for "ens1f0". */
NodeKind ethernet_port_kind(const char *port);

/* Whether a switch's port of this name is for its management: "eth0", "Management1". */
bool ethernet_port_is_management(const char *port);

/* "Ethernet6/1" for EOS's "Et6/1", and any other name as it is. Interned. */
const char *ethernet_port_in_full(const char *port);

typedef struct {
    unsigned width;
    Speed speed; /* of a lane */
} LaneRate;

/* For 0 lanes, the usual number at that rate. All 0 if no lane runs at such a rate. */
LaneRate ethernet_lane_rate(uint64_t mbps, unsigned lanes);

/* The link's nominal rate. 0 when unknown. */
uint64_t ethernet_link_mbps(const Snapshot *snapshot, PortId port);

/* From "9c:63:c0:3a:23:f0" or "9c63.c03a.23f0". 0 for anything else. */
uint64_t mac_parse(const char *text);

/* A value, so that a fabric's worth of addresses is not interned. */
typedef struct {
    char text[sizeof "00:00:00:00:00:00"];
} MacText;
MacText mac_text(uint64_t mac);

/* As FIELD_IPV4 has it. 0 for anything but an address. */
uint32_t ipv4_parse(const char *text);
