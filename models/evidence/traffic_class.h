/* RoCE's traffic class on its way through a snapshot's Ethernet ports. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/link/lossless.h"

enum { PRIORITY_UNKNOWN = -1 };

/* For FIELD_DSCP_MAP, from a priority for each DSCP. Interned. */
const char *dscp_map_text(const uint8_t priorities[DSCP_VALUES]);

/* The priority that the port gives a packet with this DSCP, or PRIORITY_UNKNOWN. */
int traffic_class_priority(const Snapshot *snapshot, PortId port, unsigned dscp);

/* The ToS byte that has this DSCP, and lets switches mark the packet. */
static inline unsigned traffic_class_of_dscp(unsigned dscp)
{
    return dscp << 2 | 2;
}

static inline unsigned dscp_of_traffic_class(uint64_t traffic_class)
{
    return (traffic_class >> 2) % DSCP_VALUES;
}

/* The DSCP of an adapter's RoCE packets, or `otherwise` if that is not known. */
unsigned traffic_class_dscp(const Snapshot *snapshot, NodeId adapter, unsigned otherwise);

/* The DSCP that most adapters use. If none says, the usual one, unless most switch ports keep only
 * others lossless: then the lowest of those. `stated`, which may be NULL, is whether any said. */
unsigned traffic_class_usual_dscp(const Snapshot *snapshot, bool *stated);

/* The port's settings, with the usual ones for what is not known. */
LosslessPort traffic_class_port(const Snapshot *snapshot, PortId port);

/* Whether an adapter's RoCE v2 GID is known not to be where its host's jobs look for it. */
bool traffic_class_lacks_gid(const Snapshot *snapshot, NodeId adapter);

/* What perftest knows an adapter's port by: its IPv4 address, or on InfiniBand its LID. 0 if that
 * is not known. */
static inline uint32_t traffic_address(const Snapshot *snapshot, PortId port)
{
    return topology_is_ethernet(snapshot->topology) ? snapshot_number(snapshot, FIELD_IPV4, port)
                                                    : snapshot_lid(snapshot, port);
}
