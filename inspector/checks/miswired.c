#include "inspector/checks/cabling.h"

#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

enum { PORTS_LISTED = 8 };

/* "gpu-007 mlx5_5 should lead to leaf-3 port 7", or NULL if the design has no cable there. */
static const char *planned_use(const Survey *survey, PortId port)
{
    const Topology *design = survey->comparison->design->topology;
    PortId planned = match_port_back(survey->comparison->match, port);
    if (planned == NO_ID || design->ports[planned].peer == NO_ID)
        return NULL;
    /* Name the port as the fabric does, where it can be found there. */
    PortId actual = match_port(survey->comparison->match, design->ports[planned].peer);
    return words_intern("%s should lead to %s", topology_port_label(survey->topology, port),
                        actual == NO_ID ? topology_port_label(design, design->ports[planned].peer)
                                        : topology_port_label(survey->topology, actual));
}

/* Whether a GPU node's adapter is on the leaf that its peers have for its rail. */
static Answer follows_pattern(const Layout *layout, NodeId adapter)
{
    const Position *position = adapter == NO_ID ? NULL : &layout->positions[adapter];
    if (!position || !layout->rail_optimized || position->tier > 0 || position->rail == NO_RAIL ||
        layout->hosts[position->host].numbering != NUMBERING_USUAL ||
        layout_leaf(layout, position->unit, position->rail) == NO_ID)
        return ANSWER_UNKNOWN;
    return layout_adapter_switch(layout, adapter) ==
                   layout_leaf(layout, position->unit, position->rail)
               ? ANSWER_YES
               : ANSWER_NO;
}

/* Moving such a cable to its planned port would spoil a rail that is right. */
static bool only_design_is_wrong(const Survey *survey, PortId port)
{
    NodeId adapter = survey->topology->ports[port].node;
    return follows_pattern(survey->layout, adapter) == ANSWER_YES &&
           follows_pattern(survey->comparison->layout,
                           survey->comparison->match->backward[adapter]) == ANSWER_NO;
}

static void against_design(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    g_autoptr(GPtrArray) misplanned = g_ptr_array_new();
    FOR_EACH_VALUE (PortId, port, survey->cables) {
        if (survey->comparison->standings[port] != CABLE_MISWIRED)
            continue;
        PortId peer = topology->ports[port].peer;
        bool goes_up = survey->layout->positions[topology->ports[port].node].tier <=
                       survey->layout->positions[topology->ports[peer].node].tier;
        PortId lower = goes_up ? port : peer;
        if (only_design_is_wrong(survey, lower)) {
            g_ptr_array_add(misplanned, (gpointer)topology_port_label(topology, lower));
            continue;
        }
        const char *use = planned_use(survey, lower);
        finding_add_link(finding, survey->layout, lower)->detail =
            use ? use : planned_use(survey, topology->ports[lower].peer);
    }
    sentences_add_names(
        finding->notes,
        "Correct the design, which puts these on another rail's leaf than their peers "
        "and the fabric do:",
        misplanned, PORTS_LISTED);
}

/* For a cable of the design. The fabric has more hosts to tell numbering from miswiring by. */
static bool is_so_in_the_fabric(const Survey *design, PortId port)
{
    const Survey *fabric = design->fabric;
    if (fabric->comparison->cable_fates[port] != FATE_PRESENT)
        return false;
    NodeId adapter = fabric->comparison->match->forward[design->topology->ports[port].node];
    return layout_is_astray(fabric->layout, adapter) ||
           fabric->layout->positions[adapter].rail == NO_RAIL ||
           fabric->layout->hosts[fabric->layout->positions[adapter].host].numbering ==
               NUMBERING_USUAL;
}

static void against_peers(const Survey *survey, const UnitRail *rail, Finding *finding)
{
    const Layout *layout = survey->layout;
    /* With adapters out of sight, the rest of a host can seem to be on other rails than they are.
     */
    for (const Host *host = rail->first; survey->whole && rail->leaf != NO_ID && host < rail->end;
         host++) {
        NodeId leaf =
            host->compute ? layout_adapter_switch(layout, host->adapters[rail->rail]) : NO_ID;
        if (leaf == NO_ID || leaf == rail->leaf || cabling_host_is_planned(survey, host))
            continue;
        PortId port = layout_adapter_port(layout, host->adapters[rail->rail]);
        if (survey->fabric && !is_so_in_the_fabric(survey, port))
            continue;
        Item *item = finding_add_link(finding, layout, port);
        item->inferred = true;
        item_describe(item, "the other hosts of unit %u have rail %u on %s", rail->unit, rail->rail,
                      topology_node_label(survey->topology, rail->leaf));
    }
}

/* The four planes of an XDR port belong in one cable, with or without a design. */
static void report_stray_planes(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    for (PortId port = 0; port < topology->port_count; port++) {
        uint64_t strays = snapshot_number(survey->snapshot, FIELD_STRAY_PLANES, port);
        PortId peer = topology->ports[port].peer;
        bool reported =
            peer != NO_ID &&
            ((peer < port && snapshot_number(survey->snapshot, FIELD_STRAY_PLANES, peer)) ||
             (survey->comparison && survey->comparison->standings[port] == CABLE_MISWIRED));
        if (strays == 0 || reported)
            continue;
        Item *item = finding_add_link(finding, survey->layout, port);
        item->value = (double)strays;
        item_describe(item, "%s of %s %s to another port or chip", words_count(strays, "plane"),
                      item->places[0].label, strays == 1 ? "leads" : "lead");
    }
}

/* The pattern of rails already holds any other host to its planes. */
static bool is_held_only_by_plane(const Layout *layout, const Position *end)
{
    return end->tier > 0 ||
           (end->host != NO_ID && layout->hosts[end->host].numbering != NUMBERING_USUAL);
}

/* No cable joins two planes, with or without a design. */
static void report_joined_planes(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    FOR_EACH_VALUE (PortId, port, survey->cables) {
        const Position *near = &survey->layout->positions[topology->ports[port].node];
        const Position *far = &survey->layout->positions[topology_neighbour(topology, port)];
        if (!is_held_only_by_plane(survey->layout, near) ||
            !is_held_only_by_plane(survey->layout, far) || !near->plane || !far->plane ||
            near->plane == far->plane ||
            (survey->comparison && survey_is_planned(survey, port) &&
             survey->comparison->standings[port] != CABLE_AS_PLANNED))
            continue;
        Item *item = finding_add_link(finding, survey->layout,
                                      near->tier <= far->tier ? port : topology->ports[port].peer);
        item->inferred = true;
        item_describe(item, "it joins the two planes");
    }
}

static void run(const Survey *survey, Finding *finding)
{
    if (!cabling_begin(survey, finding))
        return;
    cabling_note_gaps(survey, finding);
    if (survey->comparison)
        against_design(survey, finding);
    report_stray_planes(survey, finding);
    if (survey->whole && survey->layout->planes > 1)
        report_joined_planes(survey, finding);
    cabling_infer(survey, finding, against_peers);
}

const Check CHECK_MISWIRED = {
    .id = "miswired",
    .noun = "link",
    .predicate = "miswired",
    .run = run,
    .recheck = cabling_recheck_moved,
    .repair = {REPAIR_MOVE_CABLE, .why_not = NO_PORT_FOR_CABLES},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Compare the far end of every port with the cabling plan, and not only "
                     "whether it is up.",
             .visit = SHOW_LINK "; grep -F {switch_name},{switch_port}, papers/cabling-plan.csv",
             .files =
                 SHOW_LINK_ROW "; grep -F {switch_name},{switch_port}, papers/cabling-plan.csv"},
    .traits = TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};
