/* Nodes, ports and the links between them. Identity is the index: a GUID or a name is only an
 * attribute, which may be absent or repeated. A topology is built once, then shared unchanged. The
 * caller unrefs one that is new or a copy. */
#pragma once

#include "models/base/each.h"
#include "models/fabric/names.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t NodeId;
typedef uint32_t PortId;
#define NO_ID UINT32_MAX

enum { MAX_PORT_NUMBER = 254, MAX_UNICAST_LID = 49151 };

/* Traces store the numbers of both enums: append, never renumber. */
typedef enum { NODE_UNKNOWN, NODE_ADAPTER, NODE_SWITCH, NODE_ROUTER, NODE_AGGREGATION } NodeKind;

/* What runs above the physical layer. Traces store these numbers too. */
typedef enum { PROTOCOL_INFINIBAND, PROTOCOL_ETHERNET } LinkProtocol;

/* In a design, LINK_DOWN is a port planned to be empty and LINK_UNREAD one it does not cover. */
typedef enum { LINK_UNREAD, LINK_DOWN, LINK_UP } LinkState;

typedef struct {
    NodeKind kind;
    uint64_t guid; /* 0 when unknown, like the three below */
    uint64_t system_guid;
    uint32_t vendor_id;
    uint32_t device_id;
    const char *description; /* interned; "" when unknown */
    NodeName name;
    unsigned port_count; /* the highest port number */
    PortId *ports;       /* by number, from 1; NO_ID where nothing is known of the port */
} Node;

typedef struct {
    NodeId node;
    unsigned number;
    LinkState state;
    PortId peer;      /* NO_ID unless the link is up and its far end answered */
    uint64_t guid;    /* on Ethernet, like a node's, a MAC address */
    const char *name; /* on Ethernet, what its device calls it: "Ethernet8"; interned, or NULL */
} Port;

typedef struct {
    Node *nodes; /* adding a node or a port may move these arrays */
    Port *ports;
    uint32_t node_count;
    uint32_t port_count;
    GHashTable *by_guid;
    LinkProtocol protocol;
} Topology;

typedef struct {
    unsigned switches;
    unsigned adapters;
    unsigned routers;
    unsigned aggregation_nodes;
    unsigned links; /* cables that are up: a link to an aggregation node is no cable */
    unsigned aggregation_links;
} Census;

Topology *topology_new(void);
Topology *topology_ref(Topology *topology);
void topology_unref(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_unref)

/* A copy with the same indices, free to be changed. */
Topology *topology_copy(const Topology *topology);

/* Always adds a node, even if `guid` is 0 or taken. */
NodeId topology_add_node(Topology *topology, NodeKind kind, uint64_t guid);

/* The first node with this GUID, or NO_ID. */
NodeId topology_find_guid(const Topology *topology, uint64_t guid);

/* The node with this GUID, added if it is new. NODE_UNKNOWN leaves a known kind as it is. */
NodeId topology_node(Topology *topology, NodeKind kind, uint64_t guid);

/* Gives a GUID to a node that has none. */
void topology_set_guid(Topology *topology, NodeId node, uint64_t guid);

/* Sets the description and the name in it, and tells aggregation nodes from adapters. */
void topology_describe(Topology *topology, NodeId node, const char *description);

/* The port with this number (1 to MAX_PORT_NUMBER), added as unread if it is new. */
PortId topology_port(Topology *topology, NodeId node, unsigned number);

/* Says that the node has `count` ports and that those not linked, now or later, are down. */
void topology_add_down_ports(Topology *topology, NodeId node, unsigned count);

/* Links two ports. A port that either was linked to before is left down. */
void topology_connect(Topology *topology, PortId a, PortId b);
void topology_disconnect(Topology *topology, PortId port);

Census topology_census(const Topology *topology);

/* Whether the node has ports, and all that are known are down. No walk of a fabric finds one. */
bool topology_is_unplugged(const Topology *topology, NodeId node);

static inline bool topology_is_ethernet(const Topology *topology)
{
    return topology->protocol == PROTOCOL_ETHERNET;
}

static inline PortId topology_find_port(const Topology *topology, NodeId node, unsigned number)
{
    const Node *owner = &topology->nodes[node];
    return number >= 1 && number <= owner->port_count ? owner->ports[number] : NO_ID;
}

static inline const Node *topology_owner(const Topology *topology, PortId port)
{
    return &topology->nodes[topology->ports[port].node];
}

/* The node at the far end, or NO_ID. */
static inline NodeId topology_neighbour(const Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    return peer == NO_ID ? NO_ID : topology->ports[peer].node;
}

/* Whether the port's link is up and is a cable, not the way to an aggregation node. */
static inline bool topology_is_cabled(const Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    return peer != NO_ID && topology_owner(topology, port)->kind != NODE_AGGREGATION &&
           topology_owner(topology, peer)->kind != NODE_AGGREGATION;
}

/* Whether the port's link joins two blades of one director, and so has no cable and no module. */
static inline bool topology_is_backplane(const Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    const Node *near = topology_owner(topology, port);
    const Node *far = peer == NO_ID ? near : topology_owner(topology, peer);
    return near != far && near->kind == NODE_SWITCH && far->kind == NODE_SWITCH &&
           near->name.device && far->name.device && near->name.host == far->name.host &&
           *near->name.device != *far->name.device;
}

/* True at exactly one end of each cable, for visiting every cable once. */
static inline bool topology_starts_cable(const Topology *topology, PortId port)
{
    return topology_is_cabled(topology, port) && port < topology->ports[port].peer;
}

/* The node's first known port whose number is above `after`, or NO_ID. */
static inline PortId topology_next_port(const Topology *topology, NodeId node, unsigned after)
{
    const Node *owner = &topology->nodes[node];
    for (unsigned number = after + 1; number <= owner->port_count; number++)
        if (owner->ports[number] != NO_ID)
            return owner->ports[number];
    return NO_ID;
}

/* Visits a node's known ports in the order of their numbers. */
#define FOR_EACH_PORT(port, topology, node)                                                        \
    for (PortId port = topology_next_port(topology, node, 0); (port) != NO_ID;                     \
         (port) = topology_next_port(topology, node, (topology)->ports[port].number))
