#include "replay/designs/designs.h"

#include "models/base/words.h"
#include "replay/formats/ethernet/notation.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    const char *type;
    const char *guid;
} DeviceCells;

static uint64_t any_guid(const Topology *topology, NodeId node)
{
    uint64_t guid = topology->nodes[node].guid;
    FOR_EACH_PORT (port, topology, node)
        guid = guid ? guid : topology->ports[port].guid;
    return guid;
}

/* Without a GUID, only a name of its own keeps a device apart from the others. */
static DeviceCells device_cells(const Topology *topology, NodeId node, GHashTable *taken)
{
    const Node *device = &topology->nodes[node];
    uint64_t guid = any_guid(topology, node);
    bool repeated = !g_hash_table_add(taken, (gpointer)device->name.exact);
    DeviceCells cells = {.name = device->name.full,
                         .type = device->kind == NODE_SWITCH   ? "switch"
                                 : device->kind == NODE_ROUTER ? "router"
                                                               : "adapter"};
    if (guid)
        cells.guid = words_intern("0x%016" PRIx64, guid);
    else if (!cells.name || repeated)
        cells.name = words_intern("%u-%s", node + 1, cells.name ? cells.name : "unnamed");
    return cells;
}

/* The last four cells are the racks, which most designs lack, and two that only Ethernet has. */
static void append_row(const Snapshot *snapshot, const char *const *cells, size_t count,
                       GString *out)
{
    csv_append_row(out, cells,
                   topology_is_ethernet(snapshot->topology) ? count
                   : snapshot_has(snapshot, FIELD_RACK)     ? count - 2
                                                            : count - 4);
}

/* An interface's name would read as its adapter's first port. */
static const char *port_cell(const Topology *topology, const Port *port)
{
    bool by_name = port->number == 1 || topology->nodes[port->node].kind == NODE_SWITCH;
    return port->name && by_name ? port->name : words_intern("%u", port->number);
}

static const char *speed_cell(const Snapshot *snapshot, PortId port)
{
    Speed speed = snapshot_link_number(snapshot, FIELD_SPEED, port);
    if (!topology_is_ethernet(snapshot->topology))
        return speed ? speed_name(speed) : NULL;
    uint64_t mbps = ethernet_link_mbps(snapshot, port);
    return mbps ? words_intern("%" PRIu64 "GbE", mbps / 1000) : NULL;
}

static void append_cable(const Snapshot *snapshot, const DeviceCells *devices, PortId port,
                         GString *out)
{
    const Port *ports = snapshot->topology->ports;
    const Port *a = &ports[port];
    const Port *z = &ports[a->peer];
    double length_m = fmax(snapshot_real(snapshot, FIELD_CABLE_M, port),
                           snapshot_real(snapshot, FIELD_CABLE_M, a->peer));
    unsigned width = snapshot_link_number(snapshot, FIELD_WIDTH, port);
    const char *cells[] = {devices[a->node].name,
                           port_cell(snapshot->topology, a),
                           devices[a->node].type,
                           devices[z->node].name,
                           port_cell(snapshot->topology, z),
                           devices[z->node].type,
                           speed_cell(snapshot, port),
                           width ? words_intern("%ux", width) : NULL,
                           devices[a->node].guid,
                           devices[z->node].guid,
                           snapshot_text(snapshot, FIELD_RACK, a->node),
                           snapshot_text(snapshot, FIELD_RACK, z->node),
                           "RoCE",
                           isnan(length_m) ? NULL : words_intern("%g", length_m)};
    append_row(snapshot, cells, G_N_ELEMENTS(cells), out);
}

void design_sheet_write(const Snapshot *snapshot, GString *out)
{
    const Topology *topology = snapshot->topology;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autofree DeviceCells *devices = g_new(DeviceCells, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++)
        devices[node] = device_cells(topology, node, taken);
    const char *headings[] = {"A-Node", "A-Port", "A-Type",   "Z-Node",    "Z-Port",
                              "Z-Type", "Speed",  "Width",    "A-GUID",    "Z-GUID",
                              "A-Rack", "Z-Rack", "Protocol", "Length (m)"};
    append_row(snapshot, headings, G_N_ELEMENTS(headings), out);
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node)
            if (topology_starts_cable(topology, port))
                append_cable(snapshot, devices, port, out);
}
