/* Cables and switches that are not as the design has them. */
#include "inspector/plan/remedy.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"

static void lay_planned_cable(Works *works, Step *step, PortId planned)
{
    PortId peer = works->survey->comparison->match->from->ports[planned].peer;
    End near = works_planned_end(works, planned);
    Edit edit = works_new_cable(works, near, works_planned_end(works, peer));
    g_array_append_val(step->remedy->edits, edit);
    step->moves_data = true;
}

/* Whether a dark item's ports are not one planned cable's, but the ends of a row of miswired ones.
 */
static bool ends_a_tangle(const Works *works, const Item *item)
{
    return !item->inferred &&
           works->survey->comparison->cable_fates[item->places[0].id] == FATE_DISPLACED;
}

/* The place of another dark link that ends in the same cage as `place`, or NULL. */
static const Place *dark_mate(const Works *works, const Finding *finding, const Place *place,
                              Closure *mate)
{
    const GPtrArray *items = works_items_at(works, finding, place->node);
    for (unsigned i = 0; place->on_switch && i < items->len; i++) {
        const Item *item = items->pdata[i];
        for (const Place *other = item->places; other < item->places + item->place_count; other++)
            if (other != place && other->layout == place->layout && other->node == place->node &&
                other->cage == place->cage && !ends_a_tangle(works, item) &&
                !g_hash_table_contains(works->closed, item)) {
                *mate = (Closure){finding, item};
                return other;
            }
    }
    return NULL;
}

/* The tangle's own step moves the cables that there are, and leaves this one to be laid. */
static void complete_tangle(Works *works, Closure closure)
{
    const Topology *plan = works->survey->comparison->match->from;
    const Place *at = closure.item->places;
    Step *step = works_step(works, closure, "mend-link", 1);
    works_locate(works, step, match_port(works->survey->comparison->match, at->id));
    step->from = at->label;
    step->to = topology_port_label(plan, plan->ports[at->id].peer);
    lay_planned_cable(works, step, at->id);
    step_describe(step, "iblinkinfo shows the link active at its full rate",
                  "Once the miswired cables are moved, lay a sound one from %s to %s", step->from,
                  step->to);
}

/* Two links that are dark in one cage have most likely lost their module. */
void remedy_dark(Works *works, Closure closure)
{
    if (ends_a_tangle(works, closure.item)) {
        complete_tangle(works, closure);
        return;
    }
    const Place *ends = closure.item->places;
    const Place *at = &ends[ends[1].on_switch && !ends[0].on_switch];
    const Place *other = NULL;
    Closure mate = {0};
    for (size_t i = 0; i < 2 && !other; i++) {
        other = dark_mate(works, closure.finding, &ends[i], &mate);
        at = other ? &ends[i] : at;
    }
    Step *step = works_step(works, closure, other ? "replace-module" : "mend-link", 1);
    PortId seen = match_port(works->survey->comparison->match, at->id);
    step->place = *at;
    if (seen != NO_ID)
        works_locate(works, step, seen);
    step->from = at->label;
    step->to = ends[at == ends].label;
    lay_planned_cable(works, step, at->id);
    if (!other) {
        step_describe(step, "iblinkinfo shows the link active at its full rate",
                      "Reseat or replace the cable from %s to %s", step->from, step->to);
        return;
    }
    works_close(works, step, mate);
    lay_planned_cable(works, step, other->id);
    step_describe(step, "iblinkinfo shows both links active at their full rate",
                  "Replace the module in cage %u of %s", at->cage, at->device);
}

void remedy_missing_switch(Works *works, Closure closure)
{
    const Topology *plan = works->survey->comparison->match->from;
    NodeId planned = closure.item->places[0].node;
    Step *step = works_step(works, closure, "restore-switch", 1);
    Edit edit = {EDIT_RESTORE, .restore = works_planned_node(works, planned)};
    g_array_append_val(step->remedy->edits, edit);
    FOR_EACH_PORT (port, plan, planned)
        if (topology_is_cabled(plan, port))
            lay_planned_cable(works, step, port);
    works_equip_switch(works, step->remedy->edits, edit.restore);
    step_describe(step, "ibnetdiscover shows the switch with all of its links",
                  "Power up or replace %s", step->place.device);
}

void remedy_extra_cable(Works *works, Closure closure)
{
    Step *step = works_step(works, closure, "remove-cable", 1);
    Edit edit = {EDIT_UNPLUG, .unplug = step->place.id};
    g_array_append_val(step->remedy->edits, edit);
    step->from = step->place.label;
    step->to = closure.item->places[1].label;
    step->moves_data = true;
    step_describe(step, "iblinkinfo shows both ports down", "Remove the cable from %s to %s",
                  step->from, step->to);
}

static void gather_planes(Works *works, Closure closure)
{
    const Snapshot *snapshot = works->survey->snapshot;
    if (closure.item->place_count < 2) /* where its planes belong is not known */
        return;
    Step *step = works_step(works, closure, "move-cable", 1);
    uint64_t width = snapshot_link_number(snapshot, FIELD_WIDTH, step->place.id) +
                     snapshot_link_number(snapshot, FIELD_STRAY_PLANES, step->place.id);
    for (const Place *end = closure.item->places; end < closure.item->places + 2; end++) {
        step_set_number(step, FIELD_STRAY_PLANES, end->id, 0);
        step_set_number(step, FIELD_WIDTH, end->id, MIN(width, PLANES));
    }
    step->from = step->place.label;
    step->to = closure.item->places[1].label;
    step->moves_data = true;
    step_describe(step, "ibdiagnet shows every plane of the port on one link",
                  "Lead all planes of %s to %s", step->from, step->to);
}

static void leave_out_dark_cables(const Works *works, Berth *berths)
{
    const Match *match = works->survey->comparison->match;
    const Finding *dark = inspection_find(works->inspection, "dark");
    for (unsigned i = 0; dark && i < dark->items->len; i++) {
        if (!ends_a_tangle(works, finding_item(dark, i)))
            continue;
        PortId planned = finding_item(dark, i)->places[0].id;
        berths[match_port(match, planned)].wanted.number = 0;
        berths[match_port(match, match->from->ports[planned].peer)].wanted.number = 0;
    }
}

void remedy_miswired(Works *works, Closure closure)
{
    const Comparison *comparison = works->survey->comparison;
    const Finding *finding = closure.finding;
    if (!comparison || comparison->standings[closure.item->places[0].id] != CABLE_MISWIRED) {
        gather_planes(works, closure);
        return;
    }
    if (works->untangled_planned)
        return;
    works->untangled_planned = true;
    g_autofree Berth *berths = g_new0(Berth, works->survey->topology->port_count);
    for (PortId port = 0; port < works->survey->topology->port_count; port++) {
        PortId planned = match_port_back(comparison->match, port);
        if (planned != NO_ID &&
            (comparison->cable_fates[planned] == FATE_DISPLACED ||
             comparison->standings[port] == CABLE_MISWIRED) &&
            topology_is_cabled(comparison->match->from, planned))
            berths[port].wanted =
                works_planned_end(works, comparison->match->from->ports[planned].peer);
    }
    for (unsigned i = 0; i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        if (!item->inferred && comparison->standings[item->places[0].id] == CABLE_MISWIRED)
            berths[item->places[0].id].closure = (Closure){finding, item};
    }
    leave_out_dark_cables(works, berths);
    works_untangle(works, finding, berths);
}
