/* Discovery by directed routes, breadth first, for a fabric that libibnetdisc could not read whole
 * or would be slow on, and wherever a rate or keys must be kept to.
 * It trusts no GUID: a switch that seems to be known must lead back the way that it was reached. */
#include "inspector/collect/attributes.h"
#include "inspector/collect/stages.h"

enum { ROUNDS = 3 };

typedef struct {
    Querier *querier;
    const Keys *keys;
    Snapshot *snapshot;
    Topology *topology;
    GArray *routes; /* of ib_portid_t, by NodeId */
    Pace *pace;
} Walk;

typedef struct {
    ib_portid_t route;
    uint8_t info[IB_SMP_DATA_SIZE];
    uint64_t guid;
    uint64_t key;  /* the M_Key that it answered to */
    unsigned port; /* by which the request came in */
    bool is_switch;
} NodeReply;

static bool ask_node_info(const Walk *walk, ib_portid_t route, NodeReply *seen)
{
    seen->route = route;
    if (!query_subnet(walk->querier, &route, IB_ATTR_NODE_INFO, 0, seen->info))
        return false;
    seen->guid = attribute_guid(seen->info, IB_NODE_GUID_F);
    seen->port = attribute_field(seen->info, IB_NODE_LOCAL_PORT_F);
    seen->is_switch = attribute_field(seen->info, IB_NODE_TYPE_F) == IB_NODE_SWITCH;
    return seen->port <= MAX_PORT_NUMBER;
}

/* Asks who is at the far end of a port. */
static bool ask_beyond(const Walk *walk, PortId port, NodeReply *seen)
{
    const Port *end = &walk->topology->ports[port];
    ib_portid_t route = g_array_index(walk->routes, ib_portid_t, end->node);
    if (route.drpath.cnt + 1 >= IB_SUBNET_PATH_HOPS_MAX)
        return false;
    route.drpath.p[++route.drpath.cnt] = end->number;
    uint64_t tries[MOST_KEYS_TRIED];
    unsigned count =
        keys_beyond(walk->keys, collect_port_guid(walk->topology, port), end->number, tries);
    for (unsigned i = 0; i < count; i++) {
        if (i > 0)
            querier_take_silences(walk->querier); /* those were the wrong key's */
        querier_use_key(walk->querier, seen->key = tries[i]);
        if (ask_node_info(walk, route, seen))
            return seen->port > 0;
    }
    return false;
}

/* A device that has given its NodeInfo is there, so what it then fails to give was lost on the way.
 * Without its name or a port's state the topology would be wrong, which is worth more tries. */
static bool ask_with_retries(const Walk *walk, ib_portid_t *route, unsigned attribute,
                             unsigned modifier, uint8_t *data)
{
    for (unsigned round = 0; round < ROUNDS; round++)
        if (query_subnet(walk->querier, route, attribute, modifier, data))
            return true;
    return false;
}

static void read_switch_ports(const Walk *walk, NodeId node, ib_portid_t route)
{
    uint8_t address[IB_SMP_DATA_SIZE];
    uint8_t info[IB_SMP_DATA_SIZE];
    bool addressed = ask_with_retries(walk, &route, IB_ATTR_PORT_INFO, 0, address);
    FOR_EACH_PORT (port, walk->topology, node)
        if (ask_with_retries(walk, &route, IB_ATTR_PORT_INFO, walk->topology->ports[port].number,
                             info))
            attributes_add_port(walk->snapshot, port, info, addressed ? address : NULL);
}

static void read_end_port(const Walk *walk, NodeId node, NodeReply *seen)
{
    uint8_t info[IB_SMP_DATA_SIZE];
    PortId port = topology_port(walk->topology, node, MAX(seen->port, 1));
    walk->topology->ports[port].guid = attribute_guid(seen->info, IB_NODE_PORT_GUID_F);
    if (ask_with_retries(walk, &seen->route, IB_ATTR_PORT_INFO, seen->port, info))
        attributes_add_port(walk->snapshot, port, info, info);
}

static NodeId add_node(const Walk *walk, NodeReply *seen)
{
    uint8_t description[IB_SMP_DATA_SIZE + 1] = {0};
    ask_with_retries(walk, &seen->route, IB_ATTR_NODE_DESC, 0, description);
    NodeId node = attributes_add_node(walk->snapshot, seen->info, (const char *)description);
    g_array_append_val(walk->routes, seen->route);
    if (seen->is_switch)
        read_switch_ports(walk, node, seen->route);
    return node;
}

/* Whether what was seen beyond `from` can be the known node `candidate`. */
static bool is_same_device(const Walk *walk, NodeId candidate, PortId from, const NodeReply *seen)
{
    const Topology *topology = walk->topology;
    PortId port = topology_find_port(topology, candidate, seen->port);
    if (topology->nodes[candidate].guid != seen->guid ||
        topology->nodes[candidate].system_guid !=
            attribute_guid(seen->info, IB_NODE_SYSTEM_GUID_F) ||
        (topology->nodes[candidate].kind == NODE_SWITCH) != seen->is_switch)
        return false;
    if (port == NO_ID)
        return !seen->is_switch; /* another port of the same adapter */
    if (port == from || topology->ports[port].peer != NO_ID ||
        topology->ports[port].state == LINK_DOWN)
        return false;
    NodeReply back;
    bool answered = seen->is_switch && ask_beyond(walk, port, &back);
    querier_take_silences(walk->querier); /* those were the near end's, and it has been charged */
    return !answered || (back.guid == topology_owner(topology, from)->guid &&
                         back.port == topology->ports[from].number);
}

static NodeId recognise(const Walk *walk, PortId from, const NodeReply *seen)
{
    NodeId node = topology_find_guid(walk->topology, seen->guid);
    while (node < walk->topology->node_count && !is_same_device(walk, node, from, seen))
        node++;
    return node < walk->topology->node_count ? node : NO_ID;
}

static void follow(const Walk *walk, PortId from)
{
    pace_report(walk->pace, "Finding devices", walk->topology->node_count, 0);
    NodeReply seen;
    bool answered = ask_beyond(walk, from, &seen);
    unsigned silences = querier_take_silences(walk->querier);
    if (walk->pace->stopped) /* nobody asked, so the far end must not seem to be silent */
        walk->topology->ports[from].state = LINK_UNREAD;
    if (!answered)
        return;
    NodeId node = recognise(walk, from, &seen);
    querier_use_key(walk->querier, seen.key);
    node = node == NO_ID ? add_node(walk, &seen) : node;
    if (!seen.is_switch)
        read_end_port(walk, node, &seen);
    topology_connect(walk->topology, from, topology_port(walk->topology, node, seen.port));
    collect_add_silences(walk->snapshot, node, silences + querier_take_silences(walk->querier));
}

Snapshot *collect_walk(Querier *querier)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(ib_portid_t));
    const Walk walk = {querier, querier_subnet_keys(querier), snapshot, snapshot->topology,
                       routes,  querier_pace(querier)};
    NodeReply self;
    if (!ask_node_info(&walk, (ib_portid_t){0}, &self))
        return NULL;
    add_node(&walk, &self);
    if (!self.is_switch)
        read_end_port(&walk, 0, &self);
    collect_add_silences(snapshot, 0, querier_take_silences(querier));

    const Topology *topology = walk.topology;
    for (NodeId node = 0; node < MIN(topology->node_count, MAX_UNICAST_LID); node++)
        FOR_EACH_PORT (port, topology, node)
            if (topology->ports[port].state == LINK_UP && topology->ports[port].peer == NO_ID)
                follow(&walk, port);
    return g_steal_pointer(&snapshot);
}
