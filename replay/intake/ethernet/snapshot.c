/* A day's devices as one snapshot. */
#include "replay/intake/ethernet/day.h"

#include "models/fabric/devices.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/intake/ethernet/port_readings.h"
#include "replay/intake/ethernet/sessions.h"

typedef struct {
    DevicePort end;
    PortId id;
    PanelPlace place;
} PlacedPort;

typedef struct {
    Day *day;
    Snapshot *snapshot;
    GArray *placed;  /* of PlacedPort */
    GHashTable *ids; /* a PortRecord to its PortId, plus 1 */
} Builder;

static NodeId add_node(const Builder *builder, const Device *device, uint64_t mac,
                       const char *description)
{
    Topology *topology = builder->snapshot->topology;
    NodeId node = topology_add_node(topology, device->record->kind, mac);
    topology_describe(topology, node, description);
    if (device->collected)
        snapshot_set_number(builder->snapshot, FIELD_COLLECTED, node, 1);
    return node;
}

static void set_model(Node *node, uint32_t device_id)
{
    node->device_id = device_id;
    node->vendor_id = device_by_id(device_id) ? MELLANOX_VENDOR_ID : 0;
}

static void add_port(const Builder *builder, NodeId node, DevicePort end, PanelPlace place)
{
    Topology *topology = builder->snapshot->topology;
    PortId id = topology_port(topology, node, place.number);
    Port *port = &topology->ports[id];
    port->guid = end.port->parent ? end.port->mac : topology->nodes[node].guid;
    if (!port->name && !mac_parse(end.port->name))
        port->name = end.port->name;
    port->state = port->state == LINK_UNREAD ? end.port->state : port->state;
    g_array_append_val(builder->placed, ((PlacedPort){end, id, place}));
    g_hash_table_insert(builder->ids, end.port, GUINT_TO_POINTER(id + 1));
}

static void add_switch(const Builder *builder, Device *device, Panels *panels)
{
    DeviceRecord *record = device->record;
    Snapshot *snapshot = builder->snapshot;
    NodeId node = add_node(builder, device, record->mac, record->name ? record->name : "");
    readings_set_node(snapshot, node, record->readings);
    const DeviceModel *model = device_for(PROTOCOL_ETHERNET, NODE_SWITCH, SPEED_NDR);
    const char *sku = snapshot_text(snapshot, FIELD_PSID, node);
    if (sku && strstr(sku, model->model))
        set_model(&snapshot->topology->nodes[node], model->device_id);
    sessions_place(record);
    FOR_EACH_POINTER (PortRecord, port, record->ports) {
        if (!g_hash_table_contains(builder->day->members, port))
            continue;
        PanelPlace place = panels_place(panels, device->key, port->name);
        builder->day->unnumbered += place.number == 0;
        if (place.number)
            add_port(builder, node, (DevicePort){device, port}, place);
    }
}

/* The first port of the adapter that has this one as a further port; or NULL. */
static PortRecord *first_port_of(const Day *day, const Device *device, const PortRecord *port)
{
    PortRecord *first = g_hash_table_lookup(device->record->by_alias, port->parent);
    return first && !first->parent && g_hash_table_contains(day->members, first) ? first : NULL;
}

static PortId id_of(const Builder *builder, DevicePort end)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(builder->ids, end.port)) - 1;
}

static void add_adapters(const Builder *builder, Device *device)
{
    FOR_EACH_POINTER (PortRecord, port, device->record->ports) {
        if (!g_hash_table_contains(builder->day->members, port) ||
            first_port_of(builder->day, device, port))
            continue;
        DevicePort end = {device, port};
        NodeId node = add_node(builder, device, port->mac, adapter_description(end));
        set_model(&builder->snapshot->topology->nodes[node], port->device_id);
        readings_set_node(builder->snapshot, node, port->readings);
        readings_set_node(builder->snapshot, node, device->record->readings);
        add_port(builder, node, end, (PanelPlace){1, 0, false});
    }
    FOR_EACH_POINTER (PortRecord, port, device->record->ports) {
        PortRecord *first = first_port_of(builder->day, device, port);
        if (first && g_hash_table_contains(builder->day->members, port))
            add_port(builder,
                     builder->snapshot->topology->ports[id_of(builder, (DevicePort){device, first})]
                         .node,
                     (DevicePort){device, port}, (PanelPlace){port->dev_port + 1, 0, false});
    }
}

static gpointer pair_key(PortId near, PortId far)
{
    return GSIZE_TO_POINTER((uint64_t)near << 32 | far);
}

/* LLDP remembers a neighbour for minutes after its link has gone. */
static bool may_join(const Topology *topology, PortId near, PortId far)
{
    return near != NO_ID && far != NO_ID && near != far &&
           topology->ports[near].state != LINK_DOWN && topology->ports[far].state != LINK_DOWN;
}

/* An adapter's firmware and a host's BMC may announce themselves beside the host, with no name. */
static unsigned weight_of(const Sighting *sighting)
{
    enum { NAMED = 1 << 16 };
    return sighting->far.device->record->name ? NAMED : 1;
}

/* Links that both ends see come first. One end's word is taken if it has just one neighbour. */
static void add_links(const Builder *builder)
{
    Topology *topology = builder->snapshot->topology;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree uint64_t *weights = g_new0(uint64_t, topology->port_count);
    FOR_EACH (const Sighting, sighting, builder->day->sightings) {
        PortId near = id_of(builder, sighting->near);
        PortId far = id_of(builder, sighting->far);
        if (may_join(topology, near, far) && g_hash_table_add(seen, pair_key(near, far)))
            weights[near] += weight_of(sighting);
    }
    for (unsigned pass = 0; pass < 2; pass++)
        FOR_EACH (const Sighting, sighting, builder->day->sightings) {
            PortId near = id_of(builder, sighting->near);
            PortId far = id_of(builder, sighting->far);
            if (!may_join(topology, near, far) || topology->ports[near].peer == far)
                continue;
            bool believed = pass == 0 ? g_hash_table_contains(seen, pair_key(far, near))
                                      : weights[near] / weight_of(sighting) == 1;
            if (believed && topology->ports[near].peer == NO_ID &&
                topology->ports[far].peer == NO_ID) {
                topology_connect(topology, near, far);
            } else if (pass == 1) {
                builder->day->contradictions += sighting->far.device->record->name != NULL;
                topology->ports[near].state = LINK_UP;
            }
        }
}

/* What only LLDP showed, and was not believed, is no part of the snapshot. */
static void forget_unlinked(Builder *builder)
{
    const Topology *topology = builder->snapshot->topology;
    FOR_EACH (const PlacedPort, placed, builder->placed)
        if (!placed->end.device->collected && topology->ports[placed->id].peer == NO_ID)
            g_hash_table_remove(builder->day->members, placed->end.port);
}

static bool has_members(const Day *day, const Device *device)
{
    FOR_EACH_POINTER (const PortRecord, port, device->record->ports)
        if (g_hash_table_contains(day->members, port))
            return true;
    return false;
}

static void build_wiring(Builder *builder, Panels *panels)
{
    g_clear_pointer(&builder->snapshot, snapshot_unref);
    builder->snapshot = snapshot_new(NULL);
    builder->snapshot->topology->protocol = PROTOCOL_ETHERNET;
    builder->snapshot->taken = builder->day->taken;
    g_array_set_size(builder->placed, 0);
    g_hash_table_remove_all(builder->ids);
    FOR_EACH_POINTER (Device, device, builder->day->devices)
        if (device_is_switch(device) && !device->outside &&
            (device->collected || has_members(builder->day, device)))
            add_switch(builder, device, panels);
    FOR_EACH_POINTER (Device, device, builder->day->devices)
        if (!device_is_switch(device))
            add_adapters(builder, device);
    add_links(builder);
}

/* Neighbours alone do not tell a port that is down from one whose far end sends no LLDP. */
static bool was_read_whole(const Device *device)
{
    bool has_states = false;
    FOR_EACH_POINTER (const PortRecord, port, device->record->ports)
        has_states |= port->state != LINK_UNREAD;
    return has_states && device->record->lists_neighbours;
}

static void note_whole(const Day *day, Snapshot *snapshot)
{
    bool whole = topology_census(snapshot->topology).switches > 0;
    FOR_EACH_POINTER (const Device, device, day->devices)
        if (device_is_switch(device) && !device->outside &&
            (device->collected || has_members(day, device)))
            whole &= was_read_whole(device);
    snapshot_note_whole(snapshot);
    if (!whole)
        snapshot_set_number(snapshot, FIELD_WHOLE_FABRIC, 0, 0);
}

Snapshot *day_snapshot(Day *day, Panels *panels)
{
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(PlacedPort));
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    Builder builder = {day, NULL, placed, ids};
    build_wiring(&builder, panels);
    unsigned members = g_hash_table_size(day->members);
    forget_unlinked(&builder);
    if (g_hash_table_size(day->members) < members) {
        Day again = *day; /* whose counts would be the same ones twice */
        builder.day = &again;
        build_wiring(&builder, panels);
    }
    Snapshot *snapshot = builder.snapshot;
    FOR_EACH (const PlacedPort, port, placed)
        readings_set_port(snapshot, port->id, port->end.port, port->place);
    FOR_EACH (const PlacedPort, port, placed) {
        readings_derive(snapshot, port->id, port->end.port, port->end.device->record);
        NodeId far = topology_neighbour(snapshot->topology, port->id);
        if (far == NO_ID || snapshot->topology->nodes[far].kind != NODE_SWITCH)
            snapshot_forget(snapshot, FIELD_SESSION, port->id);
    }
    note_whole(day, snapshot);
    return snapshot;
}
