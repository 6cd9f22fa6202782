/* The subnet managers, and what they program: routing, partitions and SL-to-VL maps. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/managers.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"
#include "models/routing/tables.h"

/* Each service level on the lane of its own number, modulo the eight that switches have. */
static const uint64_t PLAIN_SL_TO_VL = UINT64_C(0x0123456701234567);

static bool runs_manager(const Survey *survey, NodeId node)
{
    uint64_t state = snapshot_number(survey->snapshot, FIELD_SM_STATE, node);
    return state == SM_MASTER || state == SM_STANDBY;
}

/* The manager that is meant to lead, or else the master, or else a standby; NO_ID if none runs. */
static NodeId rightful_master(const Survey *survey)
{
    NodeId best = NO_ID;
    uint64_t most = 0;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        uint64_t claim = snapshot_number(survey->snapshot, FIELD_SM_STATE, node);
        if (!runs_manager(survey, node))
            continue;
        claim += managers_is_meant_to_lead(survey, node) ? SM_MASTER : 0;
        best = claim > most ? node : best;
        most = MAX(most, claim);
    }
    return best;
}

/* Where a new manager runs changes no result, so the copy has it on a switch if one is free. NO_ID
 * if every device has one. */
static NodeId spare_device(const Survey *survey, NodeId except)
{
    NodeId adapter = NO_ID;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        NodeKind kind = survey->topology->nodes[node].kind;
        if (node == except || runs_manager(survey, node) || managers_is_meant_to_lead(survey, node))
            continue;
        if (kind == NODE_SWITCH)
            return node;
        adapter = kind == NODE_ADAPTER ? MIN(adapter, node) : adapter;
    }
    return adapter;
}

static void set_managers(const Survey *survey, Step *step, NodeId master, NodeId new_standby)
{
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (node == master || node == new_standby || runs_manager(survey, node)) {
            step_set_number(step, FIELD_SM_STATE, node, node == master ? SM_MASTER : SM_STANDBY);
            step_set_number(step, FIELD_SM_PRIORITY, node, SM_HIGHEST_PRIORITY - (node != master));
        }
}

void repair_no_manager(StepBuilder *builder, FindingItem reported)
{
    const Survey *survey = builder->survey;
    NodeId master = rightful_master(survey);
    master = master == NO_ID ? spare_device(survey, NO_ID) : master;
    if (master == NO_ID)
        return;
    Step *step = builder_step(builder, reported, "start-manager", 1);
    set_managers(survey, step, master, spare_device(survey, master));
    step->effect->starts_manager = true;
    step_describe(step, "saquery -s lists a master and a standby, and no link waits in Init",
                  "Start a subnet manager, and a standby at a lower priority");
}

void repair_no_standby(StepBuilder *builder, FindingItem reported)
{
    NodeId standby = spare_device(builder->survey, NO_ID);
    if (standby == NO_ID)
        return;
    Step *step = builder_step(builder, reported, "start-manager", 1);
    set_managers(builder->survey, step, rightful_master(builder->survey), standby);
    step_describe(step, "saquery -s lists two managers",
                  "Start a second subnet manager, at a lower priority than the master");
}

/* One change to the subnet manager's files repairs every device that it programs. */
static Step *reprogram(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "configure-manager", 1);
    FOR_EACH (const Item, item, reported.finding->items)
        builder_close(builder, step, (FindingItem){reported.finding, item});
    if (step->closes->len > 1)
        step->place = (Place){.id = NO_ID};
    step->serial = NULL;
    return step;
}

void repair_priorities(StepBuilder *builder, FindingItem reported)
{
    NodeId master = rightful_master(builder->survey);
    Step *step = reprogram(builder, reported);
    set_managers(builder->survey, step, master, NO_ID);
    step_describe(step, "sminfo names it as the master, at priority 15",
                  "Give the subnet manager on %s priority 15, and the others less",
                  topology_node_label(builder->survey->topology, master));
}

static Step *routing_step(StepBuilder *builder, FindingItem reported, Field was)
{
    Step *step = builder_step(builder, reported, "configure-manager", 1);
    step->from = snapshot_text(builder->survey->snapshot, was, 0);
    step->effect->resets_routing = true;
    return step;
}

void repair_fallback(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    Step *step = routing_step(builder, reported, FIELD_ACTIVE_ROUTING);
    step->to = routing_first_engine(snapshot_text(snapshot, FIELD_ROUTING_ENGINES, 0));
    step_describe(step, words_intern("opensm.log says that %s configured the tables", step->to),
                  "Give %s a correct root GUID file, and restart the subnet manager", step->to);
}

void repair_routing_claim(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    const char *claimed = builder->survey->evidence->papers.site.claims.routing;
    if (topology_is_ethernet(snapshot->topology)) {
        repair_ethernet_routing(builder, reported);
        return;
    }
    Step *step = routing_step(builder, reported, FIELD_ROUTING_ENGINES);
    g_autofree char *engine = g_ascii_strdown(claimed, -1);
    step->to =
        words_keep(g_str_equal(engine, "adaptive") ? ROUTING_NAMES[ROUTING_ADAPTIVE] : engine);
    step_set_text(step, FIELD_ROUTING_ENGINES, 0, step->to);
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot_known(snapshot, FIELD_ADAPTIVE_ROUTING, node))
            step_set_number(step, FIELD_ADAPTIVE_ROUTING, node, routing_is_adaptive(step->to));
    step_describe(step, words_intern("opensm.log says that %s configured the tables", step->to),
                  "Set routing_engine to %s, and restart the subnet manager", step->to);
}

void repair_partitions(StepBuilder *builder, FindingItem reported)
{
    Step *step = reprogram(builder, reported);
    FOR_EACH (const Item, item, reported.finding->items)
        step_set_text(step, FIELD_PKEYS, item->places[0].id, item->due.text);
    step_describe(step, "smpquery pkeys shows the intended keys",
                  "Correct partitions.conf for %s, and have the subnet manager sweep",
                  step->place.label ? step->place.label
                                    : words_count(step->closes->len, "adapter"));
}

void repair_sl_to_vl(StepBuilder *builder, FindingItem reported)
{
    Step *step = reprogram(builder, reported);
    FOR_EACH (const Item, item, reported.finding->items) {
        bool usable = item->due.text && !sl_to_vl_drops(item->due.text);
        const char *map = usable ? item->due.text : sl_to_vl_text(PLAIN_SL_TO_VL);
        if (item->place_count == 0) {
            step_set_text(step, FIELD_CONFIGURED_SL_TO_VL, 0, map);
            step->moves_data = true;
            continue;
        }
        NodeId node = item->places[0].node;
        step_set_text(step, FIELD_SL_TO_VL, node, map);
        step->moves_data |=
            sl_to_vl_drops(snapshot_text(builder->survey->snapshot, FIELD_SL_TO_VL, node));
    }
    step_describe(
        step, "smpquery sl2vl shows the same map on every device of a kind",
        "Correct the QoS settings, and have the subnet manager program the devices again");
}

/* A sweep also gives a LID to each port that it brings up. These take the lowest that are free. */
static void give_lids(const Snapshot *snapshot, Step *step)
{
    const Topology *topology = snapshot->topology;
    g_autofree bool *taken = g_new0(bool, MAX_UNICAST_LID + 1);
    for (PortId port = 0; port < topology->port_count; port++)
        taken[snapshot_lid(snapshot, port)] = true;
    unsigned lid = 1;
    FOR_EACH (const FindingItem, closed, step->closes) {
        const Item *item = closed->item;
        for (const Place *place = item->places; place < item->places + item->place_count; place++) {
            PortId port =
                place->id == NO_ID ? topology_next_port(topology, place->node, 0) : place->id;
            while (lid < MAX_UNICAST_LID && taken[lid])
                lid++;
            if (!snapshot_lacks_lid(snapshot, port))
                continue;
            step_set_number(step, place->on_switch ? FIELD_SWITCH_LID : FIELD_PORT_LID,
                            place->on_switch ? place->node : port, lid);
            taken[lid] = true;
        }
    }
}

void repair_no_lid(StepBuilder *builder, FindingItem reported)
{
    Step *step = reprogram(builder, reported);
    give_lids(builder->survey->snapshot, step);
    step_describe(step, "ibnetdiscover shows a LID from 1 to 49,151 on each",
                  "Have the subnet manager sweep, and give a LID to %s",
                  step->place.label ? step->place.label : words_count(step->closes->len, "device"));
}

void repair_not_active(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    if (!snapshot_link_waits(snapshot, reported.item->places[0].id))
        return;
    Step *step = builder_step(builder, reported, "configure-manager", 1);
    FOR_EACH (const Item, item, reported.finding->items) {
        if (!snapshot_link_waits(snapshot, item->places[0].id))
            continue;
        builder_close(builder, step, (FindingItem){reported.finding, item});
        for (unsigned p = 0; p < item->place_count; p++)
            step_set_number(step, FIELD_LOGICAL_STATE, item->places[p].id, PORT_STATE_ACTIVE);
    }
    give_lids(snapshot, step);
    step_describe(step, "iblinkinfo shows no link in Initialize or Armed",
                  "Have the subnet manager sweep, and bring %s to Active",
                  step->closes->len == 1 ? step->place.label
                                         : words_count(step->closes->len, "link"));
}
