/* A unit is a set of leaves that serve the same hosts. */
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/ids.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

#include <stdlib.h>
#include <string.h>

/* The leaf that a host has on a rail, or NO_ID. */
static NodeId leaf_of(const Layout *layout, const Host *host, unsigned rail)
{
    NodeId node = layout_adapter_switch(layout, host->adapters[rail]);
    return node != NO_ID && layout->positions[node].tier == 1 ? node : NO_ID;
}

/* Writes the host's distinct leaves to `leaves` and returns how many there are. */
static unsigned distinct_leaves(const Layout *layout, const Host *host, NodeId *leaves)
{
    unsigned count = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        NodeId leaf = leaf_of(layout, host, rail);
        unsigned seen = 0;
        while (seen < count && leaves[seen] != leaf)
            seen++;
        if (leaf != NO_ID && seen == count)
            leaves[count++] = leaf;
    }
    return count;
}

/* Counts each leaf's compute hosts in `served`, and returns how many each pair of leaves share. */
static GHashTable *count_shared_hosts(const Layout *layout, unsigned *served)
{
    GHashTable *shared = g_hash_table_new(NULL, NULL);
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        NodeId leaves[MAX_RAILS];
        unsigned count = host->compute ? distinct_leaves(layout, host, leaves) : 0;
        for (unsigned i = 0; i < count; i++) {
            served[leaves[i]]++;
            for (unsigned j = 0; j < i; j++) {
                gpointer pair = GSIZE_TO_POINTER((gsize)MIN(leaves[i], leaves[j]) *
                                                     layout->topology->node_count +
                                                 MAX(leaves[i], leaves[j]));
                unsigned so_far = GPOINTER_TO_UINT(g_hash_table_lookup(shared, pair));
                g_hash_table_insert(shared, pair, GUINT_TO_POINTER(so_far + 1));
            }
        }
    }
    return shared;
}

/* Two leaves belong together when they share most of their hosts; one stray cable joins nothing. */
static uint32_t *group_leaves(const Layout *layout)
{
    uint32_t count = layout->topology->node_count;
    g_autofree unsigned *served = g_new0(unsigned, count);
    g_autoptr(GHashTable) shared = count_shared_hosts(layout, served);
    g_auto(Edges) together;
    edges_init(&together, count);

    GHashTableIter iter;
    gpointer pair = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iter, shared);
    while (g_hash_table_iter_next(&iter, &pair, &value)) {
        NodeId a = GPOINTER_TO_SIZE(pair) / count;
        NodeId b = GPOINTER_TO_SIZE(pair) % count;
        unsigned hosts = GPOINTER_TO_UINT(value);
        if (2 * hosts > MIN(served[a], served[b]) && 4 * hosts > MAX(served[a], served[b]))
            edges_add(&together, a, b);
    }
    return edges_components(&together);
}

/* Units are numbered in the order of their first hosts' names. */
static void number_units(Layout *layout)
{
    g_autofree uint32_t *groups = group_leaves(layout);
    g_autofree unsigned *unit_of_group = g_new0(unsigned, layout->topology->node_count);
    g_autoptr(Tally) tally = tally_new();
    for (int compute = 1; compute >= 0; compute--)
        for (Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
            for (unsigned rail = 0; host->compute == compute && rail < layout->rails; rail++)
                if (leaf_of(layout, host, rail) != NO_ID)
                    tally_add(tally, groups[leaf_of(layout, host, rail)]);
            Winner group = tally_close(tally);
            if (group.votes && compute && !unit_of_group[group.value])
                unit_of_group[group.value] = ++layout->units;
            if (group.votes)
                host->unit = unit_of_group[group.value];
        }
    for (NodeId node = 0; node < layout->topology->node_count; node++)
        if (layout->positions[node].tier == 1)
            layout->positions[node].unit = unit_of_group[groups[node]];
}

static int compare_hosts(const void *a, const void *b)
{
    const Host *x = a;
    const Host *y = b;
    if (x->unit != y->unit)
        return x->unit < y->unit ? -1 : 1;
    return words_compare(x->name, y->name);
}

static Winner commonest_scheme(const Host *first, const Host *end)
{
    g_autoptr(Tally) tally = tally_new();
    for (const Host *host = first; host < end; host++)
        if (host->compute)
            tally_add(tally, host->scheme);
    return tally_close(tally);
}

/* Where two makes of server are as many in a unit, the rest of the fabric decides. */
uint32_t layout_usual_scheme(const Layout *layout, const Host *first, const Host *end)
{
    Winner here = commonest_scheme(first, end);
    if (winner_has_majority(here))
        return here.value;
    uint32_t everywhere = commonest_scheme(layout->hosts, layout->hosts + layout->host_count).value;
    unsigned votes = 0;
    for (const Host *host = first; host < end; host++)
        votes += host->compute && host->scheme == everywhere;
    return votes == here.votes ? everywhere : here.value;
}

/* As leaf_of, but NO_ID for a leaf that is another unit's: a stray cable does not make it this
 * one's. */
static NodeId leaf_in_unit(const Layout *layout, const Host *host, unsigned rail)
{
    NodeId leaf = leaf_of(layout, host, rail);
    unsigned unit = leaf == NO_ID ? 0 : layout->positions[leaf].unit;
    return unit == 0 || unit == host->unit ? leaf : NO_ID;
}

/* Of the leaves that no other rail has, the one on which two hosts or more have this rail. */
static NodeId leaf_left_for(const Layout *layout, const Host *first, const Host *end, unsigned rail,
                            const NodeId *leaves)
{
    g_autoptr(Tally) tally = tally_new();
    for (const Host *host = first; host < end; host++) {
        NodeId leaf = host->compute ? leaf_in_unit(layout, host, rail) : NO_ID;
        for (unsigned other = 0; other < layout->rails; other++)
            leaf = leaves[other] == leaf ? NO_ID : leaf;
        if (leaf != NO_ID)
            tally_add(tally, leaf);
    }
    Winner leaf = tally_close(tally);
    return leaf.votes > 1 && winner_has_majority(leaf) ? leaf.value : NO_ID;
}

/* Where most hosts have lost a rail, a few that number theirs otherwise put it on another's leaf,
 * which the rail with more votes then keeps. False, with `leaves` as they were, if rails share
 * leaves by design. */
static bool settle_shared_leaves(const Layout *layout, const unsigned *votes, NodeId *leaves)
{
    NodeId kept[MAX_RAILS];
    memcpy(kept, leaves, layout->rails * sizeof *kept);
    unsigned outvoted = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++)
        for (unsigned other = 0; other < layout->rails && kept[rail] != NO_ID; other++) {
            if (other == rail || kept[other] != kept[rail] || votes[other] < votes[rail])
                continue;
            if (votes[other] == votes[rail] || 4 * ++outvoted > layout->rails)
                return false;
            kept[rail] = NO_ID;
        }
    memcpy(leaves, kept, layout->rails * sizeof *kept);
    return true;
}

/* Gives each rail the leaf on which most of the voters have it. `scheme` picks the voters, and is
 * NO_ID for all of a unit's hosts. Returns how many rails have one, or 0 if two share a leaf. */
static unsigned vote_on_leaves(const Layout *layout, const Host *first, const Host *end,
                               uint32_t scheme, NodeId *leaves)
{
    g_autoptr(Tally) tally = tally_new();
    unsigned votes[MAX_RAILS];
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        for (const Host *host = first; host < end; host++)
            if (host->compute && (scheme == NO_ID || host->scheme == scheme) &&
                leaf_in_unit(layout, host, rail) != NO_ID)
                tally_add(tally, leaf_of(layout, host, rail));
        Winner leaf = tally_close(tally);
        leaves[rail] = winner_has_majority(leaf) ? leaf.value : NO_ID;
        votes[rail] = leaf.votes;
    }
    if (!settle_shared_leaves(layout, votes, leaves))
        return 0;
    unsigned decided = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++)
        decided += leaves[rail] != NO_ID;
    for (unsigned rail = 0; 2 * decided > layout->rails && rail < layout->rails; rail++)
        if (leaves[rail] == NO_ID) {
            leaves[rail] = leaf_left_for(layout, first, end, rail, leaves);
            decided += leaves[rail] != NO_ID;
        }
    return decided;
}

/* Takes the leaves of `decided`, and keeps of `leaves` those that are still free. */
static unsigned overrule(const Layout *layout, const NodeId *decided, NodeId *leaves)
{
    unsigned count = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        for (unsigned other = 0; other < layout->rails; other++)
            if (leaves[rail] == decided[other] || (other < rail && leaves[rail] == leaves[other]))
                leaves[rail] = NO_ID;
        leaves[rail] = decided[rail] == NO_ID ? leaves[rail] : decided[rail];
        count += leaves[rail] != NO_ID;
    }
    return count;
}

/* The hosts that have no cable on another leaf than these. */
static unsigned count_agreeing(const Layout *layout, const Host *first, const Host *end,
                               const NodeId *leaves)
{
    unsigned count = 0;
    for (const Host *host = first; host < end; host++) {
        bool agrees = host->compute;
        for (unsigned rail = 0; agrees && rail < layout->rails; rail++)
            agrees = host->adapters[rail] == NO_ID || leaf_of(layout, host, rail) == leaves[rail];
        count += agrees;
    }
    return count;
}

/* Two makes of server may use the same names, in equal numbers, and then no vote holds. Takes the
 * leaves of the first host whose every cable another host has alike. Returns how many rails have
 * one. */
static unsigned follow_a_pair(const Layout *layout, const Host *first, const Host *end,
                              NodeId *leaves)
{
    NodeId own[MAX_RAILS];
    NodeId theirs[MAX_RAILS];
    for (const Host *host = first; host < end; host++) {
        if (!host->compute || distinct_leaves(layout, host, own) < layout->rails)
            continue;
        for (const Host *other = host + 1; other < end; other++)
            if (other->compute && distinct_leaves(layout, other, theirs) == layout->rails &&
                memcmp(own, theirs, layout->rails * sizeof *own) == 0) {
                memcpy(leaves, own, layout->rails * sizeof *own);
                return layout->rails;
            }
    }
    return 0;
}

/* Finds the leaf of each rail among one unit's hosts. True if every rail has its own. Other hosts
 * may number their adapters differently, so the commonest naming scheme decides where it can. */
static bool find_rail_leaves(Layout *layout, const Host *first, const Host *end)
{
    NodeId *leaves = &layout->leaves[(size_t)first->unit * MAX_RAILS];
    unsigned decided = vote_on_leaves(layout, first, end, NO_ID, leaves);
    uint32_t usual = layout_usual_scheme(layout, first, end);
    unsigned voters = 0;
    for (const Host *host = first; host < end; host++)
        voters += host->compute && host->scheme == usual;
    NodeId by_scheme[MAX_RAILS];
    unsigned by_them = vote_on_leaves(layout, first, end, usual, by_scheme);
    if (by_them > decided || (by_them > 0 && voters > 1))
        decided = overrule(layout, by_scheme, leaves);
    if (decided == 0 || count_agreeing(layout, first, end, leaves) < 2)
        decided = MAX(decided, follow_a_pair(layout, first, end, leaves));
    bool separate = layout->rails > 1 && decided > 0;
    for (unsigned rail = 0; separate && rail < layout->rails; rail++)
        if (leaves[rail] != NO_ID)
            layout->positions[leaves[rail]].rail = (int)rail;
    return separate;
}

static void find_rails(Layout *layout)
{
    layout->leaves = ids_new((size_t)(layout->units + 1) * MAX_RAILS);
    unsigned optimized = 0;
    for (uint32_t first = 0, end = 0; first < layout->host_count; first = end) {
        end = layout_unit_end(layout, &layout->hosts[first]) - layout->hosts;
        if (layout->hosts[first].unit)
            optimized += find_rail_leaves(layout, layout->hosts + first, layout->hosts + end);
    }
    layout->rail_optimized = 2 * optimized > layout->units;
}

void layout_find_units(Layout *layout)
{
    number_units(layout);
    if (layout->host_count > 0)
        qsort(layout->hosts, layout->host_count, sizeof(Host), compare_hosts);
    find_rails(layout);
}
