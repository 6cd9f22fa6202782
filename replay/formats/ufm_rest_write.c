/* A snapshot as UFM's /ufmRest/resources would give it. A system is a switch, or all the adapters
 * of a host. Keys that a snapshot cannot fill, such as addresses and alarms, are left out. */
#include "replay/formats/ufm_rest.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/wire.h"
#include "replay/io/json.h"

typedef struct {
    const Snapshot *snapshot;
    const Topology *topology;
    const UfmQuery *query;
    NodeId *systems; /* by node: the first node of its system */
    NodeId *mates;   /* by node: the next node of its system, or NO_ID */
} Writer;

static void put_text(json_t *record, const char *key, const char *text)
{
    json_object_set_new(record, key, json_text(text ? text : "N/A"));
}

static void put_reading(json_t *record, const char *key, const Writer *writer, Field field,
                        size_t row)
{
    put_text(record, key, snapshot_text(writer->snapshot, field, row));
}

static void put_number(json_t *record, const char *key, uint64_t number)
{
    json_object_set_new(record, key, json_integer((json_int_t)number));
}

static bool is_switch(const Writer *writer, PortId port)
{
    return topology_owner(writer->topology, port)->kind == NODE_SWITCH;
}

static const char *guid_text(uint64_t guid)
{
    return words_intern("%016" G_GINT64_MODIFIER "x", guid);
}

static const char *port_guid(const Writer *writer, PortId port)
{
    uint64_t own = is_switch(writer, port) ? 0 : writer->topology->ports[port].guid;
    return guid_text(own ? own : topology_owner(writer->topology, port)->guid);
}

static const char *port_name(const Writer *writer, PortId port)
{
    return words_intern("%s_%u", port_guid(writer, port), writer->topology->ports[port].number);
}

static const char *system_guid(const Writer *writer, PortId port)
{
    NodeId system = writer->systems[writer->topology->ports[port].node];
    return guid_text(writer->topology->nodes[system].guid);
}

static const char *system_name(const Node *node)
{
    const char *name = node->kind == NODE_SWITCH ? node->name.full : node->name.host;
    return name ? name : node->description;
}

static const char *panel_name(const Writer *writer, PortId port)
{
    unsigned number = writer->topology->ports[port].number;
    const char *label = device_panel_label(topology_owner(writer->topology, port), number);
    return label ? label : words_intern("%u", number);
}

static const char *port_description(const Writer *writer, PortId port)
{
    const Node *owner = topology_owner(writer->topology, port);
    return is_switch(writer, port)
               ? words_intern("%s:%s", system_name(owner), panel_name(writer, port))
               : owner->description;
}

static const char *width_text(const Writer *writer, PortId port)
{
    unsigned lanes = snapshot_number(writer->snapshot, FIELD_WIDTH, port);
    return lanes ? words_intern("%ux", lanes) : NULL;
}

static void put_cable(json_t *record, const Writer *writer, PortId port)
{
    if (!writer->query->cable_info)
        return;
    json_t *cable = json_object();
    if (snapshot_known(writer->snapshot, FIELD_MODULE_SERIAL, port)) {
        put_reading(cable, "part_number", writer, FIELD_MODULE_PART, port);
        put_reading(cable, "serial_number", writer, FIELD_MODULE_SERIAL, port);
    }
    json_object_set_new(record, "cable_info", cable);
}

static void put_peer(json_t *record, const Writer *writer, PortId peer)
{
    const Node *owner = topology_owner(writer->topology, peer);
    put_text(record, "peer", port_name(writer, peer));
    put_text(record, "peer_guid", port_guid(writer, peer));
    put_number(record, "peer_lid", snapshot_lid(writer->snapshot, peer));
    put_text(record, "peer_node_guid", guid_text(owner->guid));
    put_text(record, "peer_node_name", system_name(owner));
    put_text(record, "peer_node_description", port_description(writer, peer));
    put_text(record, "peer_port_dname", panel_name(writer, peer));
}

static json_t *port_record(const Writer *writer, PortId port)
{
    static const char *const STATES[] = {NULL, "Down", "Initialize", "Armed", "Active"};
    static const char *const PHYSICAL[] = {[LINK_DOWN] = "Polling", [LINK_UP] = "Link Up"};
    const Snapshot *snapshot = writer->snapshot;
    const Port *end = &writer->topology->ports[port];
    uint64_t state = end->state == LINK_DOWN ? PORT_STATE_DOWN
                                             : snapshot_number(snapshot, FIELD_LOGICAL_STATE, port);
    Speed speed = snapshot_number(snapshot, FIELD_SPEED, port);
    json_t *record = json_object();
    put_text(record, "name", port_name(writer, port));
    put_text(record, "guid", port_guid(writer, port));
    put_number(record, "number", end->number);
    put_text(record, "dname", panel_name(writer, port));
    put_text(record, "description",
             is_switch(writer, port) ? "Switch IB Port" : "Computer IB Port");
    put_text(record, "node_description", port_description(writer, port));
    put_text(record, "systemID", system_guid(writer, port));
    put_text(record, "system_name", system_name(topology_owner(writer->topology, port)));
    put_number(record, "lid", snapshot_lid(snapshot, port));
    put_text(record, "logical_state", state < G_N_ELEMENTS(STATES) ? STATES[state] : NULL);
    put_text(record, "physical_state", PHYSICAL[end->state]);
    put_text(record, "active_speed", speed ? speed_name(speed) : NULL);
    put_text(record, "active_width", width_text(writer, port));
    if (snapshot_known(snapshot, FIELD_MTU_BYTES, port))
        put_number(record, "mtu", snapshot_number(snapshot, FIELD_MTU_BYTES, port));
    if (end->peer != NO_ID)
        put_peer(record, writer, end->peer);
    put_cable(record, writer, port);
    return record;
}

static void put_link_end(json_t *record, const char *side, const Writer *writer, PortId port)
{
    put_text(record, words_intern("%s_guid", side), system_guid(writer, port));
    put_text(record, words_intern("%s_port", side),
             words_intern("%u", writer->topology->ports[port].number));
    put_text(record, words_intern("%s_port_dname", side), panel_name(writer, port));
    put_text(record, words_intern("%s_port_name", side), port_name(writer, port));
    put_text(record, words_intern("%s_port_node_description", side),
             port_description(writer, port));
}

static json_t *link_record(const Writer *writer, PortId port)
{
    PortId peer = writer->topology->ports[port].peer;
    json_t *record = json_object();
    put_text(record, "name",
             words_intern("%s:%s", port_name(writer, port), port_name(writer, peer)));
    put_link_end(record, "source", writer, port);
    put_link_end(record, "destination", writer, peer);
    put_text(record, "width", width_text(writer, port));
    put_cable(record, writer, port);
    return record;
}

static json_t *system_record(const Writer *writer, NodeId first)
{
    const Node *node = &writer->topology->nodes[first];
    const DeviceModel *model = device_by_id(node->device_id);
    double temperature_c = snapshot_real(writer->snapshot, FIELD_CHIP_TEMPERATURE_C, first);
    json_t *record = json_object();
    put_text(record, "name", guid_text(node->guid));
    put_text(record, "guid", guid_text(node->guid));
    put_text(record, "system_name", system_name(node));
    put_text(record, "type", node->kind == NODE_SWITCH ? "switch" : "host");
    put_text(record, "model", node->kind != NODE_SWITCH ? "Computer" : model ? model->model : NULL);
    put_reading(record, "fw_version", writer, FIELD_FIRMWARE, first);
    put_reading(record, "psid", writer, FIELD_PSID, first);
    put_text(record, "temperature",
             isnan(temperature_c) ? NULL : words_intern("%.0f", temperature_c));
    json_t *ports = json_array();
    for (NodeId member = first; member != NO_ID; member = writer->mates[member])
        FOR_EACH_PORT (port, writer->topology, member)
            json_array_append_new(ports, json_string(port_name(writer, port)));
    json_object_set_new(record, "ports", ports);
    return record;
}

static void group_systems(const Writer *writer)
{
    g_autoptr(GHashTable) last_of_host = g_hash_table_new(NULL, NULL); /* plus 1 */
    for (NodeId id = 0; id < writer->topology->node_count; id++) {
        const Node *node = &writer->topology->nodes[id];
        const char *host = node->kind == NODE_ADAPTER ? node->name.host : NULL;
        NodeId last = GPOINTER_TO_UINT(g_hash_table_lookup(last_of_host, host)) - 1;
        writer->mates[id] = NO_ID;
        writer->systems[id] = last == NO_ID ? id : writer->systems[last];
        if (last != NO_ID)
            writer->mates[last] = id;
        if (host)
            g_hash_table_insert(last_of_host, (gpointer)host, GUINT_TO_POINTER(id + 1));
    }
}

/* `id` is a node for systems, and otherwise a port. */
static bool has_record(const Writer *writer, UfmResource resource, uint32_t id)
{
    if (resource == UFM_SYSTEMS)
        return writer->systems[id] == id;
    PortId peer = writer->topology->ports[id].peer;
    if (resource == UFM_LINKS)
        return peer != NO_ID && id < peer;
    return !writer->query->active_only ||
           snapshot_number(writer->snapshot, FIELD_LOGICAL_STATE, id) == PORT_STATE_ACTIVE;
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void write_ufm_reply(const Snapshot *snapshot, UfmResource resource, const UfmQuery *query,
                     GString *out)
{
    static json_t *(*const RECORDS[])(const Writer *, uint32_t) = {
        [UFM_PORTS] = port_record, [UFM_LINKS] = link_record, [UFM_SYSTEMS] = system_record};
    const Topology *topology = snapshot->topology;
    g_autofree NodeId *systems = g_new0(NodeId, topology->node_count + 1);
    g_autofree NodeId *mates = g_new0(NodeId, topology->node_count + 1);
    const Writer writer = {snapshot, topology, query, systems, mates};
    group_systems(&writer);
    json_t *reply = json_array();
    size_t size = query->page_size;
    size_t total = 0;
    uint32_t ids = resource == UFM_SYSTEMS ? topology->node_count : topology->port_count;
    for (uint32_t id = 0; id < ids; id++) {
        if (!has_record(&writer, resource, id))
            continue;
        if (size == 0 || total / size + 1 == query->page_number)
            json_array_append_new(reply, RECORDS[resource](&writer, id));
        total++;
    }
    if (size > 0)
        reply = json_pack("{sIsIso}", "total_resources", (json_int_t)total, "num_of_pages",
                          (json_int_t)((total + size - 1) / size), "data", reply);
    json_dump_callback(reply, append_bytes, out, JSON_COMPACT);
    g_string_append_c(out, '\n');
    json_decref(reply);
}
