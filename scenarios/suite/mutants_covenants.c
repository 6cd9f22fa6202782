/* Trying the mutants of the covenants' limits. None changes the evidence, so several watch one
 * reading of the source. */
#include "scenarios/suite/mutants.h"

#include "scenarios/source/covenants.h"

/* Each holds a month of the fabric's history. */
enum { MOST_WATCHES = 8 };

static bool fails(const Source *source, Watch *watch)
{
    g_autoptr(Monitoring) monitoring = watch_finish(watch, NULL);
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    if (monitoring)
        covenants_compare(source, monitoring, outcomes);
    return !monitoring || !outcomes_all_met(outcomes);
}

static void try_together(Mutant *const *mutants, unsigned count, const SourceRequest *request,
                         const Source *source)
{
    g_autoptr(GPtrArray) watches = g_ptr_array_new_with_free_func((GDestroyNotify)watch_free);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(watches, watch_new(source->evidence, &mutants[i]->rules, MOMENT_UNKNOWN));
    /* A source that cannot be read again is no mutant's doing. */
    if (!covenants_watch(request, source, watches, NULL))
        return;
    for (unsigned i = 0; i < count; i++)
        mutants[i]->noticed = fails(source, watches->pdata[i]);
}

void mutants_try_covenants(GArray *mutants, const SourceRequest *request, const Source *source)
{
    Mutant *batch[MOST_WATCHES];
    unsigned count = 0;
    FOR_EACH (Mutant, mutant, mutants) {
        if (mutant->section == SECTION_COVENANTS && mutant_survives(mutant))
            batch[count++] = mutant;
        if (count == MOST_WATCHES) {
            try_together(batch, count, request, source);
            count = 0;
        }
    }
    if (count > 0)
        try_together(batch, count, request, source);
}
