#include "inspector/checks/cabling.h"

#include "inspector/checks/all.h"
#include "models/base/words.h"

enum { HOSTS_LISTED = 64 };

static void report_planned(const Comparison *comparison, NodeId node, Finding *finding)
{
    const Topology *design = comparison->design->topology;
    unsigned cables = 0;
    FOR_EACH_PORT (port, design, node)
        cables += topology_is_cabled(design, port);
    item_describe(finding_add_node(finding, comparison->layout, node),
                  "not in the fabric; that explains %s and %s", words_count(cables, "dark link"),
                  words_count(cabling_host_links(design, node), "unseen adapter"));
}

/* A leaf that is there, and cabled as the unit's others are, may only have lost its hosts. */
static bool has_idle_leaf(const Layout *layout, unsigned unit)
{
    NodeId like = NO_ID;
    for (unsigned rail = 0; rail < layout->rails; rail++)
        like = MIN(like, layout_leaf(layout, unit, rail));
    for (NodeId node = 0; like != NO_ID && node < layout->topology->node_count; node++)
        if (layout->positions[node].tier == 1 && layout->positions[node].unit == 0 &&
            cabling_host_links(layout->topology, node) == 0 &&
            layout_count_uplinks(layout, node) == layout_count_uplinks(layout, like))
            return true;
    return false;
}

/* One host without a rail has a dark link. A whole unit without it has lost the leaf. */
static void infer_lost_leaf(const Survey *survey, const UnitRail *rail, Finding *finding)
{
    if (!survey->whole || !survey->layout->rail_optimized || rail->attached > 0 ||
        rail->hosts < 2 || has_idle_leaf(survey->layout, rail->unit))
        return;
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    const char *device = NULL;
    for (const Host *host = rail->first; host < rail->end; host++)
        if (host->compute) {
            if (!cabling_fabric_has_no_more(survey, host))
                return;
            g_ptr_array_add(hosts, (gpointer)host->name);
            device = host->devices[rail->rail];
        }
    Item *item = finding_add(finding, cabling_leaf_name(rail->unit, rail->rail));
    item->inferred = true;
    item_describe(item, "absent; it leaves %s without %s: %s",
                  words_count(hosts->len, "named host"), device ? device : "that rail",
                  words_list(hosts, HOSTS_LISTED));
}

/* With no other unit to go by, a lost leaf leaves hosts that all agree on one rail too few. */
static void infer_lost_rail(const Survey *survey, const UnitRail *rail, Finding *finding)
{
    const Layout *layout = survey->layout;
    if (!survey->whole || !layout->rail_optimized || layout->rails != USUAL_RAILS - 1 ||
        rail->rail > 0 || rail->hosts < 2)
        return;
    for (const Host *host = rail->first; host < rail->end; host++)
        if (host->compute && !cabling_fabric_has_no_more(survey, host))
            return;
    Item *item = finding_add(finding, words_intern("a leaf of unit %u", rail->unit));
    item->inferred = true;
    item_describe(item, "absent; its %s have %u rails each, and GPU servers are built with %u",
                  words_count(rail->hosts, "named host"), layout->rails, USUAL_RAILS);
}

static void run(const Survey *survey, Finding *finding)
{
    if (!cabling_begin(survey, finding))
        return;
    const Comparison *comparison = survey->comparison;
    for (NodeId node = 0; comparison && node < comparison->design->topology->node_count; node++)
        if (comparison->switch_fates[node] == FATE_MISSING)
            report_planned(comparison, node, finding);
        else if (comparison->switch_fates[node] == FATE_UNREAD)
            finding_node_gap(finding, comparison->layout, node, "could not be read");
    /* A design of the trunks alone has named the leaf that the hosts lack. */
    if (finding->items->len == 0 || (comparison && comparison->uncovered_cables == 0))
        cabling_infer(survey, finding, infer_lost_leaf);
    if (finding->items->len == 0)
        cabling_infer(survey, finding, infer_lost_rail);
    finding->population = survey->census.switches + finding->items->len + finding->gaps->len;
}

static const char *recheck_switch(const Recheck *recheck, const Item *item)
{
    const Survey *survey = recheck->survey;
    if (item->place_count > 0)
        return recheck_seen(recheck, item);
    bool returned = survey->whole && survey->census.switches > recheck->earlier_switches &&
                    recheck->finding->items->len == 0;
    return returned ? NULL : "nothing shows that this switch has come back";
}

static double links_of_switch(const Item *item G_GNUC_UNUSED)
{
    return MAX_PORT_NUMBER;
}

const Check CHECK_MISSING_SWITCH = {
    .id = "missing-switch",
    .noun = "switch",
    .predicate = "missing",
    .run = run,
    .recheck = recheck_switch,
    .repair = {REPAIR_RESTORE_SWITCH, .why_not = NO_PORT_FOR_CABLES},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Count the switches, and compare with the cabling plan.",
             .visit = "echo seen $(ibswitches | grep -c {guid}) times, planned with $(grep -c "
                      "{guid} papers/cabling-plan.csv) cables",
             .files = "echo seen $(grep -c {guid} evidence/fabric.ibnetdiscover) times, planned "
                      "with $(grep -c {guid} papers/cabling-plan.csv) cables"},
    .shape = SHAPE_CROSS,
    .links_lost = links_of_switch,
};
