/* The ends of cables that are to be there, whether the fabric shows them now or not. */
#include "inspector/repair/steps/builder.h"

#include "inspector/survey/listed_adapters.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"

const char *builder_label(const StepBuilder *builder, End end)
{
    if (builder_port(builder, end) != NO_ID)
        return topology_port_label(builder->survey->topology, builder_port(builder, end));
    Node node = *builder_node(builder, end.node);
    node.port_count = 0;
    Port port = {.number = end.number, .name = end.name};
    return topology_port_label(&(Topology){&node, &port, .node_count = 1, .port_count = 1}, 0);
}

/* Port 0 stands for a switch itself. */
static gpointer place_key(const char *name, unsigned port)
{
    return (gpointer)words_intern("%s:%u", name ? name : "", port);
}

static const char *serial_at(const StepBuilder *builder, const Node *node, unsigned port)
{
    const Asset *asset = g_hash_table_lookup(builder->scheduled, place_key(node->name.exact, port));
    asset =
        asset ? asset : g_hash_table_lookup(builder->scheduled, place_key(node->name.key, port));
    return asset && names_fit(asset->device, node->name.full) ? asset->serial : NULL;
}

static const char *scheduled_serial(const StepBuilder *builder, const Node *node, unsigned port)
{
    const GArray *schedule = builder->survey->evidence->papers.schedule;
    bool indexed = g_hash_table_size(builder->scheduled) > 0;
    for (unsigned i = 0; !indexed && i < length_of(schedule); i++) {
        Asset *asset = &g_array_index(schedule, Asset, i);
        if (!asset->device)
            continue;
        NodeName name = name_parse(asset->device, false);
        unsigned number =
            asset->kind == ASSET_SWITCH || asset->kind == ASSET_ADAPTER ? 0 : MAX(asset->port, 1);
        g_hash_table_insert(builder->scheduled, place_key(name.key, number), asset);
        g_hash_table_insert(builder->scheduled, place_key(name.exact, number), asset);
    }
    const char *serial = serial_at(builder, node, port);
    if (!serial && port > 1 && device_cage(node, port - 1) == device_cage(node, port))
        serial = serial_at(builder, node, port - 1);
    return serial;
}

NodeId builder_add_device(StepBuilder *builder, AddedDevice added)
{
    const Topology *topology = builder->survey->topology;
    NodeId listed =
        added.node.kind == NODE_ADAPTER ? listed_adapter(topology, added.node.name.full) : NO_ID;
    if (listed != NO_ID)
        return listed;
    added.like = builder_healthy_node(builder, &added.node);
    if (added.like == NO_ID) /* it is the only one of its model */
        added.like = builder_healthy_node(builder, &(Node){.kind = added.node.kind});
    added.serial = scheduled_serial(builder, &added.node, 0);
    if (added.like != NO_ID) {
        added.node.vendor_id = topology->nodes[added.like].vendor_id;
        added.node.device_id =
            added.node.device_id ? added.node.device_id : topology->nodes[added.like].device_id;
    }
    if (topology_find_guid(topology, added.node.guid) != NO_ID)
        added.node.guid = 0;
    g_array_append_val(builder->added_devices, added);
    return topology->node_count + builder->added_devices->len - 1;
}

/* A design may spell a host otherwise than the host does, and the adapter must rejoin its own. */
static void name_as_its_host_does(const Survey *survey, NodeId planned, Node *adapter)
{
    const Match *match = survey->comparison->match;
    const char *planned_host = adapter->name.host;
    int rail = survey->comparison->layout->positions[planned].rail;
    for (NodeId sibling = 0;
         adapter->kind == NODE_ADAPTER && planned_host && sibling < match->from->node_count;
         sibling++) {
        NodeId seen =
            match->from->nodes[sibling].name.host == planned_host ? match->forward[sibling] : NO_ID;
        if (seen == NO_ID)
            continue;
        const Node *mate = &survey->topology->nodes[seen];
        uint32_t index = survey->layout->positions[seen].host;
        const Host *host = index == NO_ID || rail == NO_RAIL ? NULL : &survey->layout->hosts[index];
        bool vacant = host && survey->layout->rails == survey->comparison->layout->rails &&
                      host->adapters[rail] == NO_ID && host->devices[rail];
        const char *device = vacant ? host->devices[rail] : adapter->name.device;
        adapter->description = mate->name.full
                                   ? words_intern("%s %s", mate->name.host, device ? device : "")
                                   : mate->description;
        adapter->name = name_parse(adapter->description, false);
        if (mate->name.full)
            return;
    }
}

/* A sheet names no models, but its speeds tell a device of an older generation. 0 for any. */
static uint32_t planned_model(const Survey *survey, NodeId planned)
{
    const Snapshot *design = survey->comparison->design;
    const Node *node = &design->topology->nodes[planned];
    Speed speed = SPEED_UNKNOWN;
    FOR_EACH_PORT (port, design->topology, planned)
        speed = MAX(speed, snapshot_link_number(design, FIELD_SPEED, port));
    bool has_models = survey->topology->node_count > 0 && survey->topology->nodes[0].device_id;
    return node->device_id || !speed || !has_models
               ? node->device_id
               : device_for(design->topology->protocol, node->kind, speed)->device_id;
}

NodeId builder_planned_node(StepBuilder *builder, NodeId planned)
{
    const Comparison *comparison = builder->survey->comparison;
    if (comparison->match->forward[planned] != NO_ID)
        return comparison->match->forward[planned];
    if (!builder->added_for[planned]) {
        PortId first = topology_next_port(comparison->match->from, planned, 0);
        AddedDevice added = {comparison->match->from->nodes[planned],
                             .lid = first == NO_ID ? 0 : snapshot_lid(comparison->design, first),
                             .lost = comparison->switch_fates[planned] == FATE_MISSING,
                             .above_leaves = comparison->layout->positions[planned].tier > 1};
        name_as_its_host_does(builder->survey, planned, &added.node);
        added.node.device_id = planned_model(builder->survey, planned);
        builder->added_for[planned] = builder_add_device(builder, added);
    }
    return builder->added_for[planned];
}

End builder_planned_end(StepBuilder *builder, PortId planned)
{
    const Port *end = &builder->survey->comparison->match->from->ports[planned];
    return (End){builder_planned_node(builder, end->node), end->number, .guid = end->guid,
                 .name = end->name};
}

/* The port of the design that an end is, or NO_ID. */
static PortId planned_port(const StepBuilder *builder, End end)
{
    const Comparison *comparison = builder->survey->comparison;
    if (!comparison || end.node >= builder->survey->topology->node_count)
        return NO_ID;
    NodeId node = comparison->match->backward[end.node];
    return node == NO_ID ? NO_ID : topology_find_port(comparison->match->from, node, end.number);
}

Edit builder_new_cable(const StepBuilder *builder, End near, End far)
{
    PortId like = builder_healthy_link(builder, near, far);
    Edit edit = {EDIT_PLUG, .plug = {.ends = {near, far}, {like, like}}};
    if (like != NO_ID)
        edit.plug.like[1] = builder->survey->topology->ports[like].peer;
    for (End *end = edit.plug.ends; end < edit.plug.ends + 2; end++) {
        if (snapshot_has(builder->survey->snapshot, FIELD_MODULE_SERIAL))
            end->serial = scheduled_serial(builder, builder_node(builder, end->node), end->number);
        PortId planned = planned_port(builder, *end);
        if (planned == NO_ID ||
            !topology_is_cabled(builder->survey->comparison->match->from, planned))
            continue;
        const Snapshot *design = builder->survey->comparison->design;
        edit.plug.width = snapshot_link_number(design, FIELD_WIDTH, planned);
        edit.plug.speed = snapshot_link_number(design, FIELD_SPEED, planned);
    }
    return edit;
}

void builder_equip_switch(StepBuilder *builder, GArray *edits, NodeId node)
{
    const Topology *topology = builder->survey->topology;
    NodeId like =
        g_array_index(builder->added_devices, AddedDevice, node - topology->node_count).like;
    if (like == NO_ID)
        return;
    FOR_EACH_PORT (port, topology, like) {
        PortId peer = topology->ports[port].peer;
        if (peer == NO_ID || topology_is_cabled(topology, port))
            continue;
        AddedDevice aggregator = {.node = *topology_owner(topology, peer)};
        const End own = {node, .number = topology->ports[port].number};
        const End far = {builder_add_device(builder, aggregator), .number = 1};
        Edit edit = {EDIT_PLUG, .plug = {.ends = {own, far}, {port, peer}}};
        g_array_append_val(edits, edit);
    }
}
