#include "inspector/repair/projection.h"

#include "inspector/repair/selection.h"

static Projection projection_after(Projector *projector, const char *package,
                                   const GPtrArray *steps)
{
    const Planner *planner = &projector->planner;
    const Inspection *after = projector_after(projector, steps);
    Projection projection = {package, g_ptr_array_new(), steps->len, .score = after->score};
    FOR_EACH_POINTER (const Step, step, steps)
        projection.hours += step->hours;
    FOR_EACH_POINTER (const Finding, finding, planner->inspection->findings) {
        const Finding *later = inspection_finding(after, finding->rule->check);
        if (!finding->title && later && later->items->len == 0)
            g_ptr_array_add(projection.findings, (gpointer)finding_label(finding));
    }
    if (!planner->modelled)
        return projection;
    g_auto(RepairedFabric) repaired = repaired_open(planner, steps, ROUTES_AS_FOUND);
    projection.gpus = planner->nodes * planner->job_model.gpus_per_node;
    projection.busbw_GBps =
        repaired_yield(&repaired, repaired.fabric.hosts, planner->nodes).busbw_GBps;
    projection.design_GBps = planner_design_GBps(planner, planner->nodes);
    projection.has_design = planner_has_design(planner);
    projection.largest_job_gpus = repaired_largest_job(&repaired);
    return projection;
}

static void projection_clear(gpointer projection)
{
    g_ptr_array_unref(((Projection *)projection)->findings);
}

GArray *projections_for(Projector *projector, GError **error)
{
    static const char *const PACKAGES[] = {"high", "closing"};
    const Inspection *inspection = projector->inspection;
    g_autoptr(GArray) projections = g_array_new(FALSE, FALSE, sizeof(Projection));
    g_array_set_clear_func(projections, projection_clear);
    const Finding *worst = inspection->findings->len ? inspection->findings->pdata[0] : NULL;
    if (!worst || inspection->scope ||
        (finding_severity(worst) != SEVERITY_HIGH &&
         !inspection->survey->evidence->papers.site.closing.rules))
        return g_steal_pointer(&projections);
    const Planner *planner = projector_planner(projector, error);
    if (!planner)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(PACKAGES); i++) {
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        if (!selection_add(planner, PACKAGES[i], steps, NULL) || steps->len == 0)
            continue;
        Projection projection = projection_after(projector, PACKAGES[i], steps);
        g_array_append_val(projections, projection);
    }
    return g_steal_pointer(&projections);
}
