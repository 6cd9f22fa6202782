/* Trying the mutants of the gates' limits. Most only judge the same test results again. */
#include "scenarios/suite/mutants.h"

#include "inspector/gates/logbook.h"
#include "scenarios/commissioning/commissioning.h"

static bool fails(const Commissioned *commissioned)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    checkpoint_check_gates(commissioned, outcomes);
    return !outcomes_all_met(outcomes);
}

/* Under rules that ask for a longer soak, a twin soaks for longer. To hold the old soak against
 * them would fail a scenario that really passes. */
static bool fails_under(const Commissioned *done, const Rules *rules)
{
    if (commissioning_holds_for(done->source, done->rules, rules))
        return fails(&(Commissioned){done->request, rules, done->source, done->logbook});
    g_autoptr(GPtrArray) logbook = logbook_new();
    g_autoptr(Source) source = commissioning_open(done->request, rules, logbook, NULL);
    return !source || fails(&(Commissioned){done->request, rules, source, logbook});
}

void mutants_try_gates(GArray *mutants, const Commissioned *commissioned)
{
    FOR_EACH (Mutant, mutant, mutants)
        if (mutant->section == SECTION_GATES && mutant_survives(mutant))
            mutant->noticed = fails_under(commissioned, &mutant->rules);
}
