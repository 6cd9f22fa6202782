#include "inspector/repair/projector.h"

/* A projected inspection is as large as the evidence. This is room for the high findings, the
 * closing package and all repairs. */
enum { MOST_KEPT = 3 };

typedef struct {
    GBytes *steps; /* their addresses */
    ProjectedInspection projected;
} Kept;

ProjectedInspection projected_inspection_open(const Planner *planner, const GPtrArray *steps)
{
    Evidence *evidence = steps_apply(planner->inspection, steps);
    g_autoptr(GHashTable) cured = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Step, step, steps)
        FOR_EACH (const FindingItem, closed, step->closes)
            inspection_take_as_cured(cured, closed->finding, closed->item);
    return (ProjectedInspection){evidence,
                                 inspect_projection(evidence, planner->inspection, cured)};
}

void projected_inspection_clear(ProjectedInspection *projected)
{
    g_clear_pointer(&projected->inspection, inspection_free);
    g_clear_pointer(&projected->evidence, evidence_free);
}

static void kept_free(gpointer data)
{
    Kept *kept = data;
    g_bytes_unref(kept->steps);
    projected_inspection_clear(&kept->projected);
    g_free(kept);
}

void projector_clear(Projector *projector)
{
    g_clear_pointer(&projector->kept, g_ptr_array_unref);
    planner_clear(&projector->planner);
    g_clear_pointer(&projector->costs, costs_free);
}

const Planner *projector_planner(Projector *projector, GError **error)
{
    if (!projector->costs && (projector->costs = costs_load(NULL, error))) {
        planner_open(&projector->planner, projector->inspection, projector->costs, 0);
        projector->kept = g_ptr_array_new_with_free_func(kept_free);
    }
    return projector->costs ? &projector->planner : NULL;
}

Inspection *projector_after(Projector *projector, const GPtrArray *steps)
{
    g_autoptr(GBytes) wanted = g_bytes_new(steps->pdata, steps->len * sizeof(gpointer));
    FOR_EACH_POINTER (const Kept, kept, projector->kept)
        if (g_bytes_equal(kept->steps, wanted))
            return kept->projected.inspection;
    if (projector->kept->len == MOST_KEPT)
        g_ptr_array_remove_index(projector->kept, 0);
    Kept *kept = g_new(Kept, 1);
    *kept = (Kept){g_steal_pointer(&wanted), projected_inspection_open(&projector->planner, steps)};
    g_ptr_array_add(projector->kept, kept);
    return kept->projected.inspection;
}
