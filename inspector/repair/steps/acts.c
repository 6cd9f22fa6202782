/* The repairs that a firm's own rules name. They change no reading: a projection takes their items
 * as cured. */
#include "inspector/repair/steps/builder.h"

#include "models/base/words.h"

static const struct {
    const char *act;
    const char *words;
    enum { AT_MODULE, AT_LINK, AT_DEVICE } at;
    bool shared; /* doing it once serves every rule that asks for it there */
} ACTS[] = {{"replace-module", "Replace the module in", AT_MODULE, true},
            {"mend-link", "Reseat or replace the cable at", AT_LINK, true},
            {"clean-link", "Clean both ends of the fibre at", AT_LINK, true},
            {"configure-port", "Change the settings of", AT_LINK, false},
            {"update-firmware", "Update the firmware of", AT_DEVICE, true},
            {"replace-fan", "Replace a fan of", AT_DEVICE, true},
            {"replace-power-supply", "Replace a power supply of", AT_DEVICE, true},
            {"restore-airflow", "Restore the airflow through", AT_DEVICE, true},
            {"restore-switch", "Repair or replace", AT_DEVICE, true}};

static int act_index(const char *act)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(ACTS); i++)
        if (g_str_equal(ACTS[i].act, act))
            return i;
    return -1;
}

static gpointer work_key(const StepBuilder *builder, int act, const char *rule, const Place *place)
{
    const Topology *topology = builder->survey->topology;
    bool at_port = ACTS[act].at != AT_DEVICE && place->id != NO_ID;
    PortId other = !at_port                  ? NO_ID
                   : ACTS[act].at == AT_LINK ? topology->ports[place->id].peer
                                             : survey_module_mate(builder->survey, place->id);
    return (gpointer)words_intern("%d %s %u", act, ACTS[act].shared ? "" : rule,
                                  at_port ? MIN(place->id, other) : place->node);
}

/* The shipped rules' steps are all made first. */
static GHashTable *index_steps(const StepBuilder *builder)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (Step, step, builder->steps) {
        int act = act_index(step->act);
        if (act >= 0 && ACTS[act].shared && step->place.layout == builder->survey->layout)
            g_hash_table_insert(index, work_key(builder, act, "", &step->place), step);
    }
    return index;
}

void repair_by_act(StepBuilder *builder, FindingItem reported)
{
    const Rule *rule = reported.finding->rule;
    const Place *place = reported.item->places;
    int act = act_index(rule->check->repair.act);
    g_assert(act >= 0);
    if (!builder->steps_by_work)
        builder->steps_by_work = index_steps(builder);
    gpointer key = work_key(builder, act, rule->check->id, place);
    Step *step = g_hash_table_lookup(builder->steps_by_work, key);
    if (step) {
        builder_close(builder, step, reported);
        if (g_str_equal(step->act, "update-firmware")) /* whose version must now suit both */
            step->action =
                words_intern("%s. By %s: %s", step->action, rule->check->id, reported.item->detail);
        return;
    }
    step = builder_step(builder, reported, ACTS[act].act, 1);
    g_hash_table_insert(builder->steps_by_work, key, step);
    step_describe(step, words_intern("Inspect again: %s no longer reports it", rule->check->id),
                  "%s %s: %s", ACTS[act].words,
                  ACTS[act].at == AT_DEVICE ? place->device : place->label, reported.item->detail);
}
