#include "replay/formats/host_listing.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "replay/formats/ethernet/output.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

enum { CONNECTX6_ID = 0x101b, CONNECTX6_VIRTUAL_ID = 0x101c };
enum { FIRST_VIRTUAL_ID = 0x1014, LAST_VIRTUAL_ID = 0x101e };

HostListing host_listing_open(const TextFile *file, Recording *recording)
{
    return (HostListing){recording, file, g_hash_table_new(NULL, NULL), 0, NULL};
}

static NodeId add_adapter(const HostListing *listing, const ListedPort *listed)
{
    Snapshot *snapshot = listing->recording->snapshot;
    Topology *topology = snapshot->topology;
    const char *device = words_keep(listed->device);
    const char *name =
        listing->file->host ? words_intern("%s %s", listing->file->host, device) : NULL;
    NodeId node = GPOINTER_TO_UINT(g_hash_table_lookup(listing->nodes, device)) - 1;
    if (listed->node_guid) {
        node = topology_node(topology, NODE_ADAPTER, listed->node_guid);
    } else if (node == NO_ID && name) {
        PortId port = reading_keyed_port(topology, listing->recording->devices,
                                         GPOINTER_TO_SIZE(name), NODE_ADAPTER, listed->number);
        node = topology->ports[port].node;
    } else if (node == NO_ID) {
        node = topology_add_node(topology, NODE_ADAPTER, 0);
    }
    /* Hosts that were listed one after another with nothing between them repeat their names. */
    g_hash_table_insert(listing->nodes,
                        listed->node_guid ? GSIZE_TO_POINTER(listed->node_guid) : (gpointer)device,
                        GUINT_TO_POINTER(node + 1));
    topology->nodes[node].system_guid = listed->system_guid;
    topology->nodes[node].device_id = listed->device_id <= UINT16_MAX ? listed->device_id : 0;
    if (name)
        topology_describe(topology, node, name);
    if (name_is_generic(device))
        snapshot_set_text(snapshot, FIELD_DRIVER_NAME, node, device);
    reading_set(snapshot, FIELD_FIRMWARE, node, listed->firmware);
    reading_set(snapshot, FIELD_PSID, node, listed->psid);
    return node;
}

/* The rate is the whole link's, and 200 is four HDR lanes or two of NDR. It is used only if the
 * adapter's generation leaves one way to make it. */
static bool set_rate(Snapshot *snapshot, PortId port, double gbps)
{
    static const double NOMINAL_LANE_GBPS[SPEED_COUNT] = {
        [SPEED_SDR] = 2.5,  [SPEED_DDR] = 5,   [SPEED_QDR] = 10,
        [SPEED_FDR10] = 10, [SPEED_FDR] = 14,  [SPEED_EDR] = 25,
        [SPEED_HDR] = 50,   [SPEED_NDR] = 100, [SPEED_XDR] = 200};
    uint32_t id = topology_owner(snapshot->topology, port)->device_id;
    const DeviceModel *model = device_by_id(id == CONNECTX6_VIRTUAL_ID ? CONNECTX6_ID : id);
    unsigned ways = 0;
    unsigned width = 0;
    Speed fitting = SPEED_UNKNOWN;
    for (Speed speed = SPEED_SDR; speed <= (model ? model->speed : SPEED_XDR); speed++)
        for (unsigned lanes = 1; lanes <= LANES; lanes *= 2)
            if (lanes * NOMINAL_LANE_GBPS[speed] == gbps) {
                ways++;
                width = lanes;
                fitting = speed;
            }
    if (ways == 1)
        snapshot_set_rate(snapshot, port, width, fitting);
    return ways == 1;
}

/* The kernel writes "4: ACTIVE", and libibverbs "PORT_ACTIVE (4)". */
static const char *state_name(const char *text)
{
    const char *name = scan_group(text, "^(?:\\d+: *|PORT_)?([A-Za-z_ ]*[A-Za-z])");
    return g_strcmp0(name, "LINK_UP") == 0 ? "LinkUp" : name;
}

/* The virtual functions of ConnectX-4, -4 Lx, -5, -5 Ex and -6, and that of all later ones. */
static bool is_virtual(uint64_t device_id)
{
    return device_id >= FIRST_VIRTUAL_ID && device_id <= LAST_VIRTUAL_ID && device_id % 2 == 0;
}

/* Whether it is part of the fabric depends on the other files. */
static void add_ethernet(HostListing *listing, const ListedPort *listed, const char *state)
{
    if (!listing->ethernet)
        listing->ethernet =
            output_record(listing->file, listing->recording, NODE_ADAPTER, TELLS_LITTLE);
    listing->ethernet->lists_modes = true;
    if (listed->number != 1)
        return;
    PortRecord *port = record_port(listing->ethernet, listed->interface, listed->device);
    port->device_id = listed->device_id <= UINT16_MAX ? listed->device_id : 0;
    if (state)
        port->state = g_ascii_strcasecmp(state, "Active") == 0 ? LINK_UP : LINK_DOWN;
    readings_parse(port->readings, FIELD_FIRMWARE, listed->firmware);
    readings_parse(port->readings, FIELD_PSID, listed->psid);
}

PortId host_listing_add(HostListing *listing, const ListedPort *listed)
{
    Recording *recording = listing->recording;
    Snapshot *snapshot = recording->snapshot;
    /* A multi-plane adapter has a second device for its planes, with the same GUID and LID. */
    if (scan_matches(listed->device, "^smi\\d+$")) {
        recording_count(recording, "planes", 1);
        return NO_ID;
    }
    if (!listed->guid && is_virtual(listed->device_id)) /* no guest has taken it */
        return NO_ID;
    bool is_ethernet = g_strcmp0(listed->link_layer, "Ethernet") == 0;
    const char *state = state_name(listed->state);
    recording_count(recording, "ports", 1);
    recording_count(recording, "active_ports", state && g_ascii_strcasecmp(state, "Active") == 0);
    recording_count(recording, "ethernet_ports", is_ethernet);
    if (is_ethernet) {
        add_ethernet(listing, listed, state);
        return NO_ID;
    }
    PortId port = topology_port(snapshot->topology, add_adapter(listing, listed), listed->number);
    snapshot->topology->ports[port].guid = listed->guid;
    uint64_t lid = 0;
    if (parse_unsigned(listed->lid, 0, &lid))
        snapshot_read_lid(snapshot, port, lid);
    reading_set_logical_state(snapshot, port, state);
    reading_set_physical_state(snapshot, port, state_name(listed->physical_state));
    if (snapshot->topology->ports[port].state != LINK_UP)
        return port;
    if (listed->width || listed->speed)
        snapshot_set_rate(snapshot, port, listed->width, listed->speed);
    else if (listed->gbps > 0 && !set_rate(snapshot, port, listed->gbps))
        listing->unclear_rates++;
    return port;
}

/* Whether a port that is down is a spare or a loss depends on the rest of its host. */
void host_listing_close(HostListing *listing)
{
    Snapshot *snapshot = listing->recording->snapshot;
    const Topology *topology = snapshot->topology;
    g_autoptr(GList) nodes = g_hash_table_get_values(listing->nodes);
    unsigned up = 0;
    bool all_known = true;
    for (const GList *entry = nodes; entry; entry = entry->next) {
        NodeId node = GPOINTER_TO_UINT(entry->data) - 1;
        up += !topology_is_unplugged(topology, node);
        all_known &= topology->ports[topology_next_port(topology, node, 0)].state != LINK_UNREAD;
    }
    for (const GList *entry = nodes; all_known && entry; entry = entry->next) {
        NodeId node = GPOINTER_TO_UINT(entry->data) - 1;
        snapshot_set_number(snapshot, FIELD_HOST_ADAPTERS, node, g_hash_table_size(listing->nodes));
        snapshot_set_number(snapshot, FIELD_HOST_ADAPTERS_UP, node, up);
    }
    if (listing->unclear_rates > 0)
        recording_note(listing->recording, listing->file->path,
                       "the rate of %s fits more than one width and generation, or none, and is "
                       "not used.",
                       words_count(listing->unclear_rates, "port"));
    g_hash_table_unref(listing->nodes);
}

bool listed_port_take_rate(ListedPort *port, const char *text)
{
    const char *width = scan_group(text, "^[\\d.]+ G[bB]/sec \\((\\d+)X( \\w+)?\\)$");
    const char *speed = scan_group(text, "X (\\w+)\\)$");
    if (!width)
        return scan_matches(text, "^0 G[bB]/sec$"); /* an empty cage */
    port->width = g_ascii_strtoull(width, NULL, 10);
    port->width = width_to_code(port->width) ? port->width : 0;
    port->speed = speed ? speed_parse(speed) : SPEED_SDR;
    return true;
}

uint64_t listed_guid(const char *text)
{
    const char *groups = scan_group(text, "((?:[[:xdigit:]]{4}:){3}[[:xdigit:]]{4})$");
    uint64_t guid = 0;
    for (; groups && *groups; groups++)
        guid = *groups == ':' ? guid : guid << 4 | g_ascii_xdigit_value(*groups);
    return guid;
}
