#include "inspector/plan/outlook.h"

#include "inspector/checks/check.h"
#include "inspector/plan/selection.h"

static Outlook outlook_after(Prospects *prospects, const char *package, const GPtrArray *steps)
{
    const Planner *planner = &prospects->planner;
    const Inspection *after = prospects_after(prospects, steps);
    Outlook outlook = {package, g_ptr_array_new(), steps->len, .score = after->score};
    for (unsigned i = 0; i < steps->len; i++)
        outlook.hours += step_at(steps, i)->hours;
    for (unsigned i = 0; i < planner->inspection->findings->len; i++) {
        const Finding *finding = planner->inspection->findings->pdata[i];
        const Finding *later = inspection_find(after, finding->rule->check->id);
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

GArray *outlooks_for(Prospects *prospects, GError **error)
{
    static const char *const PACKAGES[] = {"high", "closing"};
    const Inspection *inspection = prospects->inspection;
    g_autoptr(GArray) outlooks = g_array_new(FALSE, FALSE, sizeof(Outlook));
    g_array_set_clear_func(outlooks, outlook_clear);
    const Finding *worst = inspection->findings->len ? inspection->findings->pdata[0] : NULL;
    if (!worst || inspection->scope ||
        (worst->rule->severity != SEVERITY_HIGH &&
         !inspection->survey->evidence->papers.site.closing.rules))
        return g_steal_pointer(&outlooks);
    const Planner *planner = prospects_planner(prospects, error);
    if (!planner)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(PACKAGES); i++) {
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        if (!selection_add(planner, PACKAGES[i], steps, NULL) || steps->len == 0)
            continue;
        Outlook outlook = outlook_after(prospects, PACKAGES[i], steps);
        g_array_append_val(outlooks, outlook);
    }
    return g_steal_pointer(&outlooks);
}
