#include "inspector/survey/comparison.h"

#include "inspector/survey/lists.h"
#include "inspector/survey/renamed_hosts.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/lookup.h"

/* A switch is missing if the ports that should lead to it are down. One that is up and leads
 * nowhere known has something behind it that would not answer. */
static Fate switch_fate(const Match *match, NodeId node)
{
    if (match->forward[node] != NO_ID)
        return FATE_PRESENT;
    unsigned absent = 0;
    unsigned unread = 0;
    FOR_EACH_PORT (port, match->from, node) {
        NodeId neighbour = topology_neighbour(match->from, port);
        if (neighbour == NO_ID || match->forward[neighbour] == NO_ID)
            continue;
        PortId facing = match_port(match, match->from->ports[port].peer);
        const Port *end = facing == NO_ID ? NULL : &match->to->ports[facing];
        if (end && end->state == LINK_UP && end->peer == NO_ID)
            return FATE_UNREAD;
        absent += end && end->state != LINK_UNREAD;
        unread += !end || end->state == LINK_UNREAD;
    }
    return absent > unread ? FATE_MISSING : FATE_UNREAD;
}

static Fate cable_fate(const Comparison *comparison, PortId port)
{
    const Match *match = comparison->match;
    const PortId planned[] = {port, match->from->ports[port].peer};
    const PortId actual[] = {match_port(match, planned[0]), match_port(match, planned[1])};
    if (actual[0] != NO_ID && actual[1] != NO_ID && match->to->ports[actual[0]].peer == actual[1])
        return FATE_PRESENT;
    bool down = false;
    bool displaced = false;
    for (size_t i = 0; i < 2; i++) {
        if (comparison->switch_fates[match->from->ports[planned[i]].node] == FATE_MISSING)
            return FATE_MISSING;
        /* A walk takes an adapter's port for down if it did not come by it. */
        bool unwalked =
            actual[!i] != NO_ID && match->to->ports[actual[!i]].state != LINK_DOWN &&
            match->from->nodes[match->from->ports[planned[i]].node].kind == NODE_ADAPTER;
        down |= actual[i] != NO_ID && match->to->ports[actual[i]].state == LINK_DOWN && !unwalked;
        displaced |= actual[i] != NO_ID && match->to->ports[actual[i]].peer != NO_ID;
    }
    return displaced ? FATE_DISPLACED : down ? FATE_DARK : FATE_UNREAD;
}

static Standing cable_standing(const Comparison *comparison, PortId port)
{
    const Match *match = comparison->match;
    const PortId planned[] = {match_port_back(match, port),
                              match_port_back(match, match->to->ports[port].peer)};
    bool planned_empty = false;
    for (size_t i = 0; i < 2; i++) {
        if (planned[i] == NO_ID)
            continue;
        if (match->from->ports[planned[i]].peer != NO_ID)
            return match->from->ports[planned[i]].peer == planned[1 - i] ? CABLE_AS_PLANNED
                                                                         : CABLE_MISWIRED;
        planned_empty |= match->from->ports[planned[i]].state == LINK_DOWN;
    }
    return planned_empty ? CABLE_EXTRA : CABLE_NOT_COVERED;
}

static void judge_design(Comparison *comparison)
{
    const Topology *design = comparison->match->from;
    for (NodeId node = 0; node < design->node_count; node++)
        if (design->nodes[node].kind == NODE_SWITCH)
            comparison->switch_fates[node] = switch_fate(comparison->match, node);
    for (PortId port = 0; port < design->port_count; port++) {
        if (!topology_starts_cable(design, port))
            continue;
        Fate fate = cable_fate(comparison, port);
        comparison->cable_fates[port] = comparison->cable_fates[design->ports[port].peer] = fate;
        comparison->planned_cables++;
        comparison->present_cables += fate == FATE_PRESENT;
    }
}

static void judge_fabric(Comparison *comparison)
{
    const Topology *fabric = comparison->match->to;
    for (PortId port = 0; port < fabric->port_count; port++) {
        if (!topology_starts_cable(fabric, port))
            continue;
        Standing standing = cable_standing(comparison, port);
        comparison->standings[port] = comparison->standings[fabric->ports[port].peer] = standing;
        comparison->uncovered_cables += standing == CABLE_NOT_COVERED;
    }
}

/* `cause` may be NULL, which spares the slow search for the nearest name. */
static bool apply_pin(Match *match, NodeIndex *design, NodeIndex *fabric, const Pin *pin,
                      GError **cause)
{
    NodeId planned = NO_ID;
    NodeId actual = NO_ID;
    return topology_lookup_node_in(match->from, design, pin->planned, &planned, cause) &&
           topology_lookup_node_in(match->to, fabric, pin->actual, &actual, cause) &&
           (match_pair(match, planned, actual, MATCH_GIVEN) ||
            error_set(cause, "one is mapped already, or only one is a switch"));
}

static void apply_pins(Match *match, const GArray *pins, GPtrArray *problems)
{
    enum { MOST_TOLD = 20 };
    g_autoptr(NodeIndex) design = node_index_new(match->from);
    g_autoptr(NodeIndex) fabric = node_index_new(match->to);
    unsigned unused = 0;
    FOR_EACH (const Pin, pin, or_empty(pins)) {
        g_autoptr(GError) cause = NULL;
        unused += !apply_pin(match, design, fabric, pin, unused < MOST_TOLD ? &cause : NULL);
        if (cause)
            sentences_add_once(problems, "The mapping of %s to %s was not used: %s.", pin->planned,
                               pin->actual, cause->message);
    }
    if (unused > MOST_TOLD)
        sentences_add_once(problems, "Not used either: %s of the mapping.",
                           words_count(unused - MOST_TOLD, "more row"));
}

/* How many of a planned device's cables are in place, if it is `actual`. */
static unsigned cables_in_place(const Match *match, NodeId planned, NodeId actual)
{
    unsigned count = 0;
    FOR_EACH_PORT (port, match->from, planned) {
        PortId actual_end = topology_find_port(match->to, actual, match->from->ports[port].number);
        PortId far = match_port(match, match->from->ports[port].peer);
        count += actual_end != NO_ID && far != NO_ID && match->to->ports[actual_end].peer == far;
    }
    return count;
}

/* A device can bear the GUID of one that is out of sight. Its name and its cables then outvote it.
 */
static void overrule_guids(Match *match)
{
    g_autoptr(Match) named = match_new(match->from, match->to);
    match_by_name(named);
    for (NodeId node = 0; node < match->from->node_count; node++) {
        NodeId actual = named->forward[node];
        NodeId rival = actual == NO_ID ? NO_ID : match->backward[actual];
        if (match->forward[node] != NO_ID || rival == NO_ID || match->basis[rival] != MATCH_GUID ||
            cables_in_place(named, node, actual) <= cables_in_place(named, rival, actual))
            continue;
        match_undo(match, rival);
        match_pair(match, node, actual, MATCH_NAME);
    }
}

/* Position alone would miss that two such devices have each other's cables. */
static void tell_ambiguous_names(const Match *match, GPtrArray *problems)
{
    enum { MOST_TOLD = 4 };
    g_autoptr(NodeIndex) fabric = node_index_new(match->to);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (NodeId node = 0; node < match->from->node_count; node++) {
        const NodeName *name = &match->from->nodes[node].name;
        if (match->forward[node] == NO_ID &&
            node_index_name_fits(fabric, name, &(NodeId){0}) == NAME_TOO_SHORT)
            g_ptr_array_add(names, (gpointer)name->full);
    }
    if (names->len > 0)
        sentences_add_once(problems,
                           "The design has %s that several devices fit, which differ after a dot: "
                           "%s. They were matched by their cables only; give the whole names.",
                           words_count(names->len, "short name"), words_list(names, MOST_TOLD));
}

Comparison *comparison_new(const Papers *papers, const Snapshot *fabric, GPtrArray *pin_problems)
{
    const Snapshot *design = papers->design;
    Topology *planned = design->topology;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.design = design,
                               .layout = layout_infer(design, papers->site.hosts),
                               .match = match_new(planned, fabric->topology),
                               .switch_fates = g_new0(Fate, planned->node_count),
                               .cable_fates = g_new0(Fate, planned->port_count),
                               .standings = g_new0(Standing, fabric->topology->port_count)};
    apply_pins(comparison->match, papers->pins, pin_problems);
    match_by_guid(comparison->match);
    match_by_name(comparison->match);
    overrule_guids(comparison->match);
    tell_ambiguous_names(comparison->match, pin_problems);
    match_by_neighbours(comparison->match);
    renamed_hosts_match(comparison->match, comparison->layout, fabric, papers->site.hosts);
    judge_design(comparison);
    judge_fabric(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    layout_free(comparison->layout);
    match_free(comparison->match);
    g_free(comparison->switch_fates);
    g_free(comparison->cable_fates);
    g_free(comparison->standings);
    g_free(comparison);
}

/* Either most switches are known by GUID or name, and then any cabling can be judged; or nearly
 * all cables agree, of the design or of what is left of the fabric, which no other fabric's would.
 */
const char *comparison_misfit(const Comparison *comparison)
{
    const Match *match = comparison->match;
    Census planned = topology_census(match->from);
    Census seen = topology_census(match->to);
    unsigned identified = 0;
    for (NodeId node = 0; node < match->from->node_count; node++)
        identified += match->from->nodes[node].kind == NODE_SWITCH &&
                      match->basis[node] != MATCH_NONE && match->basis[node] != MATCH_NEIGHBOURS;
    /* Ethernet's leaves are still read when the spines, and with them most cables, are lost. */
    bool most_is_left = topology_is_ethernet(match->to) && 2 * seen.switches > planned.switches;
    if (2 * identified > MIN(planned.switches, seen.switches) || seen.switches == 0 ||
        4 * comparison->present_cables > 3 * comparison->planned_cables ||
        (10 * comparison->present_cables > 9 * seen.links &&
         (most_is_left || 2 * comparison->present_cables >= planned.links / 2 + 1)))
        return NULL;
    return words_intern(
        "The design does not seem to be this fabric's, and was set aside: %s of its "
        "%s match by name or GUID, and %s of its %s by position.",
        words_number(identified), words_count(planned.switches, "switch"),
        words_number(comparison->present_cables), words_count(comparison->planned_cables, "cable"));
}
