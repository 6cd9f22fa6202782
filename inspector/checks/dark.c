#include "inspector/checks/cabling.h"

#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/link/optics.h"

#define UNLIT "down; no "

/* What the optics at a visible end say, which tells a technician what to bring. A module that
 * reads no light either way may only lack the monitors. */
static const char *what_ends_see(const Survey *survey, PortId planned)
{
    const Match *match = survey->comparison->match;
    const PortId ends[] = {match_port(match, planned),
                           match_port(match, match->from->ports[planned].peer)};
    for (size_t i = 0; i < 2; i++)
        if (ends[i] != NO_ID &&
            snapshot_number(survey->snapshot, FIELD_MEDIUM, ends[i]) == MEDIUM_EMPTY)
            return words_intern(UNLIT "module answers in %s",
                                topology_port_label(survey->topology, ends[i]));
    for (size_t i = 0; i < 2; i++)
        if (ends[i] != NO_ID &&
            snapshot_real(survey->snapshot, FIELD_RX_POWER_DBM, lane_row(ends[i], 0)) <= DARK_DBM &&
            !(snapshot_real(survey->snapshot, FIELD_TX_POWER_DBM, lane_row(ends[i], 0)) <=
              DARK_DBM))
            return words_intern(UNLIT "light reaches %s",
                                topology_port_label(survey->topology, ends[i]));
    return "planned, and down";
}

typedef enum { END_DOWN, END_UNSEEN, END_EXPLAINED } EndState;

static EndState state_of_end(const Comparison *comparison, PortId planned)
{
    PortId actual = match_port(comparison->match, planned);
    if (comparison->cable_fates[planned] != FATE_DISPLACED)
        return END_EXPLAINED;
    if (actual == NO_ID)
        return END_UNSEEN;
    return comparison->match->to->ports[actual].state == LINK_DOWN ? END_DOWN : END_EXPLAINED;
}

/* Miswired cables can stand between the two ports that lack a link. Put back, they leave one short.
 */
static void report_short_cycle(const Survey *survey, PortId planned, Finding *finding)
{
    const Comparison *comparison = survey->comparison;
    if (state_of_end(comparison, planned) != END_DOWN)
        return;
    PortId other = cabling_end_of_cycle(comparison->match, planned);
    EndState state = other == NO_ID ? END_EXPLAINED : state_of_end(comparison, other);
    if (state == END_EXPLAINED || (state == END_DOWN && other < planned))
        return;
    Item *item = finding_add_port(finding, comparison->layout, planned);
    item_add_place(item, comparison->layout, other);
    item->subject = words_intern("%s <-> %s", item->places[1].label, item->places[0].label);
    item->detail =
        "both are down, at the ends of a row of miswired cables: one more cable is dead or missing";
}

static void against_design(const Survey *survey, Finding *finding)
{
    const Comparison *comparison = survey->comparison;
    const Topology *design = comparison->design->topology;
    for (PortId port = 0; port < design->port_count; port++) {
        if (topology_starts_cable(design, port) && comparison->cable_fates[port] == FATE_DARK)
            finding_add_link(finding, comparison->layout, port)->detail =
                what_ends_see(survey, port);
        report_short_cycle(survey, port, finding);
    }
}

/* An adapter that nobody has named may be the one that a host seems to lack. */
static unsigned unnamed_adapters(const Survey *survey, NodeId leaf)
{
    const Topology *topology = survey->fabric ? survey->fabric->topology : survey->topology;
    leaf = survey->fabric ? survey->fabric->comparison->match->forward[leaf] : leaf;
    unsigned count = 0;
    if (leaf == NO_ID)
        return count;
    FOR_EACH_PORT (port, topology, leaf) {
        NodeId far = topology_neighbour(topology, port);
        count += far != NO_ID && topology->nodes[far].kind == NODE_ADAPTER &&
                 !topology->nodes[far].name.full;
    }
    return count;
}

static void against_peers(const Survey *survey, const UnitRail *rail, Finding *finding)
{
    if (!survey->whole || rail->leaf == NO_ID ||
        unnamed_adapters(survey, rail->leaf) >= rail->hosts - rail->attached)
        return;
    for (const Host *host = rail->first; host < rail->end; host++) {
        if (!host->compute || host->adapters[rail->rail] != NO_ID ||
            !cabling_fabric_has_no_more(survey, host))
            continue;
        Item *item = finding_add(finding, layout_adapter_name(host, rail->rail));
        item->places[item->place_count++] =
            (Place){item->subject,      .port = 1,          .label = item->subject,
                    .unit = rail->unit, .host = host->name, .id = NO_ID};
        item->inferred = true;
        item_describe(item, "not seen; the other hosts of unit %u have rail %u on %s", rail->unit,
                      rail->rail, topology_node_label(survey->topology, rail->leaf));
    }
}

static void run(const Survey *survey, Finding *finding)
{
    if (!cabling_begin(survey, finding))
        return;
    cabling_note_gaps(survey, finding);
    if (survey->comparison)
        against_design(survey, finding);
    cabling_infer(survey, finding, against_peers);
}

static const char *recheck_lit(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    return doubt ? doubt : cabling_recheck_as_planned(recheck, item);
}

/* No setting takes a module or the light away. */
static bool lacks_light(const Item *item, const Check *check G_GNUC_UNUSED,
                        const Item *cause G_GNUC_UNUSED)
{
    return g_str_has_prefix(item->detail, UNLIT);
}

const Check CHECK_DARK = {
    .id = "dark",
    .noun = "link",
    .predicate = "dark",
    .explained_by = {&CHECK_UNEQUAL_FEC},
    .outweighs = lacks_light,
    .run = run,
    .recheck = recheck_lit,
    .repair = {REPAIR_RECONNECT_CABLE, .why_not = NO_PORT_FOR_CABLES},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Count the links that are up, and compare with the cabling plan. iblinkinfo "
                     "lists ports that are down.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_CROSS,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};
