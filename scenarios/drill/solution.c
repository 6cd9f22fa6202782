#include "scenarios/drill/solution.h"

#include "models/base/error.h"
#include "scenarios/scenario/read.h"

Solution *solution_of(const Drill *drill, GError **error)
{
    g_autoptr(Solution) solution = g_new0(Solution, 1);
    solution->evidence = evidence_new();
    solution->rules = rules_load(NULL, error);
    solution->scenario = solution->rules ? drill_scenario(drill, error) : NULL;
    if (solution->scenario && scenario_is_ethernet(solution->scenario)) {
        error_set(error, "a drill's tools and files are InfiniBand's, and this fabric is Ethernet");
        return NULL;
    }
    solution->twin = solution->scenario ? scenario_build(solution->scenario, error) : NULL;
    if (!solution->twin ||
        !scenario_play(solution->scenario, solution->twin, solution->evidence, error))
        return NULL;
    /* What an inspector has ruled, or asked to have fixed, would give the findings away. */
    site_drop_judgement(&solution->evidence->papers.site);
    solution->inspection = inspect(solution->evidence, solution->rules);
    return g_steal_pointer(&solution);
}

void solution_free(Solution *solution)
{
    g_clear_pointer(&solution->inspection, inspection_free);
    g_clear_pointer(&solution->rules, rules_free);
    g_clear_pointer(&solution->twin, twin_free);
    g_clear_pointer(&solution->scenario, scenario_free);
    evidence_free(solution->evidence);
    g_free(solution);
}
