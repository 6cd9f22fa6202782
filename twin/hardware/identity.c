#include "twin/hardware/identity.h"

#include "models/base/error.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"

/* Mellanox's vendor prefixes, as switches and adapters of recent years have them. */
#define SWITCH_GUID_BASE 0xfc6a1c0300000000ULL
#define ADAPTER_GUID_BASE 0xa088c20300000000ULL

enum { SERIALS_PER_BATCH = 256, AGGREGATION_GUID_OFFSET = 8 };

void identity_serial(char *serial, size_t size, uint64_t seed, char line, uint32_t number)
{
    uint64_t batch = noise_key(noise_key(seed, line), number / SERIALS_PER_BATCH);
    g_snprintf(serial, size, "MT%02u%02u%c%c%05u", 24 + (unsigned)(batch % 2),
               1 + (unsigned)(batch / 2 % 52), line, 'A' + number / 100000 % 26, number % 100000);
}

void identity_date_code(ModuleLabel *label, const char *serial)
{
    GDate date = {0};
    g_date_set_dmy(&date, 1, G_DATE_JANUARY, 2000 + 10 * (serial[2] - '0') + serial[3] - '0');
    g_date_add_days(&date, 7 * (10 * (serial[4] - '0') + serial[5] - '0' - 1));
    g_snprintf(label->date_code, sizeof label->date_code, "%02u%02u%02u",
               g_date_get_year(&date) % 100U, g_date_get_month(&date), g_date_get_day(&date));
}

void identity_set_date(ModuleLabel *label, const char *date)
{
    g_snprintf(label->date_code, sizeof label->date_code, "%.2s%.2s%.2s", date + 2, date + 5,
               date + 8);
}

void identity_firmware(TwinNode *node, const char *version)
{
    g_auto(GStrv) parts = g_strsplit(version, ".", G_N_ELEMENTS(node->firmware));
    for (size_t i = 0; parts[i]; i++)
        node->firmware[i] = g_ascii_strtoull(parts[i], NULL, 10);
}

Speed identity_node_speed(const Snapshot *design, NodeId node, Speed fallback)
{
    Speed speed = SPEED_UNKNOWN;
    FOR_EACH_PORT (port, design->topology, node)
        speed = MAX(speed, snapshot_link_number(design, FIELD_SPEED, port));
    return speed ? speed : fallback;
}

/* GUIDs step by a block for each device. The odd multiplier scatters them without a collision. */
static uint64_t invent_guid(const Topology *topology, NodeId index, uint64_t seed)
{
    enum { VENDOR_SHIFT = 40, MAC_SERIAL_BITS = 24 };
    uint64_t block = (noise_key(seed, 0) + (uint64_t)index * 40503) & 0x3ffff;
    uint64_t base =
        topology->nodes[index].kind == NODE_SWITCH ? SWITCH_GUID_BASE : ADAPTER_GUID_BASE;
    return (topology_is_ethernet(topology) ? base >> VENDOR_SHIFT << MAC_SERIAL_BITS : base) |
           block << 6;
}

static void add_aggregation_node(Snapshot *built, NodeId owner, Speed speed)
{
    Topology *topology = built->topology;
    uint64_t guid = topology->nodes[owner].guid + AGGREGATION_GUID_OFFSET;
    NodeId node = topology_add_node(topology, NODE_ADAPTER, guid);
    topology_describe(topology, node, AGGREGATION_NODE_DESCRIPTION);
    topology->nodes[node].system_guid = topology->nodes[owner].system_guid;
    topology->nodes[node].vendor_id = MELLANOX_VENDOR_ID;
    topology->nodes[node].device_id = AGGREGATION_NODE_DEVICE_ID;
    PortId port = topology_port(topology, node, 1);
    topology->ports[port].guid = guid;
    topology_connect(topology, port,
                     topology_port(topology, owner, topology->nodes[owner].port_count + 1));
    snapshot_set_rate(built, port, USUAL_WIDTH, speed);
}

static void complete_ports(Snapshot *built, NodeId node, Speed speed)
{
    Topology *topology = built->topology;
    const Node *self = &topology->nodes[node];
    FOR_EACH_PORT (port, topology, node) {
        Port *end = &topology->ports[port];
        if (self->kind != NODE_SWITCH && !end->guid)
            end->guid = self->guid + end->number - 1;
        if (end->peer == NO_ID) {
            end->state = LINK_DOWN;
            snapshot_forget(built, FIELD_PORT_LID, port); /* another port may have it by now */
            continue;
        }
        unsigned width = snapshot_link_number(built, FIELD_WIDTH, port);
        Speed stated = snapshot_link_number(built, FIELD_SPEED, port);
        snapshot_set_rate(built, port, width ? width : USUAL_WIDTH, stated ? stated : speed);
    }
}

static void complete_node(Snapshot *built, NodeId node, Speed speed, uint64_t seed)
{
    Topology *topology = built->topology;
    Node *self = &topology->nodes[node];
    if (self->kind == NODE_UNKNOWN)
        self->kind = NODE_ADAPTER;
    const DeviceModel *model = device_for(topology->protocol, self->kind, speed);
    bool invented = !self->guid;
    PortId first = topology_next_port(topology, node, 0);
    uint64_t port_guid = first == NO_ID ? 0 : topology->ports[first].guid;
    if (invented)
        topology_set_guid(topology, node,
                          port_guid ? port_guid : invent_guid(topology, node, seed));
    self->system_guid = self->system_guid ? self->system_guid : self->guid;
    self->vendor_id = self->vendor_id ? self->vendor_id : MELLANOX_VENDOR_ID;
    self->device_id = self->device_id ? self->device_id : model->device_id;
    topology_add_down_ports(topology, node, MAX(self->port_count, invented ? model->radix : 1));
    complete_ports(built, node, speed);
    if (invented && self->kind == NODE_SWITCH && self->port_count < MAX_PORT_NUMBER &&
        !topology_is_ethernet(topology))
        add_aggregation_node(built, node, speed);
}

/* Keeps the LIDs that are stated, and gives the lowest free ones to the rest. */
static bool assign_lids(Snapshot *built, GError **error)
{
    const Topology *topology = built->topology;
    g_autofree bool *taken = g_new0(bool, MAX_UNICAST_LID + 2);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(PortId));
    for (PortId port = 0; port < topology->port_count; port++) {
        bool is_switch = topology_owner(topology, port)->kind == NODE_SWITCH;
        if (is_switch ? topology->ports[port].number > 1 : topology->ports[port].peer == NO_ID)
            continue;
        unsigned lid = snapshot_lid(built, port);
        if (lid == 0 || taken[lid])
            g_array_append_val(waiting, port);
        taken[lid] = true;
    }
    unsigned lid = 1;
    for (unsigned i = 0; i < waiting->len; i++, lid++) {
        while (taken[lid])
            lid++;
        if (lid > MAX_UNICAST_LID)
            return error_set(error, "the fabric needs more than the %s of a subnet",
                             words_count(MAX_UNICAST_LID, "LID"));
        snapshot_set_lid(built, g_array_index(waiting, PortId, i), lid);
    }
    return true;
}

Snapshot *identity_complete(const Snapshot *design, uint64_t seed, GError **error)
{
    Speed fastest = SPEED_UNKNOWN;
    for (NodeId node = 0; node < design->topology->node_count; node++)
        fastest = MAX(fastest, identity_node_speed(design, node, SPEED_UNKNOWN));

    g_autoptr(Snapshot) built = snapshot_copy(design);
    for (NodeId node = 0; node < design->topology->node_count; node++)
        complete_node(built, node, identity_node_speed(design, node, fastest ? fastest : SPEED_NDR),
                      seed);
    if (topology_census(built->topology).adapters == 0) {
        error_set(error, "a twin needs at least one host adapter");
        return NULL;
    }
    snapshot_set_number(built, FIELD_WHOLE_FABRIC, 0, 1);
    return topology_is_ethernet(built->topology) || assign_lids(built, error)
               ? g_steal_pointer(&built)
               : NULL;
}
