#include "inspector/plan/outlook.h"

#include "inspector/checks/check.h"
#include "inspector/plan/selection.h"

Sequel sequel_open(const Planner *planner, const GPtrArray *steps)
{
    Evidence *evidence = steps_apply(planner->inspection, steps);

    return (Sequel){evidence, inspect(evidence, planner->inspection->survey->rules)};
}

void sequel_clear(Sequel *sequel)
{
    g_clear_pointer(&sequel->inspection, inspection_free);
    g_clear_pointer(&sequel->evidence, evidence_free);
}

static Outlook outlook_after(const Planner *planner, const char *package, const GPtrArray *steps)
{
    g_auto(Sequel) sequel = sequel_open(planner, steps);
    Outlook outlook = {package, g_ptr_array_new(), steps->len, .score = sequel.inspection->score};
    for (unsigned i = 0; i < steps->len; i++)
        outlook.hours += step_at(steps, i)->hours;
    for (unsigned i = 0; i < planner->inspection->findings->len; i++) {
        const Finding *finding = planner->inspection->findings->pdata[i];
        const Finding *later = inspection_find(sequel.inspection, finding->rule->check->id);
        if (!finding->title && later && later->items->len == 0)
            g_ptr_array_add(outlook.findings, (gpointer)finding_label(finding));
    }
    if (!planner->modelled)
        return outlook;
    g_auto(Mended) mended = mended_open(planner, steps, ROUTES_AS_FOUND);
    outlook.gpus = planner->nodes * planner->bench.gpus_per_node;
    outlook.busbw_GBps = mended_yield(&mended, mended.stage.hosts, planner->nodes).busbw_GBps;
    outlook.design_GBps = planner_design_GBps(planner, planner->nodes);
    outlook.has_design = planner_has_design(planner);
    outlook.largest_job_gpus = mended_largest_job(&mended);
    return outlook;
}

static void outlook_clear(gpointer outlook)
{
    g_ptr_array_unref(((Outlook *)outlook)->findings);
}

GArray *outlooks_for(const Inspection *inspection, GError **error)
{
    static const char *const PACKAGES[] = {"high", "closing"};
    g_autoptr(Costs) costs = costs_load(NULL, error);
    if (!costs)
        return NULL;
    GArray *outlooks = g_array_new(FALSE, FALSE, sizeof(Outlook));
    g_array_set_clear_func(outlooks, outlook_clear);
    const Finding *worst = inspection->findings->len ? inspection->findings->pdata[0] : NULL;
    if (!worst || (worst->rule->severity != SEVERITY_HIGH &&
                   !inspection->survey->evidence->papers.site.closing.rules))
        return outlooks;
    g_auto(Planner) planner;
    planner_open(&planner, inspection, costs, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(PACKAGES); i++) {
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        if (!selection_add(&planner, PACKAGES[i], steps, NULL) || steps->len == 0)
            continue;
        Outlook outlook = outlook_after(&planner, PACKAGES[i], steps);
        g_array_append_val(outlooks, outlook);
    }
    return outlooks;
}
