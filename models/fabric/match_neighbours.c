/* Matching what has no GUID or name in common. A wrong cable casts one wrong vote, and the many
 * right ones outvote it: so the wrong cable shows as a difference instead of bending the match. */
#include "models/base/noise.h"
#include "models/base/tally.h"
#include "models/fabric/adapter_order.h"
#include "models/fabric/graph.h"
#include "models/fabric/ids.h"
#include "models/fabric/match.h"

#include <string.h>

enum { CORRECTION_ROUNDS = 8, ANCHORS_TRIED = 4, CANDIDATES_TRIED = 512, UNLIKE_TRIED = 32 };

/* The port of `to` that sits where `port` should, judging by its matched neighbour; or NO_ID. */
static PortId port_in_its_place(const Match *match, PortId port)
{
    PortId across = match_port(match, match->from->ports[port].peer);
    return across == NO_ID ? NO_ID : match->to->ports[across].peer;
}

static bool is_switch(const Topology *topology, NodeId node)
{
    return topology->nodes[node].kind == NODE_SWITCH;
}

static Winner vote_for_switch(const Match *match, NodeId node, Tally *tally)
{
    FOR_EACH_PORT (port, match->from, node) {
        PortId counterpart = port_in_its_place(match, port);
        if (counterpart != NO_ID && is_switch(match->to, match->to->ports[counterpart].node) &&
            match->to->ports[counterpart].number == match->from->ports[port].number)
            tally_add(tally, match->to->ports[counterpart].node);
    }
    return tally_close(tally);
}

/* Pairs the switches with the strongest votes, so that weaker ones have more to go on next time. */
static bool pair_best_switches(Match *match)
{
    g_autoptr(Tally) tally = tally_new();
    g_autofree Winner *winners = g_new0(Winner, match->from->node_count);
    unsigned strongest = 0;
    for (NodeId node = 0; node < match->from->node_count; node++) {
        if (!is_switch(match->from, node) || match->forward[node] != NO_ID)
            continue;
        Winner winner = vote_for_switch(match, node, tally);
        if (winner_has_majority(winner) && match->backward[winner.value] == NO_ID)
            winners[node] = winner;
        strongest = MAX(strongest, winners[node].votes);
    }
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (2 * winners[node].votes > strongest)
            match_pair(match, node, winners[node].value, MATCH_NEIGHBOURS);
    return strongest > 0;
}

/* Undoes early pairings that the switches matched since then contradict. */
static bool undo_outvoted_switches(Match *match)
{
    g_autoptr(Tally) tally = tally_new();
    bool undone = false;
    for (NodeId node = 0; node < match->from->node_count; node++) {
        if (!is_switch(match->from, node) || match->basis[node] != MATCH_NEIGHBOURS)
            continue;
        Winner winner = vote_for_switch(match, node, tally);
        if (winner_has_majority(winner) && winner.value != match->forward[node]) {
            match_undo(match, node);
            undone = true;
        }
    }
    return undone;
}

/* Two planes have one shape, and differ only in which half of each split adapter they serve. */
typedef struct {
    AdapterOrder *from, *to;
} Orders;

static bool keeps_planes(const Match *attempt, const Orders *orders)
{
    int balance = 0;
    for (NodeId node = 0; node < attempt->from->node_count; node++) {
        unsigned place = adapter_order_place(orders->from, node);
        unsigned other = adapter_order_place(orders->to, attempt->forward[node]);
        if (place && other)
            balance += place % 2 == other % 2 ? 1 : -1;
    }
    return balance >= 0;
}

/* How many trunks agree, as far as they can be followed, if `start` is `candidate`. With `orders`,
 * none do in the wrong plane, nor where no other switch is reached. */
static unsigned count_agreeing_trunks(const Match *match, const Orders *orders, NodeId start,
                                      NodeId candidate)
{
    g_autoptr(Match) attempt = match_new(match->from, match->to);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(NodeId));
    match_pair(attempt, start, candidate, MATCH_NEIGHBOURS);
    g_array_append_val(queue, start);
    unsigned agreeing = 0;
    FOR_EACH_VALUE (NodeId, node, queue)
        FOR_EACH_PORT (port, match->from, node) {
            PortId far = match->from->ports[port].peer;
            PortId counterpart = far == NO_ID ? NO_ID : port_in_its_place(attempt, far);
            if (counterpart == NO_ID ||
                match->to->ports[counterpart].number != match->from->ports[far].number)
                continue;
            NodeId next = match->from->ports[far].node;
            NodeId next_counterpart = match->to->ports[counterpart].node;
            if (match_pair(attempt, next, next_counterpart, MATCH_NEIGHBOURS) &&
                is_switch(match->from, next))
                g_array_append_val(queue, next);
            agreeing += attempt->forward[next] == next_counterpart;
        }
    return !orders || (queue->len > 1 && keeps_planes(attempt, orders)) ? agreeing : 0;
}

/* Which port each of a switch's trunks leaves by and lands on. */
static uint64_t trunk_pattern(const Topology *topology, NodeId node)
{
    uint64_t pattern = 0;
    FOR_EACH_PORT (port, topology, node)
        if (topology_is_trunk(topology, port))
            pattern = noise_key(noise_key(pattern, topology->ports[port].number),
                                topology->ports[topology->ports[port].peer].number);
    return pattern;
}

/* The switches of `from` that trunks join to one another. */
typedef struct {
    const uint32_t *components; /* by node; NULL for all switches */
    uint32_t number;
} Part;

static bool is_in_part(const Match *match, Part part, NodeId node)
{
    return is_switch(match->from, node) &&
           (!part.components || part.components[node] == part.number);
}

static bool is_anchored(const Match *match, Part part)
{
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (is_in_part(match, part, node) && match->forward[node] != NO_ID)
            return true;
    return false;
}

/* With `any_pattern`, for a fabric in which lost switches have changed every other's. */
static void anchor_by_shape(Match *match, Part part, const Orders *orders, bool any_pattern)
{
    g_autofree uint64_t *patterns = g_new0(uint64_t, match->to->node_count);
    for (NodeId node = 0; node < match->to->node_count; node++)
        patterns[node] = trunk_pattern(match->to, node);

    NodeId best[2] = {NO_ID, NO_ID};
    unsigned most = 0;
    unsigned anchors = 0;
    for (NodeId node = 0; node < match->from->node_count && anchors < ANCHORS_TRIED; node++) {
        if (!is_in_part(match, part, node))
            continue;
        uint64_t pattern = trunk_pattern(match->from, node);
        unsigned tried = 0;
        for (NodeId other = 0; other < match->to->node_count &&
                               tried < (any_pattern ? UNLIKE_TRIED : CANDIDATES_TRIED);
             other++) {
            if (!is_switch(match->to, other) || match->backward[other] != NO_ID ||
                (!any_pattern && patterns[other] != pattern))
                continue;
            tried++;
            unsigned agreeing = count_agreeing_trunks(match, orders, node, other);
            if (agreeing > most) {
                most = agreeing;
                best[0] = node;
                best[1] = other;
            }
        }
        anchors += tried > 0;
    }
    if (most > 0)
        match_pair(match, best[0], best[1], MATCH_NEIGHBOURS);
}

static void match_switches(Match *match)
{
    for (unsigned round = 0; round < CORRECTION_ROUNDS; round++) {
        while (pair_best_switches(match))
            ;
        if (!undo_outvoted_switches(match))
            break;
    }
}

static void anchor_part(Match *match, Part part, const Orders *orders)
{
    for (unsigned round = 0; round < 2 && !is_anchored(match, part); round++) {
        anchor_by_shape(match, part, orders, round > 0);
        match_switches(match);
    }
}

/* No trunk leads from one plane of an Ethernet fabric to the other, so each needs its own anchor.
 */
static void anchor_planes(Match *match, const Orders *orders)
{
    g_auto(Edges) trunks;
    edges_init(&trunks, match->from->node_count);
    edges_add_trunks(&trunks, match->from);
    g_autofree uint32_t *components = edges_components(&trunks);
    g_autofree bool *tried = g_new0(bool, match->from->node_count + 1);
    for (PortId port = 0; port < match->from->port_count; port++) {
        uint32_t number = components[match->from->ports[port].node];
        if (topology_is_trunk(match->from, port) && !tried[number]) {
            tried[number] = true;
            anchor_part(match, (Part){components, number}, orders);
        }
    }
}

/* The node of `to` that is matched to an end node, or else is plugged in where it should be. */
static NodeId end_node_in_its_place(const Match *match, NodeId node)
{
    if (match->forward[node] != NO_ID)
        return match->forward[node];
    FOR_EACH_PORT (port, match->from, node) {
        PortId counterpart = port_in_its_place(match, port);
        if (counterpart != NO_ID && !is_switch(match->to, match->to->ports[counterpart].node))
            return match->to->ports[counterpart].node;
    }
    return NO_ID;
}

/* What each host name (or each adapter name, such as "IB Port 1") of `from` is called in `to`,
 * where most of the adapters in its places agree. All names are interned. */
static GHashTable *learn_renaming(const Match *match, bool hosts)
{
    g_autoptr(GHashTable) tallies =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (NodeId node = 0; node < match->from->node_count; node++) {
        const Node *adapter = &match->from->nodes[node];
        NodeId counterpart =
            adapter->kind == NODE_ADAPTER ? end_node_in_its_place(match, node) : NO_ID;
        if (counterpart == NO_ID || !adapter->name.full || !match->to->nodes[counterpart].name.full)
            continue;
        const NodeName *theirs = &match->to->nodes[counterpart].name;
        const char *name = hosts ? adapter->name.host : adapter->name.device;
        if (!g_hash_table_contains(tallies, name))
            g_hash_table_insert(tallies, (gpointer)name, tally_new());
        tally_add(g_hash_table_lookup(tallies, name),
                  GPOINTER_TO_SIZE(hosts ? theirs->host : theirs->device));
    }
    GHashTable *renaming = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    gpointer name = NULL;
    gpointer tally = NULL;
    g_hash_table_iter_init(&iter, tallies);
    while (g_hash_table_iter_next(&iter, &name, &tally)) {
        Winner winner = tally_close(tally);
        if (winner_has_majority(winner))
            g_hash_table_insert(renaming, name, GSIZE_TO_POINTER(winner.value));
    }
    return renaming;
}

static NodeId find_adapter(GHashTable *by_name, const char *host, const char *device)
{
    g_autofree char *name = g_strconcat(host, device ? " " : NULL, device, NULL);
    return ids_lookup(by_name, name);
}

/* Whole hosts first, so that two cables swapped within or between hosts stay visible. */
static void match_renamed_hosts(Match *match, GHashTable *hosts)
{
    g_autoptr(GHashTable) devices = learn_renaming(match, false);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (NodeId node = 0; node < match->to->node_count; node++)
        if (match->to->nodes[node].name.full)
            g_hash_table_insert(by_name, (gpointer)match->to->nodes[node].name.full,
                                GUINT_TO_POINTER(node + 1));
    for (NodeId node = 0; node < match->from->node_count; node++) {
        const NodeName *name = &match->from->nodes[node].name;
        const char *host = g_hash_table_lookup(hosts, name->host);
        if (!host || match->from->nodes[node].kind != NODE_ADAPTER || match->forward[node] != NO_ID)
            continue;
        NodeId counterpart = find_adapter(by_name, host, name->device);
        if (counterpart == NO_ID)
            counterpart = find_adapter(by_name, host, g_hash_table_lookup(devices, name->device));
        match_pair(match, node, counterpart, MATCH_NEIGHBOURS);
    }
}

static void match_end_nodes(Match *match)
{
    g_autoptr(GHashTable) hosts = learn_renaming(match, true);
    match_renamed_hosts(match, hosts);
    for (NodeId node = 0; node < match->from->node_count; node++) {
        NodeId counterpart =
            is_switch(match->from, node) ? NO_ID : end_node_in_its_place(match, node);
        if (counterpart == NO_ID)
            continue;
        const char *expected = g_hash_table_lookup(hosts, match->from->nodes[node].name.host);
        const char *actual = match->to->nodes[counterpart].name.host;
        if (!expected || !actual || expected == actual) /* another host's adapter is a stray */
            match_pair(match, node, counterpart, MATCH_NEIGHBOURS);
    }
}

/* An Ethernet leaf is still read when it has lost all its uplinks. Its hosts then say which it is,
 * by the place of its adapter among theirs, and by their own places if nothing has named them. */
static void match_leaves_by_hosts(Match *match, const Orders *orders)
{
    g_autoptr(GHashTable) hosts = learn_renaming(match, true);
    g_autoptr(Tally) tally = tally_new();
    for (NodeId leaf = 0; leaf < match->from->node_count; leaf++) {
        if (!is_switch(match->from, leaf) || match->forward[leaf] != NO_ID)
            continue;
        unsigned cables = 0;
        FOR_EACH_PORT (port, match->from, leaf) {
            NodeId planned = topology_neighbour(match->from, port);
            unsigned place = adapter_order_place(orders->from, planned);
            if (!place)
                continue;
            cables++;
            const char *name = match->from->nodes[planned].name.host;
            const char *host = g_hash_table_lookup(hosts, name);
            if (g_hash_table_size(hosts) == 0)
                host = adapter_order_host_like(orders->to, orders->from, name);
            NodeId adapter = adapter_order_find(orders->to, host, place);
            PortId own = adapter == NO_ID ? NO_ID : topology_next_port(match->to, adapter, 0);
            PortId far = own == NO_ID ? NO_ID : match->to->ports[own].peer;
            if (far != NO_ID && match->to->ports[far].number == match->from->ports[port].number)
                tally_add(tally, match->to->ports[far].node);
        }
        Winner winner = tally_close(tally);
        if (winner_has_majority(winner) && 2 * winner.votes >= cables)
            match_pair(match, leaf, winner.value, MATCH_NEIGHBOURS);
    }
}

static bool has_unmatched_switch(const Topology *topology, const NodeId *counterparts)
{
    for (NodeId node = 0; node < topology->node_count; node++)
        if (is_switch(topology, node) && counterparts[node] == NO_ID)
            return true;
    return false;
}

static void match_ethernet_switches(Match *match)
{
    if (!has_unmatched_switch(match->from, match->forward) ||
        !has_unmatched_switch(match->to, match->backward))
        return;
    g_autoptr(AdapterOrder) from = adapter_order_new(match->from);
    g_autoptr(AdapterOrder) to = adapter_order_new(match->to);
    const Orders orders = {from, to};
    anchor_planes(match, &orders);
    match_leaves_by_hosts(match, &orders);
    match_switches(match);
}

void match_by_neighbours(Match *match)
{
    match_switches(match);
    if (topology_is_ethernet(match->to))
        match_ethernet_switches(match);
    anchor_part(match, (Part){0}, NULL);
    g_autoptr(GHashTable) hosts = learn_renaming(match, true);
    match_renamed_hosts(match, hosts);
    /* A leaf whose only uplink is miswired is known by the hosts that the other leaves named. */
    match_switches(match);
    match_end_nodes(match);
}
