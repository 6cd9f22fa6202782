/* Discovery by libibnetdisc, turned into a snapshot. */
#include "inspector/collect/attributes.h"
#include "inspector/collect/local_ports.h"
#include "inspector/collect/stages.h"

#include <infiniband/ibnetdisc.h>

/* A lost request leaves a port out or blank, and a silent or repeated device a link with one end.
 */
static bool has_loose_end(const ibnd_node_t *node)
{
    bool is_switch = node->type == IB_NODE_SWITCH;
    bool has_port = false;
    for (int number = !is_switch; number <= node->numports; number++) {
        const ibnd_port_t *port = node->ports[number];
        has_port |= port && attribute_field(port->info, IB_PORT_PHYS_STATE_F) != 0;
        bool up = port && number > 0 &&
                  attribute_field(port->info, IB_PORT_PHYS_STATE_F) == PHYS_STATE_LINK_UP;
        if ((is_switch && !port) || (port && port->remoteport && !up) ||
            (up && (!port->remoteport || port->remoteport->remoteport != port)))
            return true;
    }
    return !has_port || !*node->nodedesc || node->numports > MAX_PORT_NUMBER;
}

static void add_node(Snapshot *snapshot, const ibnd_node_t *discovered)
{
    NodeId node = attributes_add_node(snapshot, discovered->info, discovered->nodedesc);
    bool is_switch = discovered->type == IB_NODE_SWITCH;
    for (int number = 1; number <= discovered->numports; number++) {
        const ibnd_port_t *end = discovered->ports[number];
        if (!end)
            continue;
        PortId port = topology_port(snapshot->topology, node, number);
        snapshot->topology->ports[port].guid = is_switch ? 0 : end->guid;
        attributes_add_port(snapshot, port, end->info,
                            is_switch ? discovered->ports[0]->info : end->info);
    }
}

static PortId port_of(const Topology *topology, const ibnd_port_t *discovered)
{
    return topology_find_port(topology, topology_find_guid(topology, discovered->node->guid),
                              discovered->portnum);
}

static void add_links(Topology *topology, const ibnd_node_t *discovered)
{
    for (int number = 1; number <= discovered->numports; number++) {
        const ibnd_port_t *end = discovered->ports[number];
        if (!end || !end->remoteport)
            continue;
        PortId near = port_of(topology, end);
        PortId far = port_of(topology, end->remoteport);
        if (near != NO_ID && far != NO_ID && near != far)
            topology_connect(topology, near, far);
    }
}

/* NULL if the fabric has a loose end. */
static Snapshot *snapshot_of(const ibnd_fabric_t *fabric)
{
    for (const ibnd_node_t *node = fabric->nodes; node; node = node->next)
        if (has_loose_end(node))
            return NULL;
    Snapshot *snapshot = snapshot_new(NULL);
    for (const ibnd_node_t *node = fabric->nodes; node; node = node->next)
        add_node(snapshot, node);
    for (const ibnd_node_t *node = fabric->nodes; node; node = node->next)
        add_links(snapshot->topology, node);
    return snapshot;
}

/* The nearest switch knows the highest LID in use, unless no subnet manager has told it. */
bool collect_is_too_large(void)
{
    g_autoptr(Querier) querier = querier_open(NULL);
    ib_portid_t route = {0};
    uint8_t data[IB_SMP_DATA_SIZE];
    if (!querier || !query_subnet(querier, &route, IB_ATTR_NODE_INFO, 0, data))
        return false;
    if (attribute_field(data, IB_NODE_TYPE_F) != IB_NODE_SWITCH)
        route.drpath.p[++route.drpath.cnt] = attribute_field(data, IB_NODE_LOCAL_PORT_F);
    return query_subnet(querier, &route, IB_ATTR_SWITCH_INFO, 0, data) &&
           attribute_field(data, IB_SW_LINEAR_FDB_TOP_F) > MOST_DISCOVERED_LIDS;
}

Snapshot *collect_discover(void)
{
    ibnd_config_t config = {0}; /* the defaults; NULL would crash the library */
    LocalPorts local;
    if (!local_ports_find(NULL, 0, &local, NULL))
        return NULL;
    ibnd_fabric_t *fabric =
        ibnd_discover_fabric(local.subnet.ca, local.subnet.number, NULL, &config);
    Snapshot *snapshot = fabric && fabric->nodes ? snapshot_of(fabric) : NULL;
    ibnd_destroy_fabric(fabric);
    return snapshot;
}
