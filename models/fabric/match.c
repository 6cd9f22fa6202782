#include "models/fabric/match.h"

#include "models/fabric/ids.h"

Match *match_new(const Topology *from, const Topology *to)
{
    Match *match = g_new(Match, 1);
    *match = (Match){.from = from,
                     .to = to,
                     .forward = ids_new(from->node_count),
                     .backward = ids_new(to->node_count),
                     .basis = g_new0(MatchBasis, from->node_count)};
    return match;
}

void match_free(Match *match)
{
    g_free(match->forward);
    g_free(match->backward);
    g_free(match->basis);
    g_free(match);
}

/* A file that prints no description cannot tell an aggregation node from an adapter. */
static bool kinds_agree(NodeKind a, NodeKind b)
{
    return a == NODE_UNKNOWN || b == NODE_UNKNOWN || (a == NODE_SWITCH) == (b == NODE_SWITCH);
}

bool match_pair(Match *match, NodeId from, NodeId to, MatchBasis basis)
{
    if (to == NO_ID || match->forward[from] != NO_ID || match->backward[to] != NO_ID ||
        !kinds_agree(match->from->nodes[from].kind, match->to->nodes[to].kind))
        return false;
    match->forward[from] = to;
    match->backward[to] = from;
    match->basis[from] = basis;
    return true;
}

void match_undo(Match *match, NodeId from)
{
    match->backward[match->forward[from]] = NO_ID;
    match->forward[from] = NO_ID;
    match->basis[from] = MATCH_NONE;
}

void match_by_guid_in(Match *match, NodeIndex *theirs)
{
    const Topology *from = match->from;
    g_autoptr(NodeIndex) mine = node_index_new(from);
    for (NodeId node = 0; node < from->node_count; node++) {
        uint64_t guid = from->nodes[node].guid;
        if (node_index_find_guid(mine, guid) == node)
            match_pair(match, node, node_index_find_guid(theirs, guid), MATCH_GUID);
    }
    for (const Port *port = from->ports; port < from->ports + from->port_count; port++)
        if (port->guid && node_index_find_guid(mine, port->guid) == port->node)
            match_pair(match, port->node, node_index_find_guid(theirs, port->guid), MATCH_GUID);
}

void match_by_name_in(Match *match, NodeIndex *theirs)
{
    g_autoptr(NodeIndex) mine = node_index_new(match->from);
    for (NodeId node = 0; node < match->from->node_count; node++) {
        const NodeName *name = &match->from->nodes[node].name;
        if (match->forward[node] != NO_ID || !name->key || node_index_find_name(mine, name) != node)
            continue;
        NodeId other =
            node_index_find_name(theirs, name); /* whose short name may fit several here */
        if (other != NO_ID && node_index_find_name(mine, &match->to->nodes[other].name) == node)
            match_pair(match, node, other, MATCH_NAME);
    }
}

void match_by_guid(Match *match)
{
    g_autoptr(NodeIndex) theirs = node_index_new(match->to);
    match_by_guid_in(match, theirs);
}

void match_by_name(Match *match)
{
    g_autoptr(NodeIndex) theirs = node_index_new(match->to);
    match_by_name_in(match, theirs);
}

/* A cabling sheet names an adapter and no port of it: that means the one port that is cabled. */
static unsigned meant_number(const Match *match, PortId port)
{
    const Port *planned = &match->from->ports[port];
    const Node *owner = &match->from->nodes[planned->node];
    if (owner->kind == NODE_ADAPTER && owner->port_count == 1 && !owner->guid && !planned->guid)
        FOR_EACH_PORT (other, match->to, match->forward[planned->node])
            if (match->to->ports[other].state == LINK_UP)
                return match->to->ports[other].number;
    return planned->number;
}

PortId match_port(const Match *match, PortId port)
{
    NodeId node = port == NO_ID ? NO_ID : match->forward[match->from->ports[port].node];
    return node == NO_ID ? NO_ID : topology_find_port(match->to, node, meant_number(match, port));
}

PortId match_port_back(const Match *match, PortId port)
{
    NodeId node = port == NO_ID ? NO_ID : match->backward[match->to->ports[port].node];
    if (node == NO_ID)
        return NO_ID;
    unsigned number = match->from->nodes[node].port_count == 1 ? 1 : match->to->ports[port].number;
    PortId candidate = topology_find_port(match->from, node, number);
    return match_port(match, candidate) == port ? candidate : NO_ID;
}
