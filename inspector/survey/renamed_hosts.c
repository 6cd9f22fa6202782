#include "inspector/survey/renamed_hosts.h"

#include "inspector/survey/listed_adapters.h"
#include "models/base/tally.h"
#include "models/fabric/layout/infer.h"

/* The host of the fabric that a planned one was matched to by its place alone, under other names
 * for its adapters; or NULL. */
static const Host *renamed_host(const Match *match, const Layout *seen, const Host *planned,
                                unsigned rails)
{
    g_autoptr(Tally) tally = tally_new();
    bool renamed = false;
    for (unsigned rail = 0; rail < rails; rail++) {
        NodeId adapter = planned->adapters[rail];
        NodeId actual = adapter == NO_ID ? NO_ID : match->forward[adapter];
        if (actual == NO_ID)
            continue;
        if (match->basis[adapter] != MATCH_NEIGHBOURS)
            return NULL;
        if (!is_listed_adapter(match->to, actual))
            tally_add(tally, seen->positions[actual].host);
        renamed |= match->from->nodes[adapter].name.device != match->to->nodes[actual].name.device;
    }
    Winner host = tally_close(tally);
    return renamed && winner_has_majority(host) && host.value != NO_ID ? &seen->hosts[host.value]
                                                                       : NULL;
}

/* The rail of the fabric that is served by the leaf which the design gives an adapter. */
static int rail_of_planned(const Match *match, const Layout *design, const Layout *seen,
                           NodeId adapter)
{
    NodeId planned = layout_adapter_switch(design, adapter);
    NodeId leaf = planned == NO_ID ? NO_ID : match->forward[planned];
    return leaf == NO_ID ? NO_RAIL : seen->positions[leaf].rail;
}

/* The host's only adapter that is not matched yet; NO_ID if there are several. */
static NodeId last_adapter(const NodeId *matches, const Host *host, unsigned rails)
{
    NodeId last = NO_ID;
    unsigned count = 0;
    for (unsigned rail = 0; rail < rails; rail++)
        if (host->adapters[rail] != NO_ID && matches[host->adapters[rail]] == NO_ID) {
            last = host->adapters[rail];
            count++;
        }
    return count == 1 ? last : NO_ID;
}

/* Where the others are in the design's order, so is a rail whose leaf is lost or in dispute. */
static void find_rails(const Match *match, const Layout *design, const Layout *seen,
                       const Host *planned, int *rails)
{
    bool in_order = design->rails == seen->rails;
    for (unsigned rail = 0; rail < design->rails; rail++) {
        rails[rail] = rail_of_planned(match, design, seen, planned->adapters[rail]);
        in_order &= rails[rail] == NO_RAIL || rails[rail] == (int)rail;
    }
    for (unsigned rail = 0; in_order && rail < seen->rails; rail++)
        rails[rail] = planned->adapters[rail] == NO_ID ? NO_RAIL : (int)rail;
}

/* The node that is plugged in where the design has an adapter, or NO_ID. */
static NodeId node_in_its_place(const Match *match, const Layout *design, NodeId adapter)
{
    PortId port = layout_adapter_port(design, adapter);
    PortId slot = port == NO_ID ? NO_ID : match_port(match, match->from->ports[port].peer);
    return slot == NO_ID ? NO_ID : topology_neighbour(match->to, slot);
}

/* With adapters out of sight the rails are in doubt, and only the place is left to go by. One that
 * was too busy to give its name is in no host, and is known by its place too. */
static void match_by_place(Match *match, const Layout *design, const Host *planned,
                           const Host *host)
{
    for (unsigned rail = 0; rail < design->rails; rail++)
        if (planned->adapters[rail] != NO_ID && match->forward[planned->adapters[rail]] != NO_ID)
            match_undo(match, planned->adapters[rail]);
    for (unsigned rail = 0; rail < design->rails; rail++) {
        NodeId there = node_in_its_place(match, design, planned->adapters[rail]);
        const Node *found = there == NO_ID ? NULL : &match->to->nodes[there];
        if (found && found->kind == NODE_ADAPTER &&
            (!found->name.full || found->name.host == host->name))
            match_pair(match, planned->adapters[rail], there, MATCH_NEIGHBOURS);
    }
}

/* Files that each saw part of an adapter can leave it as two nodes of one name. */
static void prefer_cabled_namesakes(Match *match, const Layout *design)
{
    for (NodeId planned = 0; planned < match->from->node_count; planned++) {
        NodeId guess = match->forward[planned];
        NodeId there = guess != NO_ID && match->from->nodes[planned].kind == NODE_ADAPTER
                           ? node_in_its_place(match, design, planned)
                           : NO_ID;
        if (there == NO_ID || there == guess || match->basis[planned] != MATCH_NEIGHBOURS ||
            match->backward[there] != NO_ID ||
            match->to->nodes[there].name.full != match->to->nodes[guess].name.full)
            continue;
        match_undo(match, planned);
        match_pair(match, planned, there, MATCH_NEIGHBOURS);
    }
}

/* No slip moves every cable of a host. */
static bool has_one_in_place(const Match *match, const Layout *design, const Layout *seen,
                             const Host *planned, const Host *host)
{
    int rails[MAX_RAILS];
    find_rails(match, design, seen, planned, rails);
    for (unsigned rail = 0; rail < design->rails; rail++)
        if (rails[rail] != NO_RAIL && host->adapters[rails[rail]] ==
                                          node_in_its_place(match, design, planned->adapters[rail]))
            return true;
    return false;
}

/* A design's "IB3" is a rail, and each make of server has its own name for that. */
static void match_by_rail(Match *match, const Layout *design, const Layout *seen,
                          const Host *planned, const Host *host)
{
    int rails[MAX_RAILS];
    find_rails(match, design, seen, planned, rails);
    for (unsigned rail = 0; rail < design->rails; rail++) {
        NodeId actual =
            planned->adapters[rail] == NO_ID ? NO_ID : match->forward[planned->adapters[rail]];
        if (actual != NO_ID &&
            (seen->positions[actual].host != NO_ID || is_listed_adapter(match->to, actual)) &&
            (rails[rail] != NO_RAIL || host->numbering != NUMBERING_USUAL))
            match_undo(match, planned->adapters[rail]);
    }
    for (unsigned rail = 0; rail < design->rails; rail++)
        if (rails[rail] != NO_RAIL)
            match_pair(match, planned->adapters[rail], host->adapters[rails[rail]],
                       MATCH_NEIGHBOURS);
    NodeId last = last_adapter(match->forward, planned, design->rails);
    if (last != NO_ID) /* its leaf is lost, or it was moved */
        match_pair(match, last, last_adapter(match->backward, host, seen->rails), MATCH_NEIGHBOURS);
}

static bool has_guesses(const Match *match)
{
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (match->basis[node] == MATCH_NEIGHBOURS && match->from->nodes[node].kind == NODE_ADAPTER)
            return true;
    return false;
}

void renamed_hosts_match(Match *match, const Layout *design, const Snapshot *fabric,
                         const GArray *declared)
{
    g_autoptr(Layout) seen = has_guesses(match) ? layout_infer(fabric, declared) : NULL;
    bool whole = snapshot_number(fabric, FIELD_WHOLE_FABRIC, 0);
    for (const Host *planned = design->hosts; seen && planned < design->hosts + design->host_count;
         planned++) {
        const Host *host =
            planned->compute ? renamed_host(match, seen, planned, design->rails) : NULL;
        if (!host)
            continue;
        const Host listed = host_with_listed_adapters(seen, host);
        host = &listed;
        bool has_rails = host->compute && seen->rail_optimized && design->rail_optimized;
        if (has_rails && (whole || (host->adapter_count == seen->rails &&
                                    has_one_in_place(match, design, seen, planned, host))))
            match_by_rail(match, design, seen, planned, host);
        else if (!whole)
            match_by_place(match, design, planned, host);
    }
    if (seen && !whole)
        prefer_cabled_namesakes(match, design);
}
