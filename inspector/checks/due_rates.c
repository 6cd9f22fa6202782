#include "inspector/checks/due_rates.h"

enum { FEWEST_PEERS = 3 };

uint64_t rates_of_link(const Snapshot *snapshot, Field field, PortId port)
{
    PortId peer = snapshot->topology->ports[port].peer;
    uint64_t near = snapshot_link_number(snapshot, field, port);
    return peer == NO_ID ? near : MIN(near, snapshot_link_number(snapshot, field, peer));
}

uint64_t rates_planned(const Survey *survey, Field field, PortId port)
{
    const Comparison *comparison = survey->comparison;
    if (!comparison || comparison->standings[port] == CABLE_EXTRA)
        return 0;
    /* A cable in the wrong port should still run as the ports that it is in were planned to. */
    uint64_t values[2] = {0};
    const PortId ends[] = {port, survey->topology->ports[port].peer};
    for (size_t i = 0; i < 2; i++) {
        PortId planned = match_port_back(comparison->match, ends[i]);
        values[i] = planned == NO_ID ? 0 : rates_of_link(comparison->design, field, planned);
    }
    return values[0] && values[1] ? MIN(values[0], values[1]) : MAX(values[0], values[1]);
}

static bool is_gpu_node(const Layout *layout, NodeId adapter)
{
    uint32_t host = layout->positions[adapter].host;
    return host != NO_ID && layout->hosts[host].compute;
}

static bool runs_faster_elsewhere(const Survey *survey, NodeId node, uint64_t speed)
{
    FOR_EACH_PORT (port, survey->topology, node)
        if (topology_is_cabled(survey->topology, port) &&
            rates_of_link(survey->snapshot, FIELD_SPEED, port) > speed)
            return true;
    return false;
}

/* A GPU node without a name still fills its slot on the leaves of a unit. */
static bool fills_a_slot(const Survey *survey, NodeId adapter)
{
    const Topology *topology = survey->topology;
    PortId port = layout_adapter_port(survey->layout, adapter);
    g_autoptr(GArray) alike = layout_ports_alike(survey->layout, topology->ports[port].peer);
    unsigned unnamed = 0;
    FOR_EACH_VALUE (PortId, other, alike)
        unnamed += topology_is_cabled(topology, other) &&
                   !topology->nodes[topology_neighbour(topology, other)].name.host;
    return 2 * unnamed >= alike->len;
}

/* Whether what one device runs at says what another should. A storage host may have a slower card
 * of the same model. Where the source names no models, only hosts named alike are alike. */
static bool are_alike(const Survey *survey, NodeId a, NodeId b)
{
    const Node *one = &survey->topology->nodes[a];
    const Node *other = &survey->topology->nodes[b];
    if (one->kind != other->kind || one->device_id != other->device_id)
        return false;
    if (one->kind != NODE_ADAPTER || !other->name.host)
        return true;
    if (!one->name.host)
        return !survey->layout->rail_optimized || !is_gpu_node(survey->layout, b) ||
               fills_a_slot(survey, a);
    bool gpu_nodes = is_gpu_node(survey->layout, a) && is_gpu_node(survey->layout, b);
    return (gpu_nodes && (one->device_id || survey->layout->rails > 1)) ||
           name_family(one->name.host) == name_family(other->name.host);
}

typedef struct {
    uint64_t own;
    uint64_t lowest_better;
    unsigned count;
    unsigned better;
} Peers;

static void add_peer(Peers *peers, uint64_t value)
{
    peers->count += value > 0;
    peers->better += value > peers->own;
    peers->lowest_better =
        value > peers->own ? MIN(peers->lowest_better, value) : peers->lowest_better;
}

/* A link's peers leave the same switch for the same kind of device; where those are few or not
 * quite agreed, a GPU node's other rails count too. Three quarters must agree. A switch of unknown
 * model whose every link is slow may just be an old one. */
static uint64_t peers_value(const Survey *survey, Field field, PortId port)
{
    const Topology *topology = survey->topology;
    NodeId far = topology_neighbour(topology, port);
    uint64_t own = rates_of_link(survey->snapshot, field, port);
    if (field == FIELD_SPEED && topology->nodes[far].kind == NODE_SWITCH &&
        !topology->nodes[far].device_id && !runs_faster_elsewhere(survey, far, own))
        return 0;
    Peers peers = {own, UINT64_MAX, .count = 0};
    FOR_EACH_PORT (other, topology, topology->ports[port].node)
        if (other != port && topology_is_cabled(topology, other) &&
            are_alike(survey, far, topology_neighbour(topology, other)))
            add_peer(&peers, rates_of_link(survey->snapshot, field, other));
    const Layout *layout = survey->layout;
    bool widens = (peers.count < FEWEST_PEERS || 2 * peers.better > peers.count) &&
                  layout->positions[far].rail != NO_RAIL && is_gpu_node(layout, far);
    for (unsigned rail = 0; widens && rail < layout->rails; rail++) {
        NodeId other = layout->hosts[layout->positions[far].host].adapters[rail];
        if (other != NO_ID && other != far && are_alike(survey, far, other))
            add_peer(&peers,
                     rates_of_link(survey->snapshot, field, layout_adapter_port(layout, other)));
    }
    return peers.better >= FEWEST_PEERS && 4 * peers.better >= 3 * peers.count ? peers.lowest_better
                                                                               : 0;
}

uint64_t rates_possible(const Survey *survey, Field field, PortId port)
{
    return field == FIELD_MTU_BYTES
               ? 0
               : snapshot_link_number(
                     survey->snapshot,
                     field == FIELD_WIDTH ? FIELD_POSSIBLE_WIDTH : FIELD_POSSIBLE_SPEED, port);
}

uint64_t rates_due(const Survey *survey, Field field, PortId port)
{
    uint64_t own = rates_of_link(survey->snapshot, field, port);
    uint64_t planned = rates_planned(survey, field, port);
    if (own < planned)
        return planned;
    if (own < rates_possible(survey, field, port))
        return rates_possible(survey, field, port);
    PortId peer = survey->topology->ports[port].peer;
    uint64_t usual = field == FIELD_MTU_BYTES ? survey->usual_mtu_bytes : 0;
    if (peer == NO_ID || (planned && survey->comparison->standings[port] == CABLE_MISWIRED))
        return usual;
    return MAX(usual, MAX(peers_value(survey, field, port), peers_value(survey, field, peer)));
}
