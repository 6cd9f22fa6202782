#include "inspector/repair/steps/builder.h"

#include "models/base/words.h"

static void mark_link(StepBuilder *builder, PortId port)
{
    PortId peer = builder->survey->topology->ports[port].peer;
    builder->faulty_ports[port] = builder->faulty_ports[peer == NO_ID ? port : peer] = true;
}

static void mark_item(StepBuilder *builder, const Rule *rule, const Item *item)
{
    /* A firm's rule may hold against every link, which would leave none to take readings from. */
    if ((rule->layer != LAYER_HEALTH && rule->layer != LAYER_CONFIGURATION) ||
        rule->check->traits & TRAIT_OWN)
        return;
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        if (place->layout != builder->survey->layout)
            continue;
        if (place->id != NO_ID) {
            mark_link(builder, place->id);
            continue;
        }
        builder->faulty_nodes[place->node] = true;
        FOR_EACH_PORT (port, builder->survey->topology, place->node)
            if (rule->layer == LAYER_HEALTH)
                mark_link(builder, port);
    }
}

/* An item that was waived is no healthier for it. */
static void builder_find_faults(StepBuilder *builder)
{
    builder->faulty_ports = g_new0(bool, builder->survey->topology->port_count);
    builder->faulty_nodes = g_new0(bool, builder->survey->topology->node_count);
    FOR_EACH_POINTER (const Finding, finding, builder->inspection->findings)
        FOR_EACH (const Item, item, finding->items)
            mark_item(builder, finding->rule, item);
    FOR_EACH (const Ruling, ruling, builder->inspection->judgement.rulings)
        FOR_EACH (SetAside, aside, ruling->items)
            mark_item(builder, aside->rule, &aside->item);
}

static StepBuilder *builder_for(const Survey *survey, StepBuilder shared)
{
    StepBuilder *builder = g_memdup2(&shared, sizeof shared);
    const Comparison *comparison = survey->comparison;
    builder->survey = survey;
    builder->closed = g_hash_table_ref(shared.closed);
    builder->added_devices = g_array_new(FALSE, FALSE, sizeof(AddedDevice));
    builder->added_for = g_new0(NodeId, comparison ? comparison->match->from->node_count : 0);
    builder->scheduled = g_hash_table_new(NULL, NULL);
    builder->models = g_hash_table_new(NULL, NULL);
    builder->items_at = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    builder->promised = g_hash_table_new(NULL, NULL);
    builder->pattern = builder;
    builder_find_faults(builder);
    return builder;
}

static bool blames_design(const Inspection *inspection)
{
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        FOR_EACH (const Item, item, finding->items)
            if (item->in_design)
                return true;
    return false;
}

StepBuilder *builder_new(const Inspection *inspection, const Costs *costs, GPtrArray *steps)
{
    g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);
    const StepBuilder shared = {inspection, .costs = costs, .steps = steps, .closed = closed};
    StepBuilder *builder = builder_for(inspection->survey, shared);
    if (blames_design(inspection))
        builder->pattern = builder_for(inspection->survey->design, shared);
    return builder;
}

void builder_free(StepBuilder *builder)
{
    if (builder->pattern != builder)
        builder_free(builder->pattern);
    g_hash_table_unref(builder->closed);
    g_array_unref(builder->added_devices);
    g_free(builder->added_for);
    g_free(builder->faulty_ports);
    g_free(builder->faulty_nodes);
    g_hash_table_unref(builder->scheduled);
    g_hash_table_unref(builder->models);
    g_hash_table_unref(builder->items_at);
    g_hash_table_unref(builder->promised);
    g_clear_pointer(&builder->link_items, g_hash_table_unref);
    g_clear_pointer(&builder->steps_by_work, g_hash_table_unref);
    g_free(builder);
}

static GHashTable *index_by_node(const Finding *finding)
{
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const Item, item, finding->items) {
        for (unsigned p = 0; p < item->place_count; p++) {
            gpointer node = GUINT_TO_POINTER(item->places[p].node);
            if (!g_hash_table_contains(index, node))
                g_hash_table_insert(index, node, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(index, node), (gpointer)item);
        }
    }
    return index;
}

const GPtrArray *builder_items_at(const StepBuilder *builder, const Finding *finding, NodeId node)
{
    if (!g_hash_table_contains(builder->items_at, finding))
        g_hash_table_insert(builder->items_at, (gpointer)finding, index_by_node(finding));
    return g_hash_table_lookup(g_hash_table_lookup(builder->items_at, finding),
                               GUINT_TO_POINTER(node));
}

static const char *serial_at(const Survey *survey, const Place *place)
{
    if (place->layout != survey->layout)
        return NULL;
    return place->id == NO_ID ? snapshot_text(survey->snapshot, FIELD_DEVICE_SERIAL, place->node)
                              : snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, place->id);
}

void builder_locate(const StepBuilder *builder, Step *step, PortId port)
{
    step->place = place_of_port(builder->survey->layout, port);
    step->serial = serial_at(builder->survey, &step->place);
}

Step *builder_step(StepBuilder *builder, FindingItem reported, const char *act, unsigned times)
{
    const Act *cost = costs_act(builder->costs, act);
    Step *step = g_new(Step, 1);
    *step = (Step){.act = cost->id,
                   .place =
                       reported.item->place_count ? reported.item->places[0] : (Place){.id = NO_ID},
                   .hours = times * cost->hours,
                   .parts = times * cost->parts,
                   .times = times,
                   .first_time = cost->first_time,
                   .tasks = g_array_new(FALSE, FALSE, sizeof(Task)),
                   .closes = g_array_new(FALSE, FALSE, sizeof(FindingItem)),
                   .effect = g_new(StepEffect, 1)};
    *step->effect = (StepEffect){.rank = builder->steps->len,
                                 .edits = g_array_new(FALSE, FALSE, sizeof(Edit)),
                                 .added_devices = g_array_ref(builder->added_devices)};
    step->serial = serial_at(builder->survey, &step->place);
    builder_close(builder, step, reported);
    g_ptr_array_add(builder->steps, step);
    return step;
}

void builder_close(StepBuilder *builder, Step *step, FindingItem reported)
{
    if (reported.item && g_hash_table_add(builder->closed, (gpointer)reported.item))
        g_array_append_val(step->closes, reported);
}

void step_describe(Step *step, const char *verify, const char *action, ...)
{
    va_list args;
    va_start(args, action);
    step->action = words_intern_va(action, args);
    va_end(args);
    step->verify = words_keep(verify);
}

void step_free(Step *step)
{
    g_array_unref(step->tasks);
    g_array_unref(step->closes);
    g_array_unref(step->effect->edits);
    g_array_unref(step->effect->added_devices);
    g_clear_pointer(&step->effect->design_edits, g_array_unref);
    g_clear_pointer(&step->effect->design_added_devices, g_array_unref);
    g_free(step->effect);
    g_free(step);
}

void step_add_task(Step *step, const char *at, const char *to)
{
    g_array_append_val(step->tasks, ((Task){at, to}));
}

void step_add_edit(Step *step, Edit edit)
{
    g_array_append_val(step->effect->edits, edit);
}

void step_set_number(Step *step, Field field, size_t row, uint64_t number)
{
    step_add_edit(step, (Edit){EDIT_SET, .set = {field, row, .cell.number = number}});
}

void step_set_text(Step *step, Field field, size_t row, const char *text)
{
    step_add_edit(step, (Edit){EDIT_SET, .set = {field, row, .cell.text = words_keep(text)}});
}

End builder_end(const StepBuilder *builder, PortId port)
{
    const Port *end = &builder->survey->topology->ports[port];
    return (End){.node = end->node, .number = end->number};
}

PortId builder_port(const StepBuilder *builder, End end)
{
    const Topology *topology = builder->survey->topology;
    return end.node < topology->node_count ? topology_find_port(topology, end.node, end.number)
                                           : NO_ID;
}

const Node *builder_node(const StepBuilder *builder, NodeId node)
{
    const Topology *topology = builder->survey->topology;
    return node < topology->node_count
               ? &topology->nodes[node]
               : &g_array_index(builder->added_devices, AddedDevice, node - topology->node_count)
                      .node;
}
