/* The switch and adapter models that GPU fabrics are built from. The models are static. */
#pragma once

#include "models/fabric/topology.h"
#include "models/link/rate.h"

enum { MELLANOX_VENDOR_ID = 0x2c9, AGGREGATION_NODE_DEVICE_ID = 0xcf09 };

/* A Q3400 has this many chips, and each serves one lane of every port on its front panel. */
enum { PLANES = LANES, PLANAR_RADIX = 144 };

typedef struct {
    NodeKind kind;
    Speed speed;
    uint16_t device_id;
    const char *model; /* as it appears in a managed switch's description */
    unsigned radix;    /* front-panel ports */
    unsigned ports_per_cage;
    unsigned process_nm; /* NVIDIA's BER limits go by chip process */
    /* What the twin gives a device of this model. */
    const char *psid;
    const char *firmware;
    bool ethernet_only;
} DeviceModel;

/* NULL for a device that is not in the table. */
const DeviceModel *device_by_id(uint32_t device_id);

/* The model of this kind for a generation; the oldest one for anything before EDR. */
const DeviceModel *device_for_speed(NodeKind kind, Speed speed);

/* The same for either protocol. An adapter serves both. */
const DeviceModel *device_for(LinkProtocol protocol, NodeKind kind, Speed speed);

/* What SONiC calls the port of a switch that has two in each cage of eight lanes: "Ethernet4" for
 * port 2, whose alias is "etp1b". Interned. */
const char *device_sonic_port(unsigned port_number);
const char *device_sonic_alias(unsigned port_number);

/* Whether the node is a Q3400, or one chip of it, going by its device id and its ports. */
bool device_has_planes(const Node *node);

/* The cage that holds a port's module, counted from 1. */
unsigned device_cage(const Node *node, unsigned port_number);

/* What the front panel calls the port ("1/17/2"), or NULL if that is just its number. Interned. */
const char *device_panel_label(const Node *node, unsigned port_number);

/* What mlxlink's -p calls a switch's port: "34", or "17/2" where a cage has two. A split port's
 * second half adds "/2". Interned. */
const char *device_mlxlink_label(const Node *node, unsigned port_number);

/* A serial without its running number: "MT2412FA" for the modules of one line and week. NULL if
 * it does not end in one. Interned. */
const char *device_serial_batch(const char *serial);

/* The best that the models at the known ends of the port's link could run it at. */
Speed device_best_speed(const Topology *topology, PortId port);
