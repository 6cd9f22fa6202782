/* What reports call a node or a port. */
#pragma once

#include "models/fabric/topology.h"
#include "models/link/rate.h"

/* The node's name, or its kind and GUID if it has none. Interned. */
const char *topology_node_label(const Topology *topology, NodeId node);

/* "leaf-3 port 34 (1/17/2)", "leaf-3 Ethernet8", or "gpu-007 mlx5_4" for an adapter's only port.
 * Interned. */
const char *topology_port_label(const Topology *topology, PortId port);

/* "NDR", or on Ethernet "100G a lane". Interned. */
const char *topology_speed_label(const Topology *topology, Speed speed);

/* "4x NDR", or on Ethernet "400GbE". Interned. */
const char *topology_rate_label(const Topology *topology, unsigned width, Speed speed);
