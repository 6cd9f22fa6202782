#include "models/base/limits.h"
#include "replay/trace/records.h"

#include <string.h>

/* A plan may name a device before it is known to be a switch, so the kind does not tell. */
static bool is_named_as_switch(const Node *node)
{
    NodeName name = name_parse(node->description, true);
    return memcmp(&name, &node->name, sizeof name) == 0;
}

void topology_encode(const Topology *topology, GString *out)
{
    put_number(out, topology->node_count);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        put_number(out, node->kind);
        put_number(out, node->guid);
        put_number(out, node->system_guid ^ node->guid);
        put_number(out, node->vendor_id);
        put_number(out, node->device_id);
        put_text(out, node->description);
        put_number(out, is_named_as_switch(node));
    }
    put_number(out, topology->port_count);
    for (PortId id = 0; id < topology->port_count; id++) {
        const Port *port = &topology->ports[id];
        put_number(out, port->node);
        put_number(out, port->number);
        put_number(out, port->state);
        put_number(out, (PortId)(port->peer + 1));
        put_number(out, port->guid ^ topology->nodes[port->node].guid);
    }
}

static void decode_node(ByteCursor *cursor, Topology *topology)
{
    NodeKind kind = get_at_most(cursor, NODE_AGGREGATION);
    NodeId id = topology_add_node(topology, kind, get_number(cursor));
    Node *node = &topology->nodes[id];
    node->system_guid = get_number(cursor) ^ node->guid;
    node->vendor_id = get_at_most(cursor, UINT32_MAX);
    node->device_id = get_at_most(cursor, UINT32_MAX);
    node->description = get_required_text(cursor);
    cursor->bad |= !g_utf8_validate(node->description, -1, NULL);
    node->name = name_parse(node->description, get_at_most(cursor, 1));
}

static void decode_port(ByteCursor *cursor, Topology *topology, uint32_t port_count)
{
    NodeId node = get_at_most(cursor, MOST_FABRIC_NODES);
    unsigned number = get_at_most(cursor, MAX_PORT_NUMBER);
    cursor->bad |= node >= topology->node_count || number == 0 ||
                   topology_find_port(topology, node, number) != NO_ID;
    if (cursor->bad)
        return;
    PortId id = topology_port(topology, node, number);
    Port *port = &topology->ports[id];
    port->state = get_at_most(cursor, LINK_UP);
    port->peer = (PortId)get_at_most(cursor, port_count) - 1;
    port->guid = get_number(cursor) ^ topology->nodes[node].guid;
}

Topology *topology_decode(ByteCursor *cursor)
{
    Topology *topology = topology_new();
    uint32_t node_count = get_at_most(cursor, MOST_FABRIC_NODES);
    while (!cursor->bad && topology->node_count < node_count)
        decode_node(cursor, topology);
    uint32_t port_count = get_at_most(cursor, MOST_FABRIC_PORTS);
    while (!cursor->bad && topology->port_count < port_count)
        decode_port(cursor, topology, port_count);
    for (PortId id = 0; !cursor->bad && id < port_count; id++) {
        const Port *port = &topology->ports[id];
        cursor->bad = port->peer != NO_ID &&
                      (port->state != LINK_UP || topology->ports[port->peer].peer != id);
    }
    return topology;
}
