/* Trying the mutants of the scoring. An inspection for each of hundreds would take minutes, so one
 * check is run first, to see whether the mutant could make any difference to this evidence. */
#include "scenarios/suite/mutants.h"

#include "inspector/findings/cases.h"

/* What a check finds before any folding or judgement. */
static Finding *facts_under(const Survey *survey, const Rules *rules, int index)
{
    Survey mutated = *survey;
    mutated.rules = rules;
    Finding *finding = finding_new(&g_array_index(rules->rules, Rule, index));
    cases_run(&mutated, finding);
    return finding;
}

static bool same_facts(const Finding *a, const Finding *b)
{
    bool same = a->items->len == b->items->len && a->gaps->len == b->gaps->len &&
                a->coverage == b->coverage;
    for (unsigned i = 0; same && i < a->items->len; i++)
        same = finding_item(a, i)->subject == finding_item(b, i)->subject &&
               finding_item(a, i)->detail == finding_item(b, i)->detail;
    return same;
}

static bool is_all_clear(const Finding *finding)
{
    return finding->items->len == 0 && finding->gaps->len == 0 &&
           finding->coverage == COVERAGE_FULL;
}

/* `facts` keeps those of the unchanged rules, by rule. */
static bool could_matter(const Mutant *mutant, const Inspection *inspection, GPtrArray *facts)
{
    const Survey *survey = inspection->survey;
    if (mutant->rule == NO_RULE)
        return true;
    const Finding *reported = inspection_finding(
        inspection, g_array_index(survey->rules->rules, Rule, mutant->rule).check);
    if (!reported) /* the rule is for another kind of fabric */
        return false;
    if (!facts->pdata[mutant->rule])
        facts->pdata[mutant->rule] = facts_under(survey, survey->rules, mutant->rule);
    if (!mutant->moves_facts)
        return !is_all_clear(facts->pdata[mutant->rule]) || !is_all_clear(reported);
    Finding *mutated = facts_under(survey, &mutant->rules, mutant->rule);
    bool same = same_facts(facts->pdata[mutant->rule], mutated);
    finding_free(mutated);
    return !same;
}

static bool fails_under(const CheckpointInspection *inspected, const Rules *rules)
{
    Expectations without_model = *inspected->expectations;
    without_model.bandwidth_count = 0; /* which no rule bears on */
    g_autoptr(Inspection) inspection = inspect(inspected->source->evidence, rules);
    g_auto(Projector) projector = {.inspection = inspection};
    g_autoptr(GArray) outcomes =
        checkpoint_check(&(CheckpointInspection){inspected->checkpoint, &without_model,
                                                 inspected->source, inspection, &projector},
                         NULL);
    return !outcomes || !outcomes_all_met(outcomes);
}

static void facts_free(gpointer finding)
{
    if (finding)
        finding_free(finding);
}

void mutants_try_scoring(GArray *mutants, const CheckpointInspection *inspected)
{
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(facts_free);
    g_ptr_array_set_size(facts, (int)inspected->inspection->survey->rules->rules->len);
    FOR_EACH (Mutant, mutant, mutants)
        if (mutant->section == SECTION_SCORING && mutant_survives(mutant) &&
            could_matter(mutant, inspected->inspection, facts))
            mutant->noticed = fails_under(inspected, &mutant->rules);
}
