#include "models/evidence/planes/planes.h"

#include "models/base/words.h"
#include "models/evidence/planes/fold.h"

#include <string.h>

static const Members NO_MEMBERS = {{NO_ID, NO_ID, NO_ID, NO_ID}};

static bool is_chip(const Fold *fold, NodeId node)
{
    return node != NO_ID && fold->chips[node].lead != NO_ID;
}

/* An adapter's ports 1 to 4 are the planes of its first cable. */
static unsigned plane_of(const Fold *fold, PortId port)
{
    const Port *end = &fold->from->topology->ports[port];
    if (is_chip(fold, end->node))
        return fold->chips[end->node].plane;
    return fold->planar[end->node] ? (end->number - 1) % PLANES : 0;
}

/* A chassis keeps one aggregation node, as any switch has, and none of its chips' routers. */
static bool is_left_out(const Fold *fold, NodeId node)
{
    const Node *self = &fold->from->topology->nodes[node];
    bool router = g_str_has_suffix(self->description, "/RT");
    if (!router && self->kind != NODE_AGGREGATION)
        return false;
    FOR_EACH_PORT (port, fold->from->topology, node) {
        NodeId chip = topology_neighbour(fold->from->topology, port);
        if (is_chip(fold, chip) && (router || fold->chips[chip].lead != chip))
            return true;
    }
    return false;
}

static bool is_planar_adapter(const Fold *fold, NodeId node)
{
    const Topology *topology = fold->from->topology;
    if (topology->nodes[node].kind == NODE_SWITCH)
        return false;
    FOR_EACH_PORT (port, topology, node)
        if (topology_is_cabled(topology, port) &&
            is_chip(fold, topology_neighbour(topology, port)) &&
            snapshot_link_number(fold->from, FIELD_WIDTH, port) <= 1)
            return true;
    return false;
}

/* A chassis goes by the name of /U1, even if that chip is lost. */
static NodeId copy_node(const Fold *fold, NodeId node)
{
    const Node *source = &fold->from->topology->nodes[node];
    Topology *topology = fold->into->topology;
    NodeId id = topology_add_node(topology, source->kind, source->guid);
    Node *copy = &topology->nodes[id];
    *copy = *source;
    copy->ports = NULL;
    copy->port_count = 0;
    copy->kind = is_chip(fold, node) ? NODE_SWITCH : copy->kind;
    const char *suffix = strrchr(source->description, '/');
    if (is_chip(fold, node) && source->name.device && suffix)
        topology_describe(
            topology, id,
            words_intern("%.*s/U1", (int)(suffix - source->description), source->description));
    fold->node_members[id] = NO_MEMBERS;
    return id;
}

static void fold_nodes(const Fold *fold)
{
    uint32_t count = fold->from->topology->node_count;
    for (NodeId node = 0; node < count; node++) {
        fold->planar[node] = is_chip(fold, node) || is_planar_adapter(fold, node);
        fold->nodes[node] = fold->chips[node].lead == node ? copy_node(fold, node) : NO_ID;
    }
    for (NodeId node = 0; node < count; node++)
        if (is_chip(fold, node)) {
            fold->nodes[node] = fold->nodes[fold->chips[node].lead];
            fold->node_members[fold->nodes[node]].ids[fold->chips[node].plane] = node;
        }
    for (NodeId node = 0; node < count; node++) {
        if (is_chip(fold, node) || is_left_out(fold, node))
            continue;
        fold->nodes[node] = copy_node(fold, node);
        fold->node_members[fold->nodes[node]].ids[0] = node;
    }
}

/* Above the front panel's numbers lie the links between chips, and the fabric manager's cage. One
 * that is up and leads to nothing known is kept, since a chip there could not be read. */
static bool is_internal(const Fold *fold, PortId port)
{
    const Port *end = &fold->from->topology->ports[port];
    NodeId far = topology_neighbour(fold->from->topology, port);
    if (fold->nodes[end->node] == NO_ID || (far != NO_ID && fold->nodes[far] == NO_ID))
        return true;
    if (!is_chip(fold, end->node) || end->number <= PLANAR_RADIX)
        return false;
    if (far != NO_ID)
        return fold->nodes[far] == fold->nodes[end->node];
    return end->state == LINK_UNREAD ||
           (end->state == LINK_DOWN && fold->chips[end->node].lead != end->node);
}

static void fold_port(const Fold *fold, PortId port)
{
    const Port *end = &fold->from->topology->ports[port];
    Topology *topology = fold->into->topology;
    bool grouped = fold->planar[end->node] && !is_chip(fold, end->node);
    uint32_t before = topology->port_count;
    PortId id = fold->ports[port] = topology_port(
        topology, fold->nodes[end->node], grouped ? (end->number - 1) / PLANES + 1 : end->number);
    if (topology->port_count > before)
        fold->port_members[id] = NO_MEMBERS;
    fold->port_members[id].ids[plane_of(fold, port)] = port;
    if (!topology->ports[id].guid || (end->guid && plane_of(fold, port) == 0))
        topology->ports[id].guid = end->guid;
}

/* The folded port that this plane leads to. NO_ID if it leads nowhere, or to another plane. */
static PortId plane_leads_to(const Fold *fold, PortId port)
{
    const Topology *topology = fold->from->topology;
    PortId peer = port == NO_ID ? NO_ID : topology->ports[port].peer;
    if (peer == NO_ID)
        return NO_ID;
    bool crossed = fold->planar[topology->ports[port].node] &&
                   fold->planar[topology->ports[peer].node] && !fold->planes_guessed &&
                   plane_of(fold, port) != plane_of(fold, peer);
    return crossed ? NO_ID : fold->ports[peer];
}

/* Where most of a folded port's planes lead; on a tie, the lowest plane decides. */
static PortId usual_peer(const Fold *fold, PortId id)
{
    const uint32_t *members = fold->port_members[id].ids;
    PortId best = NO_ID;
    unsigned most = 0;
    for (unsigned plane = 0; plane < PLANES; plane++) {
        PortId peer = plane_leads_to(fold, members[plane]);
        unsigned votes = 0;
        for (unsigned other = plane; peer != NO_ID && other < PLANES; other++)
            votes += plane_leads_to(fold, members[other]) == peer;
        best = votes > most ? peer : best;
        most = MAX(most, votes);
    }
    return best;
}

typedef struct {
    unsigned lanes;  /* that are up, and part of the link */
    unsigned strays; /* planes that are up and lead elsewhere */
    unsigned unread;
    bool any_down;
} PlaneCount;

/* A chip that a whole fabric lacks is lost, unless the walk never entered its plane at all. */
static PlaneCount count_planes(const Fold *fold, PortId id)
{
    bool whole = snapshot_number(fold->from, FIELD_WHOLE_FABRIC, 0);
    PortId peer = fold->into->topology->ports[id].peer;
    PlaneCount count = {0};
    for (unsigned plane = 0; plane < PLANES; plane++) {
        PortId port = fold->port_members[id].ids[plane];
        const Port *end = port == NO_ID ? NULL : &fold->from->topology->ports[port];
        if (!end || end->state == LINK_UNREAD)
            count.unread += !whole || !(fold->planes_seen >> plane & 1);
        else if (end->state == LINK_DOWN)
            count.any_down = true;
        else if (end->peer != NO_ID && (peer == NO_ID || plane_leads_to(fold, port) != peer))
            count.strays++;
        else
            count.lanes += MAX(snapshot_link_number(fold->from, FIELD_WIDTH, port), 1);
    }
    return count;
}

/* Only a chip shows the planes that are down, so its end gives the link's width. */
static void settle_port(const Fold *fold, PortId id)
{
    Port *end = &fold->into->topology->ports[id];
    PlaneCount count = count_planes(fold, id);
    const uint32_t *nodes = fold->node_members[end->node].ids;
    bool on_chips = nodes[0] == NO_ID || is_chip(fold, nodes[0]);
    if (end->peer == NO_ID)
        end->state = count.lanes                      ? LINK_UP
                     : count.any_down || count.strays ? LINK_DOWN
                                                      : LINK_UNREAD;
    if (count.strays > 0)
        snapshot_set_number(fold->into, FIELD_STRAY_PLANES, id, count.strays);
    if (on_chips && (count.unread == 0 || count.lanes >= PLANES))
        snapshot_set_rate(fold->into, id, count.lanes, SPEED_UNKNOWN);
}

static void fold_wiring(const Fold *fold)
{
    const Topology *source = fold->from->topology;
    for (NodeId node = 0; node < source->node_count; node++)
        FOR_EACH_PORT (port, source, node) {
            fold->ports[port] = NO_ID;
            if (!is_internal(fold, port))
                fold_port(fold, port);
        }
    Topology *topology = fold->into->topology;
    for (PortId id = 0; id < topology->port_count; id++) {
        PortId peer = usual_peer(fold, id);
        if (peer != NO_ID && peer > id && usual_peer(fold, peer) == id)
            topology_connect(topology, id, peer);
    }
    for (PortId id = 0; id < topology->port_count; id++)
        settle_port(fold, id);
}

Snapshot *planes_fold(Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    g_autofree Chip *chips = g_new0(Chip, topology->node_count + 1);
    Fold fold = {.from = snapshot, .chips = chips};
    if (!planes_find_chips(&fold))
        return snapshot_ref(snapshot);
    g_autofree bool *planar = g_new0(bool, topology->node_count);
    g_autofree NodeId *nodes = g_new0(NodeId, topology->node_count);
    g_autofree PortId *ports = g_new0(PortId, topology->port_count + 1);
    g_autofree Members *members = g_new0(Members, topology->node_count + topology->port_count);
    fold.planar = planar;
    fold.nodes = nodes;
    fold.ports = ports;
    fold.node_members = members;
    fold.port_members = members + topology->node_count;
    fold.into = snapshot_new(NULL);
    fold.into->taken = snapshot->taken;
    fold_nodes(&fold);
    fold_wiring(&fold);
    planes_fold_readings(&fold);
    return fold.into;
}

bool planes_are_present(const Snapshot *snapshot)
{
    g_autofree Chip *chips = g_new0(Chip, snapshot->topology->node_count + 1);
    return planes_find_chips(&(Fold){.from = snapshot, .chips = chips});
}
