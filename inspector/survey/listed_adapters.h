/* The adapters that an Ethernet host lists though their links are down. A layout has only their
 * names. */
#pragma once

#include "models/fabric/layout/layout.h"

static inline bool is_listed_adapter(const Topology *topology, NodeId node)
{
    return topology_is_ethernet(topology) && topology->nodes[node].kind == NODE_ADAPTER &&
           topology_is_unplugged(topology, node);
}

/* The one of that interned name, or NO_ID. */
NodeId listed_adapter(const Topology *topology, const char *name);

/* A copy of the host that has them on their rails. */
Host host_with_listed_adapters(const Layout *layout, const Host *host);
