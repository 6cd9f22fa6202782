#include "inspector/diff/compare.h"

#include "inspector/survey/lists.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

#include <inttypes.h>

static bool is_whole(const Snapshot *snapshot)
{
    return snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0);
}

static void compare_device(Diff *diff, NodeId earlier)
{
    NodeId later = diff->match->forward[earlier];
    const Node *was = &diff->match->from->nodes[earlier];
    const Node *is = &diff->match->to->nodes[later];
    if (diff_is_replaced(diff, earlier)) {
        Change *change = diff_add(diff, CHANGE_DEVICE_REPLACED, diff->match->to, later, NO_ID);
        change->before = words_intern("0x%016" PRIx64, was->guid);
        change->after = words_intern("0x%016" PRIx64, is->guid);
    }
    if (*was->description && *is->description &&
        (was->name.key != is->name.key || names_differ_in_domain(&was->name, &is->name))) {
        Change *change = diff_add(diff, CHANGE_DEVICE_RENAMED, diff->match->to, later, NO_ID);
        change->before = was->name.full;
        change->after = is->name.full;
    }
}

/* The devices of `topology` with no counterpart, which are absent only if the other is whole. */
static void list_unmatched(Diff *diff, ChangeKind kind, const Topology *topology,
                           const NodeId *counterparts, const Snapshot *other)
{
    unsigned unknown = 0;
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (counterparts[node] != NO_ID || topology->nodes[node].kind == NODE_AGGREGATION)
            continue;
        if (is_whole(other))
            diff_add(diff, kind, topology, node, NO_ID);
        else
            unknown++;
    }
    if (unknown > 0)
        sentences_add_once(diff->notes,
                           "The %s recording is not of the whole fabric, so it cannot "
                           "speak for %s that only the other lists.",
                           other == diff->after ? "second" : "first",
                           words_count(unknown, "device"));
}

typedef struct {
    Diff *diff;
    bool *told_before; /* by port: the cable on it is unchanged, or reported */
    bool *told_after;
    unsigned unknown;
} Cables;

static void tell(bool *told, const Topology *topology, PortId port)
{
    told[port] = told[topology->ports[port].peer] = true;
}

/* Takes the earlier cable on `port` for the later one there, if neither is accounted for. */
static void follow_cable(Cables *cables, PortId port, bool may_move)
{
    const Match *match = cables->diff->match;
    PortId later = match_port(match, port);
    if (cables->told_before[port] || !topology_is_cabled(match->from, port) || later == NO_ID ||
        cables->told_after[later] || !topology_is_cabled(match->to, later))
        return;
    PortId was = match->from->ports[port].peer;
    PortId is = match->to->ports[later].peer;
    if (match_port(match, was) != is) {
        if (!may_move)
            return;
        Change *change = diff_add(cables->diff, CHANGE_CABLE_MOVED, match->to,
                                  match->to->ports[later].node, later);
        change->before = topology_port_label(match->from, was);
        change->after = topology_port_label(match->to, is);
    }
    tell(cables->told_before, match->from, port);
    tell(cables->told_after, match->to, later);
}

/* Whether the other snapshot rules out a cable between the counterparts of its two ends. */
static bool is_ruled_out(const Snapshot *other, PortId a, PortId b)
{
    const PortId ends[] = {a, b};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Port *end = ends[i] == NO_ID ? NULL : &other->topology->ports[ends[i]];
        if (end && (end->state == LINK_DOWN || end->peer != NO_ID))
            return true;
    }
    return is_whole(other);
}

static void list_untold(Cables *cables, bool lost)
{
    Diff *diff = cables->diff;
    const Topology *topology = lost ? diff->match->from : diff->match->to;
    PortId (*across)(const Match *, PortId) = lost ? match_port : match_port_back;
    for (PortId port = 0; port < topology->port_count; port++) {
        if (!topology_starts_cable(topology, port) ||
            (lost ? cables->told_before : cables->told_after)[port])
            continue;
        PortId peer = topology->ports[port].peer;
        if (!is_ruled_out(lost ? diff->after : diff->before, across(diff->match, port),
                          across(diff->match, peer))) {
            cables->unknown++;
            continue;
        }
        PortId near = topology_owner(topology, peer)->kind == NODE_ADAPTER ? peer : port;
        Change *change = diff_add(diff, lost ? CHANGE_CABLE_LOST : CHANGE_CABLE_NEW, topology,
                                  topology->ports[near].node, near);
        *(lost ? &change->before : &change->after) =
            topology_port_label(topology, topology->ports[near].peer);
    }
}

/* A moved cable is told from its adapter's end where it has one, so a swap reads as two moves. */
static void compare_cables(Diff *diff)
{
    const Topology *before = diff->match->from;
    g_autofree bool *told_before = g_new0(bool, before->port_count);
    g_autofree bool *told_after = g_new0(bool, diff->match->to->port_count);
    Cables cables = {diff, told_before, told_after, 0};
    for (PortId port = 0; port < before->port_count; port++)
        follow_cable(&cables, port, topology_owner(before, port)->kind == NODE_ADAPTER);
    for (PortId port = 0; port < before->port_count; port++) {
        NodeId far = topology_neighbour(before, port);
        follow_cable(&cables, port, far != NO_ID && before->nodes[far].kind != NODE_ADAPTER);
    }
    list_untold(&cables, true);
    list_untold(&cables, false);
    if (cables.unknown > 0)
        sentences_add_once(diff->notes,
                           "Not compared: %s on ports that only one recording has read.",
                           words_count(cables.unknown, "cable"));
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const Change *x = a;
    const Change *y = b;
    if (x->kind != y->kind)
        return x->kind < y->kind ? -1 : 1;
    if (islessgreater(fabs(x->size), fabs(y->size)))
        return fabs(x->size) > fabs(y->size) ? -1 : 1;
    return words_compare(x->subject, y->subject);
}

Diff *diff_new(const Snapshot *before, const Snapshot *after, GError **error)
{
    g_autoptr(Diff) diff = g_new(Diff, 1);
    *diff = (Diff){before, after, match_new(before->topology, after->topology),
                   g_array_new(FALSE, FALSE, sizeof(Change)), g_ptr_array_new()};
    Match *match = diff->match;
    match_by_guid(match);
    match_by_name(match);
    bool related = match->from->node_count == 0 || match->to->node_count == 0;
    for (NodeId node = 0; node < match->from->node_count; node++)
        related |= match->forward[node] != NO_ID;
    if (!related) {
        error_set(error, "the two have no GUID or name in common, so they are not of one fabric");
        return NULL;
    }
    match_by_neighbours(match);
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (match->forward[node] != NO_ID && match->from->nodes[node].kind != NODE_AGGREGATION)
            compare_device(diff, node);
    list_unmatched(diff, CHANGE_DEVICE_GONE, match->from, match->forward, after);
    list_unmatched(diff, CHANGE_DEVICE_ADDED, match->to, match->backward, before);
    compare_cables(diff);
    diff_readings(diff);
    g_array_sort(diff->changes, compare_changes);
    if (after->taken != MOMENT_UNKNOWN && after->taken < before->taken)
        g_ptr_array_add(diff->notes, (gpointer) "The second recording is older than the first.");
    return g_steal_pointer(&diff);
}
