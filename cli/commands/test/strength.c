/* How much of the rules a suite pins down: the bands that it reaches, and the mutations that it
 * notices. */
#include "cli/commands/test/test.h"

#include "models/base/words.h"
#include "replay/io/json.h"

typedef struct {
    GPtrArray *rules; /* that no finding reached at all */
    GPtrArray *bands; /* of the other rules */
    unsigned band_count;
    unsigned bands_reached;
} Unreached;

static void unreached_clear(Unreached *unreached)
{
    g_ptr_array_unref(unreached->rules);
    g_ptr_array_unref(unreached->bands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unreached, unreached_clear)

static void add_bands(Unreached *unreached, const Rule *rule, const bool *reached, bool listed)
{
    for (unsigned b = 0; b < rule->band_count; b++) {
        unreached->band_count++;
        unreached->bands_reached += reached[b];
        if (listed && !reached[b])
            g_ptr_array_add(unreached->bands,
                            (gpointer)words_intern("%s %s %s%s%s", rule->check->id,
                                                   rule->bands[b].from_count ? "at" : "over",
                                                   band_words(&rule->bands[b]),
                                                   rule->when ? " when " : "",
                                                   rule->when ? rule->when : ""));
    }
}

static Unreached find_unreached(const Runner *runner)
{
    Unreached unreached = {.rules = g_ptr_array_new(), .bands = g_ptr_array_new()};
    for (unsigned i = 0; i < runner->rules->rules->len; i++) {
        const Rule *rule = &g_array_index(runner->rules->rules, Rule, i);
        const bool *reached = runner->reached + (size_t)i * BAND_SLOTS;
        bool any = memchr(reached, true, BAND_SLOTS);
        if (!any)
            g_ptr_array_add(unreached.rules, (gpointer)rule->check->id);
        for (size_t number = 0; number <= rule->case_count; number++)
            add_bands(&unreached, number ? &rule->cases[number - 1] : rule,
                      reached + number * MOST_BANDS, any);
    }
    return unreached;
}

bool coverage_is_full(const Runner *runner)
{
    g_auto(Unreached) unreached = find_unreached(runner);
    return unreached.rules->len + unreached.bands->len == 0;
}

static void list_unreached(Page *page, const char *title, const GPtrArray *names)
{
    if (names->len > 0)
        page_paragraph(page, 2, INK_PLAIN, "%s not reached: %s", title,
                       words_list(names, names->len));
}

void coverage_text(Page *page, const Runner *runner)
{
    g_auto(Unreached) unreached = find_unreached(runner);
    unsigned rules = runner->rules->rules->len;
    page_paragraph(page, 0, coverage_is_full(runner) ? INK_GOOD : INK_BAD,
                   "Coverage: %u of %s and %u of %s", rules - unreached.rules->len,
                   words_count(rules, "rule"), unreached.bands_reached,
                   words_count(unreached.band_count, "band"));
    list_unreached(page, "Rules", unreached.rules);
    list_unreached(page, "Bands", unreached.bands);
}

json_t *coverage_json(const Runner *runner)
{
    g_auto(Unreached) unreached = find_unreached(runner);
    return json_pack("{si si si so so}", "rules", runner->rules->rules->len, "bands",
                     unreached.band_count, "bands_reached", unreached.bands_reached,
                     "unreached_rules", json_texts(unreached.rules), "unreached_bands",
                     json_texts(unreached.bands));
}

static unsigned count_noticed(const GArray *mutants)
{
    unsigned count = 0;
    FOR_EACH (const Mutant, mutant, mutants)
        count += mutant->noticed;
    return count;
}

unsigned mutation_survivors(const GArray *mutants)
{
    unsigned count = 0;
    FOR_EACH (const Mutant, mutant, mutants)
        count += mutant_survives(mutant);
    return count;
}

static void list_excused(Page *page, const GArray *mutants)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH (const Mutant, mutant, mutants)
        if (mutant->excuse)
            words_add_once(reasons, mutant->excuse);
    FOR_EACH_POINTER (const char, reason, reasons) {
        g_autoptr(GPtrArray) ids = g_ptr_array_new();
        FOR_EACH (const Mutant, mutant, mutants)
            if (mutant->excuse == reason)
                g_ptr_array_add(ids, (gpointer)mutant->id);
        page_paragraph(page, 2, INK_DIM, "Listed: %s. %s", words_list(ids, 2), reason);
    }
}

void mutation_text(Page *page, const GArray *mutants, const GPtrArray *not_mutated)
{
    unsigned noticed = count_noticed(mutants);
    unsigned survivors = mutation_survivors(mutants);
    page_paragraph(page, 0, survivors ? INK_BAD : INK_GOOD,
                   "%s: %u noticed, %u listed as equivalent, %u unnoticed",
                   words_count(mutants->len, "mutation"), noticed,
                   mutants->len - noticed - survivors, survivors);
    FOR_EACH (const Mutant, mutant, mutants)
        if (mutant_survives(mutant))
            page_paragraph(page, 2, INK_PLAIN, "%s (%s)", mutant->id, mutant->change);
    list_excused(page, mutants);
    FOR_EACH_POINTER (const char, section, not_mutated)
        page_paragraph(page, 2, INK_DIM,
                       "No passing scenario expects anything of the %s, so their shipped limits "
                       "are not mutated.",
                       section);
}

json_t *mutation_json(const GArray *mutants, const GPtrArray *not_mutated)
{
    json_t *unnoticed = json_array();
    json_t *equivalent = json_array();
    FOR_EACH (const Mutant, mutant, mutants)
        if (!mutant->noticed)
            json_array_append_new(mutant->excuse ? equivalent : unnoticed,
                                  json_pack("{ss ss so}", "id", mutant->id, "change",
                                            mutant->change, "reason", json_text(mutant->excuse)));
    return json_pack("{si si so so so}", "count", mutants->len, "noticed", count_noticed(mutants),
                     "unnoticed", unnoticed, "equivalent", equivalent, "not_mutated",
                     json_texts(not_mutated));
}
