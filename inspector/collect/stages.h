/* The stages of collect_fabric. A snapshot that is returned is for snapshot_unref. What a device
 * refuses or does not answer stays unknown, and is no error. */
#pragma once

#include "inspector/collect/query.h"
#include "models/evidence/snapshot.h"
#include "models/fabric/devices.h"
#include "models/fabric/wire.h"
#include "models/link/optics.h"

/* libibnetdisc's time grows with the square of the devices, so a larger subnet is walked. */
enum { MOST_DISCOVERED_LIDS = 4096 };
bool collect_is_too_large(void);

/* Nodes, links, rates and LIDs, by libibnetdisc. NULL unless it saw a fabric without a loose end:
 * the library neither retries for long nor tells two devices with one GUID apart. */
Snapshot *collect_discover(void);

/* The same, by a walk that does both. NULL if not even the local adapter answers. */
Snapshot *collect_walk(Querier *querier);

/* A node's subnet manager, SL-to-VL map and partition keys. */
void collect_configuration(Querier *querier, Snapshot *snapshot, NodeId node);

/* A switch's forwarding table. */
void collect_table(Querier *querier, Snapshot *snapshot, NodeId node);

/* A node's port counters, from its performance agent. */
void collect_counters(Querier *querier, Snapshot *snapshot, NodeId node);

/* A node's firmware, and its ports' optics and error ratios, from NVIDIA's registers. */
void collect_registers(Querier *querier, Snapshot *snapshot, NodeId node);

/* One port of one device, as the registers address it. */
typedef struct {
    Querier *querier;
    Snapshot *snapshot;
    PortId port;
    unsigned lid;
    unsigned local_port;
    uint8_t flags; /* PORT_FLAG_IB_NUMBER if `local_port` is the InfiniBand number; otherwise 0 */
} PortAddress;

/* As query_register, with the port and its plane added to the index bytes of `data`. */
bool collect_port_register(const PortAddress *address, unsigned id, size_t size, uint8_t *data);

/* An error ratio of PPCNT's phys_layer_stat_cntrs_ext: a magnitude, then a coefficient. */
double collect_decode_ber(const uint8_t *data, size_t offset);

/* From PDDR's module page, in microwatts, and the port's PMLP. */
Medium collect_decode_medium(const uint8_t *page);
void collect_decode_lanes(Snapshot *snapshot, PortId port, const uint8_t *page,
                          const uint8_t *mapping);

/* Whether a port has a cage and counters of its own: the way to an aggregation node has not. */
static inline bool collect_wants_port(const Topology *topology, PortId port)
{
    return topology->ports[port].peer == NO_ID || topology_is_cabled(topology, port);
}

/* The GUID that a subnet manager knows a port by: a switch has one for all. */
static inline uint64_t collect_port_guid(const Topology *topology, PortId port)
{
    const Node *owner = topology_owner(topology, port);
    return owner->kind == NODE_SWITCH ? owner->guid : topology->ports[port].guid;
}

/* The LID that a request to this port goes to, or 0 if no packet can reach it by one. */
static inline unsigned collect_lid(const Snapshot *snapshot, PortId port)
{
    const Topology *topology = snapshot->topology;
    if (snapshot_number(snapshot, FIELD_LOGICAL_STATE, port) > PORT_STATE_INIT)
        return snapshot_lid(snapshot, port);
    if (topology_owner(topology, port)->kind != NODE_SWITCH)
        return 0;
    /* A switch is reached through any port that a subnet manager has brought up. */
    FOR_EACH_PORT (other, topology, topology->ports[port].node)
        if (topology->ports[other].state == LINK_UNREAD ||
            snapshot_number(snapshot, FIELD_LOGICAL_STATE, other) > PORT_STATE_INIT)
            return snapshot_lid(snapshot, port);
    return 0;
}

/* Charges the node with requests that went unanswered. */
static inline void collect_add_silences(Snapshot *snapshot, NodeId node, unsigned silences)
{
    snapshot_set_number(snapshot, FIELD_UNANSWERED, node,
                        snapshot_number(snapshot, FIELD_UNANSWERED, node) + silences);
}
