#include "models/fabric/topology.h"

#include "models/base/words.h"

#include <inttypes.h>
#include <string.h>

G_STATIC_ASSERT(sizeof(gpointer) == sizeof(uint64_t)); /* GUIDs serve as hash keys */

Topology *topology_new(void)
{
    Topology *topology = g_rc_box_new0(Topology);
    topology->by_guid = g_hash_table_new(NULL, NULL);
    return topology;
}

Topology *topology_ref(Topology *topology)
{
    return g_rc_box_acquire(topology);
}

static void topology_clear(gpointer data)
{
    Topology *topology = data;
    for (NodeId node = 0; node < topology->node_count; node++)
        g_free(topology->nodes[node].ports);
    g_free(topology->nodes);
    g_free(topology->ports);
    g_hash_table_unref(topology->by_guid);
}

void topology_unref(Topology *topology)
{
    g_rc_box_release_full(topology, topology_clear);
}

/* Arrays double whenever their length reaches a power of two, so they need no capacity field. */
static void *room_for_one_more(void *array, size_t length, size_t element_size)
{
    bool full = (length & (length - 1)) == 0;
    return full ? g_realloc_n(array, MAX(2 * length, 1), element_size) : array;
}

NodeId topology_add_node(Topology *topology, NodeKind kind, uint64_t guid)
{
    NodeId node = topology->node_count++;
    topology->nodes = room_for_one_more(topology->nodes, node, sizeof(Node));
    topology->nodes[node] = (Node){.kind = kind, .description = words_keep("")};
    topology_set_guid(topology, node, guid);
    return node;
}

void topology_set_guid(Topology *topology, NodeId node, uint64_t guid)
{
    topology->nodes[node].guid = guid;
    if (guid && topology_find_guid(topology, guid) == NO_ID)
        g_hash_table_insert(topology->by_guid, GSIZE_TO_POINTER(guid), GUINT_TO_POINTER(node + 1));
}

NodeId topology_find_guid(const Topology *topology, uint64_t guid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(topology->by_guid, GSIZE_TO_POINTER(guid))) - 1;
}

NodeId topology_node(Topology *topology, NodeKind kind, uint64_t guid)
{
    NodeId node = topology_find_guid(topology, guid);
    if (node == NO_ID)
        return topology_add_node(topology, kind, guid);
    if (topology->nodes[node].kind == NODE_UNKNOWN)
        topology->nodes[node].kind = kind;
    return node;
}

void topology_describe(Topology *topology, NodeId node, const char *description)
{
    Node *described = &topology->nodes[node];
    g_autofree char *text = g_utf8_make_valid(description, -1);
    if (g_str_has_suffix(text, SIMULATED_MARK))
        text[strlen(text) - strlen(SIMULATED_MARK)] = '\0';
    described->description = words_keep(text);
    described->name =
        name_parse(text, described->kind == NODE_SWITCH || g_str_has_prefix(text, "MF0;"));
    if (described->kind != NODE_SWITCH && name_is_aggregation_node(text))
        described->kind = NODE_AGGREGATION;
}

static void widen_node(Node *node, unsigned port_count)
{
    if (port_count <= node->port_count)
        return;
    node->ports = g_renew(PortId, node->ports, port_count + 1);
    node->ports[0] = NO_ID;
    while (node->port_count < port_count)
        node->ports[++node->port_count] = NO_ID;
}

PortId topology_port(Topology *topology, NodeId node, unsigned number)
{
    g_assert(number >= 1 && number <= MAX_PORT_NUMBER);
    Node *owner = &topology->nodes[node];
    widen_node(owner, number);
    if (owner->ports[number] == NO_ID) {
        PortId port = topology->port_count++;
        topology->ports = room_for_one_more(topology->ports, port, sizeof(Port));
        topology->ports[port] = (Port){.node = node, .number = number, .peer = NO_ID};
        owner->ports[number] = port;
    }
    return owner->ports[number];
}

void topology_add_down_ports(Topology *topology, NodeId node, unsigned count)
{
    widen_node(&topology->nodes[node], count);
    for (unsigned number = 1; number <= count; number++) {
        PortId port = topology_port(topology, node, number);
        if (topology->ports[port].state == LINK_UNREAD)
            topology->ports[port].state = LINK_DOWN;
    }
}

/* With the room that room_for_one_more takes an array of this length to have. */
static void *copy_with_room(const void *array, size_t length, size_t element_size)
{
    if (length == 0)
        return NULL;
    size_t capacity = (size_t)1 << g_bit_storage(length - 1);
    return memcpy(g_malloc_n(capacity, element_size), array, length * element_size);
}

Topology *topology_copy(const Topology *topology)
{
    Topology *copy = topology_new();
    copy->protocol = topology->protocol;
    copy->node_count = topology->node_count;
    copy->port_count = topology->port_count;
    copy->nodes = copy_with_room(topology->nodes, topology->node_count, sizeof(Node));
    copy->ports = copy_with_room(topology->ports, topology->port_count, sizeof(Port));
    for (NodeId node = 0; node < copy->node_count; node++) {
        Node *same = &copy->nodes[node];
        same->ports = g_memdup2(same->ports, (same->port_count + 1) * sizeof(PortId));
        topology_set_guid(copy, node, same->guid);
    }
    return copy;
}

static void set_end(Port *port, LinkState state, PortId peer)
{
    port->state = state;
    port->peer = peer;
}

void topology_disconnect(Topology *topology, PortId port)
{
    PortId peer = topology->ports[port].peer;
    if (peer != NO_ID)
        set_end(&topology->ports[peer], LINK_DOWN, NO_ID);
    set_end(&topology->ports[port], LINK_DOWN, NO_ID);
}

void topology_connect(Topology *topology, PortId a, PortId b)
{
    topology_disconnect(topology, a);
    topology_disconnect(topology, b);
    set_end(&topology->ports[a], LINK_UP, b);
    set_end(&topology->ports[b], LINK_UP, a);
}

bool topology_is_unplugged(const Topology *topology, NodeId node)
{
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].state != LINK_DOWN)
            return false;
    return topology_next_port(topology, node, 0) != NO_ID;
}

Census topology_census(const Topology *topology)
{
    Census census = {0};
    for (NodeId node = 0; node < topology->node_count; node++) {
        NodeKind kind = topology->nodes[node].kind;
        census.switches += kind == NODE_SWITCH;
        census.adapters += kind == NODE_ADAPTER;
        census.routers += kind == NODE_ROUTER;
        census.aggregation_nodes += kind == NODE_AGGREGATION;
    }
    for (PortId port = 0; port < topology->port_count; port++) {
        PortId peer = topology->ports[port].peer;
        if (peer == NO_ID || peer < port)
            continue;
        if (topology_is_cabled(topology, port))
            census.links++;
        else
            census.aggregation_links++;
    }
    return census;
}
