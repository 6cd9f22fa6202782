#include "models/base/limits.h"
#include "replay/trace/records/records.h"

#include <string.h>

/* In place of the count of nodes: the protocol and then that count follow, and ports have names. */
enum { PROTOCOL_FOLLOWS = MOST_FABRIC_NODES + 1 };

/* A plan may name a device before it is known to be a switch, so the kind does not tell. */
static bool is_named_as_switch(const Node *node)
{
    NodeName name = name_parse(node->description, true);
    return memcmp(&name, &node->name, sizeof name) == 0;
}

void topology_encode(const Topology *topology, GString *out)
{
    if (topology_is_ethernet(topology)) {
        put_number(out, PROTOCOL_FOLLOWS);
        put_number(out, topology->protocol);
    }
    put_number(out, topology->node_count);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        put_number(out, node->kind);
        put_number(out, node->guid);
        put_number(out, node->system_guid ^ node->guid);
        put_number(out, node->vendor_id);
        put_number(out, node->device_id);
        code_text(&(Codec){.out = out}, node->description);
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
        if (topology_is_ethernet(topology))
            code_text(&(Codec){.out = out}, port->name);
    }
}

static void decode_node(Codec *codec, Topology *topology)
{
    NodeKind kind = code_number(codec, 0, NODE_AGGREGATION);
    NodeId id = topology_add_node(topology, kind, code_number(codec, 0, UINT64_MAX));
    Node *node = &topology->nodes[id];
    node->system_guid = code_number(codec, 0, UINT64_MAX) ^ node->guid;
    node->vendor_id = code_number(codec, 0, UINT32_MAX);
    node->device_id = code_number(codec, 0, UINT32_MAX);
    node->description = code_required_text(codec, NULL);
    codec->bad |= !g_utf8_validate(node->description, -1, NULL);
    node->name = name_parse(node->description, code_number(codec, 0, 1));
}

static void decode_port(Codec *codec, Topology *topology, uint32_t port_count)
{
    NodeId node = code_number(codec, 0, MOST_FABRIC_NODES);
    unsigned number = code_number(codec, 0, MAX_PORT_NUMBER);
    codec->bad |= node >= topology->node_count || number == 0 ||
                  topology_find_port(topology, node, number) != NO_ID;
    if (codec->bad)
        return;
    PortId id = topology_port(topology, node, number);
    Port *port = &topology->ports[id];
    port->state = code_number(codec, 0, LINK_UP);
    port->peer = (PortId)code_number(codec, 0, port_count) - 1;
    port->guid = code_number(codec, 0, UINT64_MAX) ^ topology->nodes[node].guid;
    port->name = topology_is_ethernet(topology) ? code_text(codec, NULL) : NULL;
    codec->bad |= port->name && !g_utf8_validate(port->name, -1, NULL);
}

Topology *topology_decode(Codec *codec)
{
    Topology *topology = topology_new();
    uint32_t node_count = code_number(codec, 0, PROTOCOL_FOLLOWS);
    if (node_count == PROTOCOL_FOLLOWS) {
        topology->protocol = code_number(codec, 0, PROTOCOL_ETHERNET);
        node_count = code_number(codec, 0, MOST_FABRIC_NODES);
    }
    while (!codec->bad && topology->node_count < node_count)
        decode_node(codec, topology);
    uint32_t port_count = code_number(codec, 0, MOST_FABRIC_PORTS);
    while (!codec->bad && topology->port_count < port_count)
        decode_port(codec, topology, port_count);
    for (PortId id = 0; !codec->bad && id < port_count; id++) {
        const Port *port = &topology->ports[id];
        codec->bad = port->peer != NO_ID &&
                     (port->state != LINK_UP || topology->ports[port->peer].peer != id);
    }
    return topology;
}
