/* A fabric's nodes as the devices that one logs in to, and what those call their ports. */
#pragma once

#include "models/evidence/snapshot.h"

/* A switch, or a host with all of its adapters. */
typedef struct {
    const char *name; /* interned; NULL if it has none */
    const NodeId *nodes;
    unsigned node_count;
} ShownDevice;

typedef struct {
    GArray *devices; /* of ShownDevice, in the order of their first nodes */
    NodeId *nodes;   /* which they point into */
} ShownDevices;

/* The topology's switches and hosts. Free what it holds with shown_devices_clear. */
ShownDevices shown_devices(const Topology *topology);

/* The same, without what is known only from its neighbours. */
ShownDevices shown_collected_devices(const Snapshot *snapshot);

void shown_devices_clear(ShownDevices *shown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShownDevices, shown_devices_clear)

/* What the port's own device calls it: "Ethernet4" or "eth0". Interned, like the next three. */
const char *shown_port_name(const Topology *topology, PortId port);

/* What a SONiC switch announces it as: "etp1b". */
const char *shown_port_alias(const Topology *topology, PortId port);

/* The host name of a node's device; "localhost" if it has none. */
const char *shown_host_name(const Node *node);

/* What an adapter's host calls it: "mlx5_0". */
const char *shown_adapter_name(const Node *node);

/* As a neighbour knows the node, even if its own address is not known. */
uint64_t shown_mac(const Topology *topology, NodeId node);

/* A host's interface has an address of its own. */
uint64_t shown_port_mac(const Topology *topology, PortId port);

/* "rs" or `off`; NULL if the reading is not known. */
const char *shown_fec(const Snapshot *snapshot, Field field, PortId port, const char *rs,
                      const char *off);
