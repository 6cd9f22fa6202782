#include "models/evidence/merge.h"

#include "models/base/words.h"
#include "models/fabric/ids.h"
#include "models/fabric/match.h"

/* Merging only adds to what is known, so nothing ever leaves these indices. */
struct Merger {
    Snapshot *into;
    NodeIndex *node_index;
    PortId *lid_ports;        /* by LID: the last port that has it, plus 1 */
    GHashTable *module_ports; /* by serial: the only port that has it; NULL until needed */
    GArray *touched;          /* the nodes of the last source, which are yet to be entered */
};

typedef struct {
    Merger *merger;
    Snapshot *into;
    const Snapshot *from;
    const MergeOptions *options;
    NodeId *nodes; /* by id in `from`: the id in `into`, or NO_ID */
    PortId *ports;
    MergeReport report;
} Merge;

static void enter_module(const Merger *merger, PortId port)
{
    const char *serial = snapshot_text(merger->into, FIELD_MODULE_SERIAL, port);
    ids_enter_unique(merger->module_ports, serial, port);
}

static void enter_port(const Merger *merger, PortId port)
{
    unsigned lid = snapshot_lid(merger->into, port);
    if (lid)
        merger->lid_ports[lid] = MAX(merger->lid_ports[lid], port + 1);
    if (merger->module_ports)
        enter_module(merger, port);
}

static void enter_touched(const Merger *merger)
{
    FOR_EACH_VALUE (NodeId, node, merger->touched) {
        if (node == NO_ID)
            continue;
        node_index_update(merger->node_index, node);
        FOR_EACH_PORT (port, merger->into->topology, node)
            enter_port(merger, port);
    }
}

Merger *merger_new(Snapshot *into)
{
    Merger *merger = g_new(Merger, 1);
    *merger = (Merger){into, node_index_new(into->topology), g_new0(PortId, MAX_UNICAST_LID + 1),
                       NULL, g_array_new(FALSE, FALSE, sizeof(NodeId))};
    for (PortId port = 0; port < into->topology->port_count; port++)
        enter_port(merger, port);
    return merger;
}

void merger_free(Merger *merger)
{
    node_index_free(merger->node_index);
    g_free(merger->lid_ports);
    g_clear_pointer(&merger->module_ports, g_hash_table_unref);
    g_array_unref(merger->touched);
    g_free(merger);
}

static bool has_guid(const Topology *topology, NodeId node)
{
    FOR_EACH_PORT (port, topology, node)
        if (topology->ports[port].guid)
            return true;
    return topology->nodes[node].guid != 0;
}

/* LIDs are handed out anew and names repeat, so neither may overrule two GUIDs that differ. */
static bool guids_differ(const Match *match, NodeId from, NodeId to)
{
    return has_guid(match->from, from) && has_guid(match->to, to);
}

static void match_by_lid(const Merge *merge, Match *match)
{
    for (PortId port = 0; port < match->from->port_count; port++) {
        NodeId node = match->from->ports[port].node;
        PortId holder = merge->merger->lid_ports[snapshot_lid(merge->from, port)] - 1;
        if (holder != NO_ID && match->forward[node] == NO_ID &&
            !guids_differ(match, node, match->to->ports[holder].node))
            match_pair(match, node, match->to->ports[holder].node, MATCH_GIVEN);
    }
}

static void match_nodes(Merge *merge)
{
    g_autoptr(Match) match = match_new(merge->from->topology, merge->into->topology);
    match_by_guid_in(match, merge->merger->node_index);
    match_by_lid(merge, match);
    match_by_name_in(match, merge->merger->node_index);
    for (NodeId node = 0; node < match->from->node_count; node++) {
        NodeId counterpart = match->forward[node];
        bool refuted = match->basis[node] == MATCH_NAME && guids_differ(match, node, counterpart);
        merge->nodes[node] = refuted ? NO_ID : counterpart;
    }
}

/* mlxlink's output names no device, but only one port may hold the module that it shows. */
static PortId port_with_same_module(const Merge *merge, PortId port)
{
    Merger *merger = merge->merger;
    const char *serial = snapshot_text(merge->from, FIELD_MODULE_SERIAL, port);
    if (!serial)
        return NO_ID;
    if (!merger->module_ports) {
        merger->module_ports = g_hash_table_new(NULL, NULL);
        for (PortId other = 0; other < merge->into->topology->port_count; other++)
            enter_module(merger, other);
    }
    return ids_lookup(merger->module_ports, serial);
}

static bool is_anonymous(const Topology *topology, NodeId node)
{
    return !has_guid(topology, node) && !topology->nodes[node].name.full;
}

static void place_by_module(Merge *merge, NodeId node)
{
    PortId port = topology_next_port(merge->from->topology, node, 0);
    if (port == NO_ID)
        return;
    merge->ports[port] = port_with_same_module(merge, port);
    if (merge->ports[port] != NO_ID)
        merge->nodes[node] = merge->into->topology->ports[merge->ports[port]].node;
}

static void add_node(Merge *merge, NodeId node)
{
    const Topology *source = merge->from->topology;
    Topology *topology = merge->into->topology;
    merge->nodes[node] = topology_add_node(topology, source->nodes[node].kind, 0);
    PortId port = topology_next_port(source, node, 0);
    unsigned lid = port == NO_ID ? 0 : snapshot_lid(merge->from, port);
    const char *name = lid ? words_intern("lid-%u", lid) : merge->options->origin;
    if (name && source->nodes[node].kind == NODE_UNKNOWN && is_anonymous(source, node))
        topology_describe(topology, merge->nodes[node], name);
}

static void fill_node(Topology *topology, NodeId id, const Node *source)
{
    Node *node = &topology->nodes[id];
    if (node->kind == NODE_UNKNOWN ||
        (node->kind == NODE_ADAPTER && source->kind == NODE_AGGREGATION))
        node->kind = source->kind;
    if (!node->guid)
        topology_set_guid(topology, id, source->guid);
    node->system_guid = node->system_guid ? node->system_guid : source->system_guid;
    node->vendor_id = node->vendor_id ? node->vendor_id : source->vendor_id;
    node->device_id = node->device_id ? node->device_id : source->device_id;
    if (!*node->description || (!node->name.full && source->name.full)) {
        node->description = source->description;
        node->name = source->name;
    }
}

static void place_nodes(Merge *merge)
{
    const Topology *source = merge->from->topology;
    bool closed = !merge->options->wiring || snapshot_number(merge->into, FIELD_WHOLE_FABRIC, 0);
    for (NodeId node = 0; node < source->node_count; node++) {
        if (merge->nodes[node] == NO_ID && is_anonymous(source, node))
            place_by_module(merge, node);
        /* A walk that saw the whole fabric has still not seen an adapter whose link is down. */
        bool out_of_sight = merge->options->wiring && topology_is_unplugged(source, node) &&
                            snapshot_known(merge->from, FIELD_HOST_ADAPTERS, node);
        if (merge->nodes[node] == NO_ID && (!closed || out_of_sight))
            add_node(merge, node);
        if (merge->nodes[node] == NO_ID)
            merge->report.unmatched++;
        else if (merge->options->wiring)
            fill_node(merge->into->topology, merge->nodes[node], &source->nodes[node]);
    }
}

static void place_ports(Merge *merge)
{
    Topology *topology = merge->into->topology;
    for (PortId port = 0; port < merge->from->topology->port_count; port++) {
        const Port *source = &merge->from->topology->ports[port];
        NodeId node = merge->nodes[source->node];
        if (node == NO_ID || merge->ports[port] != NO_ID)
            continue;
        merge->ports[port] = merge->options->wiring
                                 ? topology_port(topology, node, source->number)
                                 : topology_find_port(topology, node, source->number);
        if (!merge->options->wiring)
            continue;
        Port *placed = &topology->ports[merge->ports[port]];
        placed->guid = placed->guid ? placed->guid : source->guid;
        placed->name = placed->name ? placed->name : source->name;
    }
}

static bool is_free(const Port *port)
{
    return port->peer == NO_ID && port->state != LINK_DOWN;
}

static void merge_link(Merge *merge, PortId source_port)
{
    Topology *topology = merge->into->topology;
    const Port *source = &merge->from->topology->ports[source_port];
    PortId port = merge->ports[source_port];
    PortId peer = source->peer == NO_ID ? NO_ID : merge->ports[source->peer];
    Port *end = &topology->ports[port];
    if (peer != NO_ID && peer != port && is_free(end) && is_free(&topology->ports[peer]))
        topology_connect(topology, port, peer);
    else if (end->state == LINK_UNREAD && source->peer == NO_ID)
        end->state = source->state;
    else if (source->state != LINK_UNREAD && end->state != LINK_UNREAD)
        merge->report.conflicts +=
            end->state != source->state || (peer != NO_ID && end->peer != peer);
}

static size_t target_row(const Merge *merge, Field field, size_t row)
{
    Scope scope = FIELDS[field].scope;
    if (scope == SCOPE_FABRIC)
        return 0;
    uint32_t id = scope == SCOPE_NODE ? merge->nodes[row]
                                      : merge->ports[scope == SCOPE_LANE ? row / LANES : row];
    if (id == NO_ID)
        return SIZE_MAX;
    return scope == SCOPE_LANE ? lane_row(id, row % LANES) : id;
}

static void merge_column(Merge *merge, Field field)
{
    size_t rows = MIN(snapshot_rows(merge->from, field), merge->from->columns[field].capacity);
    for (size_t row = 0; row < rows; row++) {
        size_t target =
            snapshot_known(merge->from, field, row) ? target_row(merge, field, row) : SIZE_MAX;
        if (target == SIZE_MAX)
            continue;
        Cell cell = merge->from->columns[field].cells[row];
        if (field == FIELD_TOOL_ERRORS && snapshot_has(merge->into, field))
            cell.text = words_intern("%s%s", snapshot_text(merge->into, field, 0), cell.text);
        bool larger = FIELDS[field].type == TYPE_COUNTER &&
                      cell.number > snapshot_number(merge->into, field, target);
        if (larger || field == FIELD_TOOL_ERRORS || !snapshot_known(merge->into, field, target))
            snapshot_set_cell(merge->into, field, target, cell);
    }
}

MergeReport merger_add(Merger *merger, const Snapshot *from, const MergeOptions *options)
{
    enter_touched(merger);
    NodeId *nodes = (void *)g_array_set_size(merger->touched, from->topology->node_count)->data;
    g_autofree PortId *ports = ids_new(from->topology->port_count);
    Merge merge = {merger, merger->into, from, options, nodes, ports, {0}};
    if (options->wiring && merger->into->topology->node_count == 0)
        merger->into->topology->protocol = from->topology->protocol;
    match_nodes(&merge);
    place_nodes(&merge);
    place_ports(&merge);
    for (PortId port = 0; options->wiring && port < from->topology->port_count; port++)
        if (ports[port] != NO_ID)
            merge_link(&merge, port);
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (!options->fields || options->fields[field])
            merge_column(&merge, field);
    return merge.report;
}

MergeReport snapshot_merge(Snapshot *into, const Snapshot *from, const MergeOptions *options)
{
    g_autoptr(Merger) merger = merger_new(into);
    return merger_add(merger, from, options);
}
