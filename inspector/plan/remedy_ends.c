/* The ends of cables that are to be there, whether the fabric shows them now or not. */
#include "inspector/plan/remedy.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"

End works_end(const Works *works, PortId port)
{
    const Port *end = &works->survey->topology->ports[port];
    return (End){.node = end->node, .number = end->number};
}

PortId works_port(const Works *works, End end)
{
    const Topology *topology = works->survey->topology;
    return end.node < topology->node_count ? topology_find_port(topology, end.node, end.number)
                                           : NO_ID;
}

const char *works_label(const Works *works, End end)
{
    if (works_port(works, end) != NO_ID)
        return topology_port_label(works->survey->topology, works_port(works, end));
    Node node = *works_node(works, end.node);
    node.port_count = 0;
    Port port = {.number = end.number};
    return topology_port_label(&(Topology){&node, &port, .node_count = 1, .port_count = 1}, 0);
}

/* Port 0 stands for a switch itself. */
static gpointer place_key(const char *name, unsigned port)
{
    return (gpointer)words_intern("%s:%u", name ? name : "", port);
}

static const char *serial_at(const Works *works, const Node *node, unsigned port)
{
    const Asset *asset = g_hash_table_lookup(works->scheduled, place_key(node->name.exact, port));
    asset = asset ? asset : g_hash_table_lookup(works->scheduled, place_key(node->name.key, port));
    return asset && names_fit(asset->device, node->name.full) ? asset->serial : NULL;
}

static const char *scheduled_serial(const Works *works, const Node *node, unsigned port)
{
    const GArray *schedule = works->survey->evidence->papers.schedule;
    bool indexed = g_hash_table_size(works->scheduled) > 0;
    for (unsigned i = 0; !indexed && i < length_of(schedule); i++) {
        Asset *asset = &g_array_index(schedule, Asset, i);
        if (!asset->device)
            continue;
        NodeName name = name_parse(asset->device, false);
        unsigned number =
            asset->kind == ASSET_SWITCH || asset->kind == ASSET_ADAPTER ? 0 : MAX(asset->port, 1);
        g_hash_table_insert(works->scheduled, place_key(name.key, number), asset);
        g_hash_table_insert(works->scheduled, place_key(name.exact, number), asset);
    }
    const char *serial = serial_at(works, node, port);
    if (!serial && port > 1 && device_cage(node, port - 1) == device_cage(node, port))
        serial = serial_at(works, node, port - 1);
    return serial;
}

NodeId works_add_newcomer(Works *works, Newcomer newcomer)
{
    const Topology *topology = works->survey->topology;
    newcomer.like = works_healthy_node(works, &newcomer.node);
    newcomer.serial = scheduled_serial(works, &newcomer.node, 0);
    if (newcomer.like != NO_ID) {
        newcomer.node.vendor_id = topology->nodes[newcomer.like].vendor_id;
        newcomer.node.device_id = topology->nodes[newcomer.like].device_id;
    }
    if (topology_find_guid(topology, newcomer.node.guid) != NO_ID)
        newcomer.node.guid = 0;
    g_array_append_val(works->newcomers, newcomer);
    return topology->node_count + works->newcomers->len - 1;
}

/* A plan may spell a host otherwise than the host does, and the adapter must rejoin its own. */
static void name_as_its_host_does(const Survey *survey, NodeId planned, Node *adapter)
{
    const Layout *plan = survey->comparison->layout;
    const Position *position = &plan->positions[planned];
    for (unsigned rail = 0; position->host != NO_ID && position->rail >= 0 && rail < plan->rails;
         rail++) {
        NodeId sibling = plan->hosts[position->host].adapters[rail];
        NodeId seen = sibling == NO_ID ? NO_ID : survey->comparison->match->forward[sibling];
        if (seen == NO_ID || survey->layout->positions[seen].host == NO_ID)
            continue;
        const Host *host = &survey->layout->hosts[survey->layout->positions[seen].host];
        bool vacant = host->adapters[position->rail] == NO_ID && host->devices[position->rail];
        const char *device = vacant ? host->devices[position->rail] : adapter->name.device;
        adapter->description = words_intern("%s %s", host->name, device ? device : "");
        adapter->name = name_parse(adapter->description, false);
        return;
    }
}

NodeId works_planned_node(Works *works, NodeId planned)
{
    const Comparison *comparison = works->survey->comparison;
    if (comparison->match->forward[planned] != NO_ID)
        return comparison->match->forward[planned];
    if (!works->newcomer_for[planned]) {
        PortId first = topology_next_port(comparison->match->from, planned, 0);
        Newcomer newcomer = {comparison->match->from->nodes[planned],
                             .lid = first == NO_ID ? 0 : snapshot_lid(comparison->design, first),
                             .lost = comparison->switch_fates[planned] == FATE_MISSING};
        name_as_its_host_does(works->survey, planned, &newcomer.node);
        works->newcomer_for[planned] = works_add_newcomer(works, newcomer);
    }
    return works->newcomer_for[planned];
}

End works_planned_end(Works *works, PortId planned)
{
    const Port *end = &works->survey->comparison->match->from->ports[planned];
    return (End){works_planned_node(works, end->node), end->number, .guid = end->guid};
}

/* The port of the design that an end is, or NO_ID. */
static PortId planned_port(const Works *works, End end)
{
    const Comparison *comparison = works->survey->comparison;
    if (!comparison || end.node >= works->survey->topology->node_count)
        return NO_ID;
    NodeId node = comparison->match->backward[end.node];
    return node == NO_ID ? NO_ID : topology_find_port(comparison->match->from, node, end.number);
}

Edit works_new_cable(const Works *works, End near, End far)
{
    PortId like = works_healthy_link(works, near, far);
    Edit edit = {EDIT_PLUG, .plug = {.ends = {near, far}, {like, like}}};
    if (like != NO_ID)
        edit.plug.like[1] = works->survey->topology->ports[like].peer;
    for (End *end = edit.plug.ends; end < edit.plug.ends + 2; end++) {
        if (snapshot_has(works->survey->snapshot, FIELD_MODULE_SERIAL))
            end->serial = scheduled_serial(works, works_node(works, end->node), end->number);
        PortId planned = planned_port(works, *end);
        if (planned == NO_ID ||
            !topology_is_cabled(works->survey->comparison->match->from, planned))
            continue;
        const Snapshot *design = works->survey->comparison->design;
        edit.plug.width = snapshot_link_number(design, FIELD_WIDTH, planned);
        edit.plug.speed = snapshot_link_number(design, FIELD_SPEED, planned);
    }
    return edit;
}

void works_equip_switch(Works *works, GArray *edits, NodeId node)
{
    const Topology *topology = works->survey->topology;
    NodeId like = g_array_index(works->newcomers, Newcomer, node - topology->node_count).like;
    if (like == NO_ID)
        return;
    FOR_EACH_PORT (port, topology, like) {
        PortId peer = topology->ports[port].peer;
        if (peer == NO_ID || topology_is_cabled(topology, port))
            continue;
        Newcomer aggregator = {.node = *topology_owner(topology, peer)};
        const End own = {node, .number = topology->ports[port].number};
        const End far = {works_add_newcomer(works, aggregator), .number = 1};
        Edit edit = {EDIT_PLUG, .plug = {.ends = {own, far}, {port, peer}}};
        g_array_append_val(edits, edit);
    }
}
