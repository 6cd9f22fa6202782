#include "replay/formats/ethernet/shown.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/link/fec_codes.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/formats/writers.h"

ShownDevices shown_devices(const Topology *topology)
{
    ShownDevices shown = {g_array_new(FALSE, FALSE, sizeof(ShownDevice)),
                          g_new(NodeId, topology->node_count)};
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    g_autofree unsigned *owners = g_new(unsigned, topology->node_count);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        const char *host = node->kind == NODE_SWITCH ? NULL : node->name.host;
        owners[id] = GPOINTER_TO_UINT(g_hash_table_lookup(hosts, host)) - 1;
        if (owners[id] == NO_ID) {
            owners[id] = shown.devices->len;
            g_array_append_val(shown.devices,
                               ((ShownDevice){.name = host ? host : node->name.full}));
            if (host)
                g_hash_table_insert(hosts, (gpointer)host, GUINT_TO_POINTER(shown.devices->len));
        }
        g_array_index(shown.devices, ShownDevice, owners[id]).node_count++;
    }
    NodeId *next = shown.nodes;
    FOR_EACH (ShownDevice, device, shown.devices) {
        device->nodes = next;
        next += device->node_count;
        device->node_count = 0;
    }
    for (NodeId id = 0; id < topology->node_count; id++) {
        ShownDevice *device = &g_array_index(shown.devices, ShownDevice, owners[id]);
        shown.nodes[device->nodes - shown.nodes + device->node_count++] = id;
    }
    return shown;
}

ShownDevices shown_collected_devices(const Snapshot *snapshot)
{
    ShownDevices shown = shown_devices(snapshot->topology);
    NodeId *next = shown.nodes;
    unsigned kept = 0;
    FOR_EACH (const ShownDevice, device, shown.devices) {
        ShownDevice collected = {device->name, next, 0};
        for (unsigned i = 0; i < device->node_count; i++)
            if (snapshot_number(snapshot, FIELD_COLLECTED, device->nodes[i]))
                next[collected.node_count++] = device->nodes[i];
        next += collected.node_count;
        if (collected.node_count > 0)
            g_array_index(shown.devices, ShownDevice, kept++) = collected;
    }
    g_array_set_size(shown.devices, kept);
    return shown;
}

void shown_devices_clear(ShownDevices *shown)
{
    g_clear_pointer(&shown->devices, g_array_unref);
    g_clear_pointer(&shown->nodes, g_free);
}

/* The kernel has no room in a name for anything else. */
static const char *plain_word(const char *text)
{
    g_autofree char *word = g_strdup(text);
    return words_keep(g_strcanon(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.", '_'));
}

const char *shown_adapter_name(const Node *node)
{
    return plain_word(node->name.device ? node->name.device : "mlx5_0");
}

const char *shown_port_name(const Topology *topology, PortId port)
{
    const Port *own = &topology->ports[port];
    const Node *node = topology_owner(topology, port);
    if (node->kind == NODE_SWITCH)
        return ethernet_port_kind(own->name) == NODE_SWITCH && !strpbrk(own->name, " |:,")
                   ? own->name
                   : device_sonic_port(own->number);
    if (own->name)
        return plain_word(own->name);
    const char *adapter = shown_adapter_name(node);
    return g_str_has_prefix(adapter, "mlx5_") ? words_intern("eth%s", adapter + strlen("mlx5_"))
                                              : adapter;
}

const char *shown_port_alias(const Topology *topology, PortId port)
{
    return device_sonic_alias(topology->ports[port].number);
}

const char *shown_host_name(const Node *node)
{
    const char *name = node->kind == NODE_SWITCH ? node->name.full : node->name.host;
    return writer_plain(name ? name : "localhost");
}

uint64_t shown_mac(const Topology *topology, NodeId node)
{
    static const uint64_t LOCALLY_ADMINISTERED = UINT64_C(0x02) << 40;
    return topology->nodes[node].guid ? topology->nodes[node].guid : LOCALLY_ADMINISTERED | node;
}

uint64_t shown_port_mac(const Topology *topology, PortId port)
{
    const Port *own = &topology->ports[port];
    return own->number > 1 && own->guid ? own->guid : shown_mac(topology, own->node);
}

const char *shown_fec(const Snapshot *snapshot, Field field, PortId port, const char *rs,
                      const char *off)
{
    if (!snapshot_known(snapshot, field, port))
        return NULL;
    return snapshot_number(snapshot, field, port) == FEC_NONE ? off : rs;
}
