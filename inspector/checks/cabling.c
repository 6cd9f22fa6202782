#include "inspector/checks/cabling.h"

#include "inspector/checks/needs.h"
#include "models/base/words.h"

static bool has_down_switch_port(const Topology *topology)
{
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology->ports[port].state == LINK_DOWN &&
            topology_owner(topology, port)->kind == NODE_SWITCH)
            return true;
    return false;
}

bool cabling_begin(const Survey *survey, Finding *finding)
{
    const Comparison *comparison = survey->comparison;
    finding->population = comparison ? comparison->planned_cables + comparison->uncovered_cables
                                     : survey->census.links;
    bool has_topology =
        survey->census.links > 0 || survey->whole || has_down_switch_port(survey->topology);
    if (!finding_require(finding, has_topology, NEEDS_TOPOLOGY(survey)))
        return false;
    if (!comparison)
        finding_needs(finding, COVERAGE_PARTIAL, NEEDS_DESIGN_FOR_PATTERN);
    return true;
}

void cabling_note_gaps(const Survey *survey, Finding *finding)
{
    const Comparison *comparison = survey->comparison;
    if (!comparison)
        return;
    FOR_EACH_VALUE (PortId, port, survey->design->cables)
        if (comparison->cable_fates[port] == FATE_UNREAD)
            finding_gap(finding, comparison->layout, port, "could not be read");
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (comparison->standings[port] == CABLE_NOT_COVERED)
            finding_gap(finding, survey->layout, port, "not covered by the design");
}

static UnitRail describe_rail(const Survey *survey, const Host *first, const Host *end,
                              unsigned rail)
{
    UnitRail described = {first, end, first->unit, rail,
                          .leaf = layout_leaf(survey->layout, first->unit, rail)};
    for (const Host *host = first; host < end; host++) {
        described.hosts += host->compute;
        described.attached += host->compute && host->adapters[rail] != NO_ID;
    }
    return described;
}

bool cabling_host_is_planned(const Survey *survey, const Host *host)
{
    for (unsigned rail = 0; survey->comparison && rail < survey->layout->rails; rail++)
        if (host->adapters[rail] != NO_ID && survey_node_is_planned(survey, host->adapters[rail]))
            return true;
    return false;
}

static bool is_planned(const Survey *survey, const Host *first, const Host *end)
{
    for (const Host *host = first; host < end; host++)
        if (host->compute && !cabling_host_is_planned(survey, host))
            return false;
    return true;
}

static void visit_units(const Survey *survey, Finding *finding, UnitRailVisitor visit)
{
    const Layout *layout = survey->layout;
    const Host *last = layout->hosts + layout->host_count;
    for (const Host *first = layout->hosts, *end = first; layout->rails > 1 && first < last;
         first = end) {
        end = layout_unit_end(layout, first);
        if (first->unit == 0 || is_planned(survey, first, end))
            continue;
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            UnitRail described = describe_rail(survey, first, end, rail);
            visit(survey, &described, finding);
        }
    }
}

void cabling_blame_design(Finding *finding, unsigned first)
{
    for (unsigned i = first; i < finding->items->len; i++) {
        Item *item = &g_array_index(finding->items, Item, i);
        item->in_design = true;
        item_describe(item, "%s. The design has the same fault", item->detail);
    }
}

void cabling_infer(const Survey *survey, Finding *finding, UnitRailVisitor visit)
{
    visit_units(survey, finding, visit);
    unsigned first = finding->items->len;
    if (survey->design)
        visit_units(survey->design, finding, visit);
    cabling_blame_design(finding, first);
}

bool cabling_fabric_has_no_more(const Survey *survey, const Host *host)
{
    const Survey *fabric = survey->fabric;
    if (!fabric)
        return !cabling_host_is_planned(survey, host);
    const Match *match = fabric->comparison->match;
    uint32_t actual = NO_ID;
    for (unsigned rail = 0; actual == NO_ID && rail < survey->layout->rails; rail++)
        if (host->adapters[rail] != NO_ID && match->forward[host->adapters[rail]] != NO_ID)
            actual = fabric->layout->positions[match->forward[host->adapters[rail]]].host;
    for (unsigned rail = 0; actual != NO_ID && rail < fabric->layout->rails; rail++) {
        NodeId adapter = fabric->layout->hosts[actual].adapters[rail];
        if (adapter != NO_ID && match->backward[adapter] == NO_ID)
            return false;
    }
    return actual != NO_ID;
}

PortId cabling_end_of_cycle(const Match *match, PortId start)
{
    PortId planned = start;
    for (uint32_t hops = 0; planned != NO_ID && topology_is_cabled(match->from, planned) &&
                            hops < match->from->port_count;
         hops++) {
        PortId wanted = match->from->ports[planned].peer;
        PortId actual = match_port(match, wanted);
        if (actual == NO_ID || match->to->ports[actual].peer == NO_ID)
            return wanted;
        planned = match_port_back(match, match->to->ports[actual].peer);
    }
    return NO_ID;
}

static bool is_same_cable(const Recheck *recheck, const Item *item)
{
    PortId near = recheck_port(recheck, item, 0);
    PortId far = recheck_port(recheck, item, 1);
    return near != NO_ID && far != NO_ID && recheck->survey->topology->ports[near].peer == far;
}

const char *cabling_recheck_as_planned(const Recheck *recheck, const Item *item)
{
    const Survey *survey = recheck->survey;
    const Comparison *comparison = survey->comparison;
    const char *doubt = recheck_seen(recheck, item);
    unsigned cabled = 0;
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        if (port == NO_ID)
            return RECHECK_NOT_READ;
        PortId planned = comparison ? match_port_back(comparison->match, port) : NO_ID;
        bool is_up = topology_is_cabled(survey->topology, port);
        bool wanted =
            planned == NO_ID ? i == 0 : topology_is_cabled(comparison->match->from, planned);
        Standing standing = comparison ? comparison->standings[port] : CABLE_NOT_COVERED;
        cabled += is_up;
        if (!is_up && wanted)
            doubt = words_intern("%s has no working link", item->places[i].label);
        else if (is_up && (standing == CABLE_MISWIRED || standing == CABLE_EXTRA))
            doubt = words_intern("the cable in %s is not the planned one", item->places[i].label);
    }
    if (!doubt && !cabled)
        return "its link is down";
    return doubt || !item->inferred || survey->whole ? doubt : "the fabric was not read whole";
}

const char *cabling_recheck_moved(const Recheck *recheck, const Item *item)
{
    bool of_planes = item->value > 0; /* they stray within a cable that is in the right ports */
    return !of_planes && is_same_cable(recheck, item)
               ? "the cable has not moved; only what it is held against has changed"
               : cabling_recheck_as_planned(recheck, item);
}

const char *cabling_leaf_name(unsigned unit, unsigned rail)
{
    return words_intern("the leaf for rail %u of unit %u", rail, unit);
}

unsigned cabling_host_links(const Topology *topology, NodeId leaf)
{
    unsigned count = 0;
    FOR_EACH_PORT (port, topology, leaf)
        count += topology_is_cabled(topology, port) &&
                 topology->nodes[topology_neighbour(topology, port)].kind == NODE_ADAPTER;
    return count;
}
