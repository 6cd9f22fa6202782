/* Matching what has no GUID or name in common. A wrong cable casts one wrong vote, and the many
 * right ones outvote it: so the wrong cable shows as a difference instead of bending the match. */
#include "models/base/noise.h"
#include "models/base/tally.h"
#include "models/base/words.h"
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

static int compare_adapters(gconstpointer a, gconstpointer b, gpointer topology)
{
    const NodeName *x = &((const Topology *)topology)->nodes[*(const NodeId *)a].name;
    const NodeName *y = &((const Topology *)topology)->nodes[*(const NodeId *)b].name;
    return x->host != y->host ? words_compare(x->host, y->host)
                              : words_compare(x->device, y->device);
}

/* By node: 1 for a host's first, third and so on by name, 2 for its other adapters, or else 0. */
static uint8_t *find_sides(const Topology *topology)
{
    g_autoptr(GArray) adapters = g_array_new(FALSE, FALSE, sizeof(NodeId));
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_ADAPTER && topology->nodes[node].name.device)
            g_array_append_val(adapters, node);
    g_array_sort_with_data(adapters, compare_adapters, (gpointer)topology);
    uint8_t *sides = g_new0(uint8_t, topology->node_count + 1);
    const char *host = NULL;
    unsigned place = 0;
    FOR_EACH_VALUE (NodeId, node, adapters) {
        place = topology->nodes[node].name.host == host ? place + 1 : 0;
        host = topology->nodes[node].name.host;
        sides[node] = 1 + place % 2;
    }
    return sides;
}

/* Two planes have one shape, and differ only in which port of each split adapter they serve. */
typedef struct {
    uint8_t *from, *to; /* as find_sides gives them; NULL unless there may be planes */
} Sides;

static bool keeps_sides(const Match *attempt, const Sides *sides)
{
    int balance = 0;
    for (NodeId node = 0; sides->from && node < attempt->from->node_count; node++)
        if (attempt->forward[node] != NO_ID && sides->from[node] &&
            sides->to[attempt->forward[node]])
            balance += sides->from[node] == sides->to[attempt->forward[node]] ? 1 : -1;
    return balance >= 0;
}

/* How many trunks agree, as far as they can be followed, if `start` is `candidate`. Any number in
 * the right plane counts for more than any in the other. */
static unsigned count_agreeing_trunks(const Match *match, const Sides *sides, NodeId start,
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
    return agreeing > 0 && keeps_sides(attempt, sides) ? agreeing + match->from->port_count
                                                       : agreeing;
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

/* With `any_pattern`, for a fabric in which lost switches have changed every other's. A switch of
 * the right pattern in the wrong plane is then no anchor either. */
static void anchor_by_shape(Match *match, Part part, const Sides *sides, bool any_pattern)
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
            unsigned agreeing = count_agreeing_trunks(match, sides, node, other);
            if (agreeing > most) {
                most = agreeing;
                best[0] = node;
                best[1] = other;
            }
        }
        anchors += tried > 0;
    }
    if (most > (any_pattern ? 0 : match->from->port_count))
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

static void anchor_part(Match *match, Part part, const Sides *sides)
{
    for (unsigned round = 0; round < 2 && !is_anchored(match, part); round++) {
        anchor_by_shape(match, part, sides, round > 0);
        match_switches(match);
    }
}

/* No trunk leads from one plane of an Ethernet fabric to the other, so each needs its own anchor.
 */
static void anchor_planes(Match *match)
{
    g_auto(Edges) trunks;
    edges_init(&trunks, match->from->node_count);
    edges_add_trunks(&trunks, match->from);
    g_autofree uint32_t *components = edges_components(&trunks);
    g_autoptr(GArray) planes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree bool *listed = g_new0(bool, match->from->node_count + 1);
    for (PortId port = 0; port < match->from->port_count; port++) {
        uint32_t number = components[match->from->ports[port].node];
        if (topology_is_trunk(match->from, port) && !listed[number]) {
            listed[number] = true;
            g_array_append_val(planes, number);
        }
    }
    if (planes->len < 2)
        return;
    g_autofree uint8_t *from = find_sides(match->from);
    g_autofree uint8_t *to = find_sides(match->to);
    FOR_EACH_VALUE (uint32_t, number, planes)
        anchor_part(match, (Part){components, number}, &(Sides){from, to});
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

void match_by_neighbours(Match *match)
{
    match_switches(match);
    if (topology_is_ethernet(match->to))
        anchor_planes(match);
    anchor_part(match, (Part){0}, &(Sides){0});
    g_autoptr(GHashTable) hosts = learn_renaming(match, true);
    match_renamed_hosts(match, hosts);
    /* A leaf whose only uplink is miswired is known by the hosts that the other leaves named. */
    match_switches(match);
    match_end_nodes(match);
}
