#include "inspector/diff/diff.h"

#include "models/fabric/labels.h"

Change *diff_add(Diff *diff, ChangeKind kind, const Topology *topology, NodeId node, PortId port)
{
    Change change = {.kind = kind, .subject = "the fabric", .size = NAN};
    if (node != NO_ID) {
        change.subject = port == NO_ID ? topology_node_label(topology, node)
                                       : topology_port_label(topology, port);
        change.guid = topology->nodes[node].guid;
        change.port = port == NO_ID ? 0 : topology->ports[port].number;
    }
    g_array_append_val(diff->changes, change);
    return &g_array_index(diff->changes, Change, diff->changes->len - 1);
}

bool diff_is_replaced(const Diff *diff, NodeId earlier)
{
    const Match *match = diff->match;
    return match->basis[earlier] != MATCH_GUID && match->from->nodes[earlier].guid &&
           match->to->nodes[match->forward[earlier]].guid &&
           match->from->nodes[earlier].guid != match->to->nodes[match->forward[earlier]].guid;
}

void diff_free(Diff *diff)
{
    match_free(diff->match);
    g_array_unref(diff->changes);
    g_ptr_array_unref(diff->notes);
    g_free(diff);
}
