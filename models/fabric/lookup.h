/* Finding nodes and ports by what people call them. A lookup gives false, with `error` set, unless
 * the text names exactly one. */
#pragma once

#include "models/fabric/node_index.h"

/* A port's number from any usual notation: 34, Port 34, P34, 1/17/2, 17/2 or sw17p2. A split
 * port's fourth part is understood too. 0 if the text is none of these. */
unsigned port_number_parse(const char *text);

/* The node with this name, in any case and with or without a domain, or this 0x GUID, which may
 * be a port's. Costs a pass over the nodes, and far more to suggest a name in `error`. */
bool topology_lookup_node(const Topology *topology, const char *text, NodeId *node, GError **error);

/* The same with the topology's roster, which finds a plain name or a GUID at once. */
bool topology_lookup_node_in(const Topology *topology, NodeIndex *node_index, const char *text,
                             NodeId *node, GError **error);

/* "leaf-3 port 34", "leaf-3 1/17/2", "leaf-3:34", an adapter's name alone, or a report's label. */
bool topology_lookup_port(const Topology *topology, const char *text, PortId *port, GError **error);
