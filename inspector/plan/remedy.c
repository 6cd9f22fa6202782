#include "inspector/plan/remedy.h"

#include "inspector/checks/check.h"
#include "models/base/words.h"

static Works *works_on(const Survey *survey, Works shared)
{
    Works *works = g_memdup2(&shared, sizeof shared);
    const Comparison *comparison = survey->comparison;
    works->survey = survey;
    works->closed = g_hash_table_ref(shared.closed);
    works->newcomers = g_array_new(FALSE, FALSE, sizeof(Newcomer));
    works->newcomer_for = g_new0(NodeId, comparison ? comparison->match->from->node_count : 0);
    works->scheduled = g_hash_table_new(NULL, NULL);
    works->models = g_hash_table_new(NULL, NULL);
    works->items_at = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    works->promised = g_hash_table_new(NULL, NULL);
    works->pattern = works;
    works_find_faults(works);
    return works;
}

static bool blames_design(const Inspection *inspection)
{
    for (unsigned f = 0; f < inspection->findings->len; f++) {
        const Finding *finding = inspection->findings->pdata[f];
        for (unsigned i = 0; i < finding->items->len; i++)
            if (finding_item(finding, i)->in_design)
                return true;
    }
    return false;
}

Works *works_new(const Inspection *inspection, const Costs *costs, GPtrArray *steps)
{
    g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);
    const Works shared = {inspection, .costs = costs, .steps = steps, .closed = closed};
    Works *works = works_on(inspection->survey, shared);
    if (blames_design(inspection))
        works->pattern = works_on(inspection->survey->design, shared);
    return works;
}

void works_free(Works *works)
{
    if (works->pattern != works)
        works_free(works->pattern);
    g_hash_table_unref(works->closed);
    g_array_unref(works->newcomers);
    g_free(works->newcomer_for);
    g_free(works->faulty_ports);
    g_free(works->faulty_nodes);
    g_hash_table_unref(works->scheduled);
    g_hash_table_unref(works->models);
    g_hash_table_unref(works->items_at);
    g_hash_table_unref(works->promised);
    g_clear_pointer(&works->ailments, g_hash_table_unref);
    g_free(works);
}

bool finding_is(const Finding *finding, const char *rule)
{
    return g_str_equal(finding->rule->check->id, rule);
}

static GHashTable *index_by_node(const Finding *finding)
{
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        for (unsigned p = 0; p < item->place_count; p++) {
            gpointer node = GUINT_TO_POINTER(item->places[p].node);
            if (!g_hash_table_contains(index, node))
                g_hash_table_insert(index, node, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(index, node), (gpointer)item);
        }
    }
    return index;
}

const GPtrArray *works_items_at(const Works *works, const Finding *finding, NodeId node)
{
    if (!g_hash_table_contains(works->items_at, finding))
        g_hash_table_insert(works->items_at, (gpointer)finding, index_by_node(finding));
    return g_hash_table_lookup(g_hash_table_lookup(works->items_at, finding),
                               GUINT_TO_POINTER(node));
}

static const char *serial_at(const Survey *survey, const Place *place)
{
    if (place->layout != survey->layout)
        return NULL;
    return place->id == NO_ID ? snapshot_text(survey->snapshot, FIELD_DEVICE_SERIAL, place->node)
                              : snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, place->id);
}

void works_locate(const Works *works, Step *step, PortId port)
{
    Item item = {0};
    item_add_place(&item, works->survey->layout, port);
    step->place = item.places[0];
    step->serial = serial_at(works->survey, &step->place);
}

Step *works_step(Works *works, Closure closure, const char *act, unsigned times)
{
    const Act *cost = costs_act(works->costs, act);
    Step *step = g_new(Step, 1);
    *step =
        (Step){.act = cost->id,
               .place = closure.item->place_count ? closure.item->places[0] : (Place){.id = NO_ID},
               .hours = times * cost->hours,
               .parts = times * cost->parts,
               .times = times,
               .first_time = cost->first_time,
               .closes = g_array_new(FALSE, FALSE, sizeof(Closure)),
               .remedy = g_new(Remedy, 1)};
    *step->remedy = (Remedy){.rank = works->steps->len,
                             .edits = g_array_new(FALSE, FALSE, sizeof(Edit)),
                             .newcomers = g_array_ref(works->newcomers)};
    step->serial = serial_at(works->survey, &step->place);
    works_close(works, step, closure);
    g_ptr_array_add(works->steps, step);
    return step;
}

void works_close(Works *works, Step *step, Closure closure)
{
    if (closure.item && g_hash_table_add(works->closed, (gpointer)closure.item))
        g_array_append_val(step->closes, closure);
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
    g_array_unref(step->closes);
    g_array_unref(step->remedy->edits);
    g_array_unref(step->remedy->newcomers);
    g_clear_pointer(&step->remedy->design_edits, g_array_unref);
    g_clear_pointer(&step->remedy->design_newcomers, g_array_unref);
    g_free(step->remedy);
    g_free(step);
}

void step_set_number(Step *step, Field field, size_t row, uint64_t number)
{
    Edit edit = {EDIT_SET, .set = {field, row, .cell.number = number}};
    g_array_append_val(step->remedy->edits, edit);
}

void step_set_text(Step *step, Field field, size_t row, const char *text)
{
    Edit edit = {EDIT_SET, .set = {field, row, .cell.text = words_keep(text)}};
    g_array_append_val(step->remedy->edits, edit);
}
