/* The steps that a plan makes from the evidence, done on the twin itself. */

#include "twin/faults/repair.h"
#include "inspector/repair/steps/step.h"
#include "inspector/repair/steps/steps.h"
#include "models/base/error.h"
#include "tests/support/support.h"

static bool take_step(Twin *twin, const Step *step, GError **error)
{
    const char *const at_nothing[] = {"start-manager", "configure-manager", NULL};
    const char *const at_two[] = {"swap-cables", "move-cable", NULL};
    const char *targets[3] = {g_strv_contains(at_nothing, step->act) ? NULL : step->place.label};
    if (g_strv_contains(at_two, step->act)) {
        targets[0] = step->from;
        targets[1] = step->to;
    }
    return twin_repair(twin, step->act, targets, error);
}

TEST(a_plan_mends_every_fault_that_it_has_steps_for)
{
    g_autoptr(Costs) costs = costs_load(NULL, NULL);
    unsigned repaired = 0;
    FOR_EACH_PLAIN_KIND (kind) {
        g_autoptr(Case) played = case_play(
            "fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}\nfaults: [{kind: %s}]",
            (*kind)->name);
        g_autoptr(GPtrArray) notes = g_ptr_array_new();
        g_autoptr(GPtrArray) steps = steps_for(played->inspection, costs, notes);
        if (steps->len == 0 || !g_strv_contains(REPAIR_ACTS, ((Step *)steps->pdata[0])->act))
            continue;
        g_autoptr(GError) error = NULL;
        for (unsigned i = 0; i < steps->len; i++)
            if (!take_step(played->twin, steps->pdata[i], &error))
                fail_msg("%s: %s", (*kind)->name, error_words(error));
        FOR_EACH (Planted, planted, played->twin->ledger)
            if (planted_is_active(planted, played->twin->state->now_s))
                fail_msg("%s outlives '%s'", (*kind)->name, ((Step *)steps->pdata[0])->action);
        repaired++;
    }
    assert_in_range(repaired, 33, 99);
}

RUN_TESTS(cmocka_unit_test(a_plan_mends_every_fault_that_it_has_steps_for))
