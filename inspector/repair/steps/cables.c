/* Cables and switches that are not as the design has them. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/all.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"

static void plug_as_planned(StepBuilder *builder, Step *step, PortId planned)
{
    PortId peer = builder->survey->comparison->match->from->ports[planned].peer;
    End near = builder_planned_end(builder, planned);
    step_add_edit(step, builder_new_cable(builder, near, builder_planned_end(builder, peer)));
}

/* A switch that was only out of reach comes back with the way to it, and so does all behind it. */
static void reach_behind(StepBuilder *builder, Step *step, NodeId start)
{
    const Comparison *comparison = builder->survey->comparison;
    const Topology *design = comparison->match->from;
    if (comparison->switch_fates[start] != FATE_UNREAD || !builder->survey->whole)
        return;
    g_autofree bool *reached = g_new0(bool, design->node_count);
    FOR_EACH (const Edit, edit, step->effect->edits)
        if (edit->kind == EDIT_RESTORE && edit->restore == builder_planned_node(builder, start))
            return;
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(queue, start);
    reached[start] = true;
    FOR_EACH_VALUE (NodeId, node, queue) {
        Edit edit = {EDIT_RESTORE, .restore = builder_planned_node(builder, node)};
        step_add_edit(step, edit);
        builder_equip_switch(builder, step->effect->edits, edit.restore);
        FOR_EACH_PORT (port, design, node) {
            if (!topology_is_cabled(design, port) || comparison->cable_fates[port] != FATE_UNREAD)
                continue;
            plug_as_planned(builder, step, port);
            NodeId far = topology_neighbour(design, port);
            if (!reached[far] && comparison->switch_fates[far] == FATE_UNREAD)
                g_array_append_val(queue, far);
            reached[far] = true;
        }
    }
}

static void lay_planned_cable(StepBuilder *builder, Step *step, PortId planned)
{
    PortId peer = builder->survey->comparison->match->from->ports[planned].peer;
    End near = builder_planned_end(builder, planned);
    End far = builder_planned_end(builder, peer);
    step_add_edit(step, builder_new_cable(builder, near, far));
    step_add_task(step, builder_label(builder, near), builder_label(builder, far));
    step->moves_data = true;
    const Port *ports = builder->survey->comparison->match->from->ports;
    reach_behind(builder, step, ports[planned].node);
    reach_behind(builder, step, ports[peer].node);
}

/* Whether a dark item's ports are not one planned cable's, but the ends of a row of miswired ones.
 */
static bool ends_a_cycle(const StepBuilder *builder, const Item *item)
{
    return !item->inferred &&
           builder->survey->comparison->cable_fates[item->places[0].id] == FATE_DISPLACED;
}

/* The place of another dark link that ends in the same cage as `place`, or NULL. */
static const Place *dark_mate(const StepBuilder *builder, const Finding *finding,
                              const Place *place, FindingItem *mate)
{
    const GPtrArray *items = builder_items_at(builder, finding, place->node);
    for (unsigned i = 0; place->on_switch && i < items->len; i++) {
        const Item *item = items->pdata[i];
        for (const Place *other = item->places; other < item->places + item->place_count; other++)
            if (other != place && other->layout == place->layout && other->node == place->node &&
                other->cage == place->cage && !ends_a_cycle(builder, item) &&
                !g_hash_table_contains(builder->closed, item)) {
                *mate = (FindingItem){finding, item};
                return other;
            }
    }
    return NULL;
}

/* The cycle's own step moves the cables that there are, and leaves this one to be laid. */
static void complete_cycle(StepBuilder *builder, FindingItem reported)
{
    const Topology *design = builder->survey->comparison->match->from;
    const Place *at = reported.item->places;
    Step *step = builder_step(builder, reported, "mend-link", 1);
    builder_locate(builder, step, match_port(builder->survey->comparison->match, at->id));
    step->from = at->label;
    step->to = topology_port_label(design, design->ports[at->id].peer);
    lay_planned_cable(builder, step, at->id);
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_LINKS, "the link active at its full rate"),
        "Once the miswired cables are moved, lay a sound one from %s to %s", step->from, step->to);
}

/* Two links that are dark in one cage have most likely lost their module. */
void repair_dark(StepBuilder *builder, FindingItem reported)
{
    if (ends_a_cycle(builder, reported.item)) {
        complete_cycle(builder, reported);
        return;
    }
    const Place *ends = reported.item->places;
    const Place *at = &ends[ends[1].on_switch && !ends[0].on_switch];
    const Place *other = NULL;
    FindingItem mate = {0};
    for (size_t i = 0; i < 2 && !other; i++) {
        other = dark_mate(builder, reported.finding, &ends[i], &mate);
        at = other ? &ends[i] : at;
    }
    Step *step = builder_step(builder, reported, other ? "replace-module" : "mend-link", 1);
    PortId seen = match_port(builder->survey->comparison->match, at->id);
    step->place = *at;
    if (seen != NO_ID)
        builder_locate(builder, step, seen);
    step->from = at->label;
    step->to = ends[at == ends].label;
    lay_planned_cable(builder, step, at->id);
    if (!other) {
        step_describe(
            step,
            tool_shows(builder->survey->topology, SHOWS_LINKS, "the link active at its full rate"),
            "Reseat or replace the cable from %s to %s", step->from, step->to);
        return;
    }
    builder_close(builder, step, mate);
    lay_planned_cable(builder, step, other->id);
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_LINKS, "both links active at their full rate"),
        "Replace the module in cage %u of %s", at->cage, at->device);
}

void repair_missing_switch(StepBuilder *builder, FindingItem reported)
{
    const Topology *design = builder->survey->comparison->match->from;
    NodeId planned = reported.item->places[0].node;
    Step *step = builder_step(builder, reported, "restore-switch", 1);
    Edit edit = {EDIT_RESTORE, .restore = builder_planned_node(builder, planned)};
    step_add_edit(step, edit);
    FOR_EACH_PORT (port, design, planned)
        if (topology_is_cabled(design, port))
            lay_planned_cable(builder, step, port);
    builder_equip_switch(builder, step->effect->edits, edit.restore);
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_WIRING, "the switch with all of its links"),
        "Power up or replace %s", step->place.device);
}

void repair_extra_cable(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "remove-cable", 1);
    step_add_edit(step, (Edit){EDIT_UNPLUG, .unplug = step->place.id});
    step->from = step->place.label;
    step->to = reported.item->places[1].label;
    const Comparison *comparison = builder->survey->comparison;
    bool planned = comparison && comparison->standings[step->place.id] == CABLE_AS_PLANNED;
    if (planned) {
        Edit edit = {EDIT_UNPLUG, .unplug = match_port_back(comparison->match, step->place.id)};
        step->effect->design_edits =
            g_array_append_val(g_array_new(FALSE, FALSE, sizeof edit), edit);
        step->effect->design_added_devices = g_array_ref(builder->pattern->added_devices);
    }
    step_describe(step, tool_shows(builder->survey->topology, SHOWS_LINKS, "both ports down"),
                  "Remove the cable from %s to %s%s", step->from, step->to,
                  planned ? ", and strike it from the design" : "");
}

static void gather_planes(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    if (reported.item->place_count < 2) /* where its planes belong is not known */
        return;
    Step *step = builder_step(builder, reported, "move-cable", 1);
    uint64_t width = snapshot_link_number(snapshot, FIELD_WIDTH, step->place.id) +
                     snapshot_link_number(snapshot, FIELD_STRAY_PLANES, step->place.id);
    for (const Place *end = reported.item->places; end < reported.item->places + 2; end++) {
        step_set_number(step, FIELD_STRAY_PLANES, end->id, 0);
        step_set_number(step, FIELD_WIDTH, end->id, MIN(width, PLANES));
    }
    step->from = step->place.label;
    step->to = reported.item->places[1].label;
    step_describe(step, "ibdiagnet shows every plane of the port on one link",
                  "Lead all planes of %s to %s", step->from, step->to);
}

static void leave_out_dark_cables(const StepBuilder *builder, WantedEnd *wanted_ends)
{
    const Match *match = builder->survey->comparison->match;
    const Finding *dark = inspection_finding(builder->inspection, &CHECK_DARK);
    for (unsigned i = 0; dark && i < dark->items->len; i++) {
        if (!ends_a_cycle(builder, finding_item(dark, i)))
            continue;
        PortId planned = finding_item(dark, i)->places[0].id;
        wanted_ends[match_port(match, planned)].wanted.number = 0;
        wanted_ends[match_port(match, match->from->ports[planned].peer)].wanted.number = 0;
    }
}

/* A device that no design has, and that must make room, takes the place of the one that moves in.
 */
static void rehouse_unplanned(const StepBuilder *builder, WantedEnd *wanted_ends)
{
    const Survey *survey = builder->survey;
    const Port *ports = survey->topology->ports;
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        if (survey->comparison->standings[port] != CABLE_MISWIRED ||
            wanted_ends[port].wanted.number ||
            survey->comparison->match->backward[ports[port].node] != NO_ID)
            continue;
        PortId moves_in = builder_port(builder, wanted_ends[ports[port].peer].wanted);
        PortId left = moves_in == NO_ID ? NO_ID : ports[moves_in].peer;
        if (left == NO_ID || wanted_ends[left].wanted.number)
            continue;
        wanted_ends[port].wanted = builder_end(builder, left);
        wanted_ends[left].wanted = builder_end(builder, port);
    }
}

void repair_miswired(StepBuilder *builder, FindingItem reported)
{
    const Comparison *comparison = builder->survey->comparison;
    const Finding *finding = reported.finding;
    if (!comparison || comparison->standings[reported.item->places[0].id] != CABLE_MISWIRED) {
        gather_planes(builder, reported);
        return;
    }
    if (builder->resolved_planned)
        return;
    builder->resolved_planned = true;
    g_autofree WantedEnd *wanted_ends = g_new0(WantedEnd, builder->survey->topology->port_count);
    for (PortId port = 0; port < builder->survey->topology->port_count; port++) {
        PortId planned = match_port_back(comparison->match, port);
        if (planned != NO_ID &&
            (comparison->cable_fates[planned] == FATE_DISPLACED ||
             comparison->standings[port] == CABLE_MISWIRED) &&
            topology_is_cabled(comparison->match->from, planned))
            wanted_ends[port].wanted =
                builder_planned_end(builder, comparison->match->from->ports[planned].peer);
    }
    FOR_EACH (const Item, item, finding->items)
        if (!item->inferred && comparison->standings[item->places[0].id] == CABLE_MISWIRED)
            wanted_ends[item->places[0].id].reported = (FindingItem){finding, item};
    rehouse_unplanned(builder, wanted_ends);
    leave_out_dark_cables(builder, wanted_ends);
    builder_resolve_cycles(builder, finding, wanted_ends);
}
