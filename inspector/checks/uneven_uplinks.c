/* A dark uplink that no design lists shows only as a switch with fewer than its peers. */
#include "inspector/checks/cabling.h"

#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/tally.h"
#include "models/fabric/graph.h"

enum { FEWEST_PEERS = 3 };

typedef struct {
    const Survey *survey;
    unsigned tier;
    unsigned *uplinks; /* by NodeId */
} Tier;

static unsigned count_trunks(const Topology *topology, NodeId node)
{
    unsigned count = 0;
    FOR_EACH_PORT (port, topology, node)
        count += topology_is_trunk(topology, port);
    return count;
}

/* An old switch that hangs off a leaf or two can pass for a spine. Its few cables are no uplinks.
 */
static unsigned *count_uplinks(const Layout *layout, unsigned tier)
{
    const Topology *topology = layout->topology;
    g_autofree unsigned *trunks = g_new0(unsigned, topology->node_count + 1);
    unsigned most = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (layout->positions[node].tier > tier) {
            trunks[node] = count_trunks(topology, node);
            most = MAX(most, trunks[node]);
        }
    unsigned *uplinks = g_new0(unsigned, topology->node_count + 1);
    for (PortId port = 0; port < topology->port_count; port++)
        if (layout->positions[topology->ports[port].node].tier == tier &&
            layout_is_uplink(layout, port))
            uplinks[topology->ports[port].node] +=
                4 * trunks[topology_neighbour(topology, port)] >= most;
    return uplinks;
}

/* The design judges a switch if it covers any of its uplinks, or all of its cables. */
static bool is_left_to_design(const Survey *survey, NodeId node)
{
    bool all = survey->comparison != NULL;
    FOR_EACH_PORT (port, survey->topology, node) {
        if (layout_is_uplink(survey->layout, port) && survey_is_planned(survey, port))
            return true;
        all &= !topology_is_cabled(survey->topology, port) || survey_is_planned(survey, port);
    }
    return all;
}

/* A leaf that serves only login, storage or manager hosts is often cabled more thinly on purpose.
 * A switch with no uplink at all is at the top of its part of the fabric, or hangs off its side. */
static bool is_comparable(const Tier *tier, NodeId node)
{
    const Survey *survey = tier->survey;
    if (tier->uplinks[node] == 0)
        return false;
    if (survey->fabric && survey->layout->units == 0) { /* a design of the trunks alone */
        node = survey->fabric->comparison->match->forward[node];
        survey = survey->fabric;
    }
    return tier->tier > 1 || survey->layout->units == 0 ||
           (node != NO_ID && survey->layout->positions[node].unit > 0);
}

/* A unit with fewer hosts may have fewer uplinks, on all its leaves alike. */
static bool is_like_its_unit(const Tier *tier, NodeId leaf)
{
    const Layout *layout = tier->survey->layout;
    unsigned alike = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        NodeId other = layout_leaf(layout, layout->positions[leaf].unit, rail);
        alike += other != NO_ID && tier->uplinks[other] == tier->uplinks[leaf];
    }
    return alike == layout->rails &&
           cabling_host_links(layout->topology, leaf) <= tier->uplinks[leaf];
}

/* Without rails, a design may spread its hosts unevenly and give each leaf an uplink for each. Two
 * leaves that are so, and alike, have not lost links by chance. */
static bool is_sized_for_its_hosts(const Tier *tier, NodeId leaf)
{
    const Topology *topology = tier->survey->topology;
    unsigned size = tier->uplinks[leaf];
    if (cabling_host_links(topology, leaf) != size)
        return false;
    for (NodeId other = 0; other < topology->node_count; other++)
        if (other != leaf && tier->uplinks[other] == size &&
            cabling_host_links(topology, other) == size)
            return true;
    return false;
}

/* Some leaves may have a spare uplink. Those without have lost nothing if they are as many, and
 * still have one for each host. */
static bool lacks_only_a_spare(const Tier *tier, NodeId node, unsigned with_spare)
{
    unsigned alike = 0;
    for (NodeId other = 0; other < tier->survey->topology->node_count; other++)
        alike += is_comparable(tier, other) && tier->uplinks[other] == tier->uplinks[node];
    return alike >= with_spare &&
           tier->uplinks[node] >= cabling_host_links(tier->survey->topology, node);
}

static bool is_built_smaller(const Tier *tier, NodeId node)
{
    return tier->tier == 1 &&
           (tier->survey->layout->rail_optimized ? is_like_its_unit(tier, node)
                                                 : is_sized_for_its_hosts(tier, node));
}

/* A link that is lost leaves its port down. For a switch of a design the fabric must show those
 * ports, and have no uplink that the design leaves out. */
static bool has_ports_down(const Survey *survey, NodeId node, unsigned lacking)
{
    bool of_design = survey->fabric != NULL;
    node = of_design ? survey->fabric->comparison->match->forward[node] : node;
    survey = of_design ? survey->fabric : survey;
    if (node == NO_ID)
        return false;
    unsigned down = 0;
    FOR_EACH_PORT (port, survey->topology, node) {
        down += survey->topology->ports[port].state == LINK_DOWN;
        if (of_design && layout_is_uplink(survey->layout, port) &&
            survey->comparison->standings[port] > CABLE_MISWIRED)
            return false;
    }
    return down >= lacking;
}

static void judge_tier(const Survey *survey, unsigned number, Finding *finding)
{
    g_autofree unsigned *uplinks = count_uplinks(survey->layout, number);
    Tier tier = {survey, number, uplinks};
    g_autoptr(Tally) tally = tally_new();
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (is_comparable(&tier, node))
            tally_add(tally, uplinks[node]);
    Winner usual = tally_close(tally);
    if (usual.cast < FEWEST_PEERS || 3 * usual.votes < usual.cast)
        return;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (!is_comparable(&tier, node) || uplinks[node] >= usual.value ||
            is_left_to_design(survey, node) || is_built_smaller(&tier, node) ||
            lacks_only_a_spare(&tier, node, usual.votes) ||
            !has_ports_down(survey, node, usual.value - uplinks[node]))
            continue;
        Item *item = finding_add_node(finding, survey->layout, node);
        item->inferred = true;
        item->value = uplinks[node];
        item->limit = (double)usual.value;
        item_describe(item, "%.0f of %.0f uplinks; %u of the %u %s have them all", item->value,
                      item->limit, usual.votes, usual.cast,
                      number == 1 ? "leaves" : "switches of its tier");
    }
}

static void judge_tiers(const Survey *survey, Finding *finding)
{
    for (unsigned tier = 1; survey->whole && tier < survey->layout->tiers; tier++)
        judge_tier(survey, tier, finding);
}

static void run(const Survey *survey, Finding *finding)
{
    finding->population = survey->census.switches;
    finding_require(finding, survey->whole || survey->comparison, NEEDS_WHOLE_TOPOLOGY(survey));
    if (survey->whole && !survey->comparison)
        finding_needs(finding, COVERAGE_PARTIAL, NEEDS_DESIGN_FOR_PATTERN);
    judge_tiers(survey, finding);
    unsigned first = finding->items->len;
    if (survey->design)
        judge_tiers(survey->design, finding);
    cabling_blame_design(finding, first);
}

static const char *recheck_uplinks(const Recheck *recheck, const Item *item)
{
    const Layout *layout = recheck->survey->layout;
    NodeId node = item->place_count ? places_node(recheck->places, item->places) : NO_ID;
    if (node == NO_ID)
        return recheck_seen(recheck, item);
    unsigned uplinks = 0;
    FOR_EACH_PORT (port, layout->topology, node)
        uplinks += layout_is_uplink(layout, port);
    return uplinks < item->limit ? "it still has fewer uplinks than were expected then" : NULL;
}

static double uplinks_short(const Item *item)
{
    return item->limit - item->value;
}

const Check CHECK_UNEVEN_UPLINKS = {
    .id = "uneven-uplinks",
    .noun = "switch",
    .predicate = "short of uplinks",
    .run = run,
    .recheck = recheck_uplinks,
    .repair = {REPAIR_ADD_UPLINKS, .why_not = NO_PORT_FOR_CABLES},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Count each switch's uplinks, and compare it with its peers.",
             .visit = "iblinkinfo -l | grep ^{guid} | grep -c Active",
             .files = "sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -c {guid}"},
    .shape = SHAPE_LOZENGE,
    .traits = TRAIT_JUDGES_DESIGN,
    .links_lost = uplinks_short,
};
