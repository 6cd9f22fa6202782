#include "inspector/plan/prospects.h"

/* A sequel is as large as the evidence. This is room for the high findings, the closing package and
 * all repairs. */
enum { MOST_KEPT = 3 };

typedef struct {
    GBytes *steps; /* their addresses */
    Sequel sequel;
} Kept;

Sequel sequel_open(const Planner *planner, const GPtrArray *steps)
{
    Evidence *evidence = steps_apply(planner->inspection, steps);
    return (Sequel){evidence, inspect_within(evidence, planner->inspection->survey->rules,
                                             planner->inspection->scope)};
}

void sequel_clear(Sequel *sequel)
{
    g_clear_pointer(&sequel->inspection, inspection_free);
    g_clear_pointer(&sequel->evidence, evidence_free);
}

static void kept_free(gpointer data)
{
    Kept *kept = data;
    g_bytes_unref(kept->steps);
    sequel_clear(&kept->sequel);
    g_free(kept);
}

void prospects_clear(Prospects *prospects)
{
    g_clear_pointer(&prospects->kept, g_ptr_array_unref);
    planner_clear(&prospects->planner);
    g_clear_pointer(&prospects->costs, costs_free);
}

const Planner *prospects_planner(Prospects *prospects, GError **error)
{
    if (!prospects->costs && (prospects->costs = costs_load(NULL, error))) {
        planner_open(&prospects->planner, prospects->inspection, prospects->costs, 0);
        prospects->kept = g_ptr_array_new_with_free_func(kept_free);
    }
    return prospects->costs ? &prospects->planner : NULL;
}

Inspection *prospects_after(Prospects *prospects, const GPtrArray *steps)
{
    g_autoptr(GBytes) wanted = g_bytes_new(steps->pdata, steps->len * sizeof(gpointer));
    for (unsigned i = 0; i < prospects->kept->len; i++) {
        const Kept *kept = prospects->kept->pdata[i];
        if (g_bytes_equal(kept->steps, wanted))
            return kept->sequel.inspection;
    }
    if (prospects->kept->len == MOST_KEPT)
        g_ptr_array_remove_index(prospects->kept, 0);
    Kept *kept = g_new(Kept, 1);
    *kept = (Kept){g_steal_pointer(&wanted), sequel_open(&prospects->planner, steps)};
    g_ptr_array_add(prospects->kept, kept);
    return kept->sequel.inspection;
}
