/* An adapter's name and its leaf each say which rail it is on. Where they differ, either a cable is
 * in the wrong leaf or the host numbers its adapters in another order. Two more signs tell which:
 *
 * - Hosts with the same set of names number them alike.
 * - Adapters that were made as one board have GUIDs a fixed distance apart, in every such host. */
#include "models/base/tally.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

enum { FEWEST_FOR_WHOLESALE = 8 };

/* For each rail, the place among the host's adapters of the one that is on it. */
typedef struct {
    uint8_t from[MAX_RAILS];
} Order;

typedef struct {
    Layout *layout;
    Host *first, *end; /* one unit */
    uint32_t usual_scheme;
    bool spacing_known;
    uint64_t spacing[MAX_RAILS][MAX_RAILS]; /* between the GUIDs of two rails; 0 if none is usual */
} Unit;

static uint64_t order_pack(Order order)
{
    uint64_t packed = 0;
    for (unsigned rail = 0; rail < MAX_RAILS; rail++)
        packed |= (uint64_t)order.from[rail] << 4 * rail;
    return packed;
}

static Order order_unpack(uint64_t packed)
{
    Order order;
    for (unsigned rail = 0; rail < MAX_RAILS; rail++)
        order.from[rail] = packed >> 4 * rail & 15;
    return order;
}

G_STATIC_ASSERT(MAX_RAILS == 16);
static const uint64_t BY_NAME = 0xfedcba9876543210;

static int rail_of_leaf(const Layout *layout, const Host *host, unsigned place)
{
    NodeId leaf = layout_adapter_switch(layout, host->adapters[place]);
    int rail = leaf == NO_ID ? NO_RAIL : layout->positions[leaf].rail;
    return rail != NO_RAIL && layout_leaf(layout, host->unit, rail) == leaf ? rail : NO_RAIL;
}

/* The order that takes every cable to be right. An absent or stray adapter stays where `expected`
 * has it, if it can. False unless most adapters are each on another of the unit's rail leaves. */
static bool order_by_leaves(const Layout *layout, const Host *host, Order expected, Order *order)
{
    bool rail_taken[MAX_RAILS] = {false};
    bool placed[MAX_RAILS] = {false};
    *order = order_unpack(BY_NAME);
    unsigned on_rails = 0;
    unsigned strays = 0;
    unsigned slot = layout_leaf_port(layout, host);
    const Port *ports = layout->topology->ports;
    /* Of two on one leaf, the one in the host's own slot stays, and then the expected one. */
    for (unsigned round = 0; round < 3; round++)
        for (unsigned place = 0; place < layout->rails; place++) {
            if (host->adapters[place] == NO_ID || placed[place])
                continue;
            int rail = rail_of_leaf(layout, host, place);
            bool fits =
                rail != NO_RAIL && !rail_taken[rail] &&
                (round > 0 || expected.from[rail] == place) &&
                (round > 1 ||
                 ports[ports[layout_adapter_port(layout, host->adapters[place])].peer].number ==
                     slot);
            strays += round > 1 && !fits;
            if (!fits)
                continue;
            order->from[rail] = place;
            rail_taken[rail] = placed[place] = true;
            on_rails++;
        }
    for (unsigned rail = 0; rail < layout->rails; rail++)
        if (!rail_taken[rail] && !placed[expected.from[rail]]) {
            order->from[rail] = expected.from[rail];
            rail_taken[rail] = placed[expected.from[rail]] = true;
        }
    for (unsigned rail = 0, place = 0; rail < layout->rails; rail++) {
        while (place < layout->rails && placed[place])
            place++;
        if (!rail_taken[rail])
            order->from[rail] = place++;
    }
    return on_rails > strays;
}

/* 0 if either GUID is not known. */
static uint64_t guid_distance(const Layout *layout, const Host *host, unsigned a, unsigned b)
{
    if (host->adapters[a] == NO_ID || host->adapters[b] == NO_ID)
        return 0;
    uint64_t from = layout->topology->nodes[host->adapters[a]].guid;
    uint64_t to = layout->topology->nodes[host->adapters[b]].guid;
    return from && to ? to - from : 0;
}

static void learn_spacing(Unit *unit)
{
    g_autoptr(Tally) tally = tally_new();
    for (unsigned a = 0; a < unit->layout->rails; a++)
        for (unsigned b = 0; b < a; b++) {
            for (const Host *host = unit->first; host < unit->end; host++)
                if (host->compute && host->scheme == unit->usual_scheme)
                    tally_add(tally, guid_distance(unit->layout, host, a, b));
            Winner usual = tally_close(tally);
            unit->spacing[a][b] = usual.votes > 1 && winner_has_majority(usual) ? usual.value : 0;
        }
    unit->spacing_known = true;
}

/* How many pairs of rails have their usual spacing, with the host's adapters in this order. */
static unsigned guid_support(const Unit *unit, const Host *host, Order order)
{
    unsigned pairs = 0;
    for (unsigned a = 0; a < unit->layout->rails; a++)
        for (unsigned b = 0; b < a; b++)
            pairs += unit->spacing[a][b] != 0 &&
                     unit->spacing[a][b] ==
                         guid_distance(unit->layout, host, order.from[a], order.from[b]);
    return pairs;
}

/* The order with two rails exchanged, if the GUIDs support that better. */
static Order with_best_swap(const Unit *unit, const Host *host, Order order)
{
    Order best = order;
    unsigned most = guid_support(unit, host, order);
    for (unsigned a = 0; a < unit->layout->rails; a++)
        for (unsigned b = 0; b < a; b++) {
            Order swapped = order;
            swapped.from[a] = order.from[b];
            swapped.from[b] = order.from[a];
            unsigned support = guid_support(unit, host, swapped);
            best = support > most ? swapped : best;
            most = MAX(most, support);
        }
    return best;
}

/* The order in which most of the unit's hosts with these names are cabled, if two or more are. */
static bool order_of_scheme(const Unit *unit, uint32_t scheme, Order *order)
{
    g_autoptr(Tally) tally = tally_new();
    Order cabled;
    for (const Host *host = unit->first; host < unit->end; host++)
        if (host->compute && host->scheme == scheme &&
            order_by_leaves(unit->layout, host, order_unpack(BY_NAME), &cabled))
            tally_add(tally, order_pack(cabled));
    Winner usual = tally_close(tally);
    bool agreed = usual.votes > 1 && winner_has_majority(usual);
    *order = order_unpack(agreed ? usual.value : BY_NAME);
    return agreed;
}

static unsigned count_differences(const Layout *layout, Order a, Order b)
{
    unsigned count = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++)
        count += a.from[rail] != b.from[rail];
    return count;
}

/* Two makes of server can use the same names in different orders. One slip swaps two cables, and
 * seldom leaves two hosts far from their names in the same way, or within a swap of it. */
static bool another_host_is_cabled_alike(const Unit *unit, const Host *host, Order cabled)
{
    const Order by_name = order_unpack(BY_NAME);
    if (count_differences(unit->layout, cabled, by_name) <= 2)
        return false;
    Order theirs;
    for (const Host *other = unit->first; other < unit->end; other++)
        if (other != host && other->compute && other->scheme == host->scheme &&
            order_by_leaves(unit->layout, other, cabled, &theirs) &&
            count_differences(unit->layout, theirs, by_name) > 2 &&
            count_differences(unit->layout, theirs, cabled) <= 2)
            return true;
    return false;
}

typedef struct {
    Order order;
    Numbering numbering;
} Verdict;

static Verdict judge_host(Unit *unit, const Host *host)
{
    Order expected = order_unpack(BY_NAME);
    bool usual = host->scheme == unit->usual_scheme;
    bool trusted = usual || order_of_scheme(unit, host->scheme, &expected);
    Verdict as_expected = {expected,
                           order_pack(expected) == BY_NAME ? NUMBERING_USUAL : NUMBERING_OWN};
    Order cabled;
    if (!order_by_leaves(unit->layout, host, expected, &cabled))
        return as_expected;
    bool agree = order_pack(cabled) == order_pack(expected);
    if (usual && agree)
        return as_expected;
    if (!unit->spacing_known)
        learn_spacing(unit);
    Order swapped = with_best_swap(unit, host, cabled);
    unsigned for_names = guid_support(unit, host, expected);
    unsigned for_cables = guid_support(unit, host, cabled);
    if (3 * guid_support(unit, host, swapped) > 4 * MAX(for_names, for_cables))
        return (Verdict){swapped, NUMBERING_USUAL};
    if (for_cables > for_names)
        return (Verdict){cabled, NUMBERING_OWN};
    /* No slip moves every cable, so only GUIDs that speak clearly for the names can accuse those.
     */
    bool wholesale = unit->layout->rails >= FEWEST_FOR_WHOLESALE &&
                     count_differences(unit->layout, cabled, expected) + 2 >= unit->layout->rails &&
                     for_names <= 2 * for_cables;
    if (agree || ((trusted || for_names > for_cables) && !wholesale &&
                  !(usual && another_host_is_cabled_alike(unit, host, cabled))))
        return as_expected;
    return (Verdict){cabled, NUMBERING_UNDECIDED};
}

static void put_in_order(const Layout *layout, Host *host, Verdict verdict)
{
    const Host by_name = *host;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        host->adapters[rail] = by_name.adapters[verdict.order.from[rail]];
        host->devices[rail] = by_name.devices[verdict.order.from[rail]];
    }
    host->numbering = verdict.numbering;
}

/* Hosts vote on each other, so none is changed until all are judged. */
static void settle_unit(Unit *unit)
{
    size_t count = unit->end - unit->first;
    g_autofree Verdict *verdicts = g_new0(Verdict, count);
    for (size_t i = 0; i < count; i++)
        if (unit->first[i].compute)
            verdicts[i] = judge_host(unit, &unit->first[i]);
    for (size_t i = 0; i < count; i++)
        if (unit->first[i].compute)
            put_in_order(unit->layout, &unit->first[i], verdicts[i]);
}

void layout_settle_numbering(Layout *layout)
{
    for (uint32_t first = 0, end = 0; layout->rail_optimized && first < layout->host_count;
         first = end) {
        end = layout_unit_end(layout, &layout->hosts[first]) - layout->hosts;
        Unit unit = {layout, &layout->hosts[first], &layout->hosts[end],
                     .usual_scheme =
                         layout_usual_scheme(layout, &layout->hosts[first], &layout->hosts[end])};
        if (unit.first->unit > 0)
            settle_unit(&unit);
    }
}
