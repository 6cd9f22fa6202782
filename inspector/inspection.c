#include "inspector/inspection.h"

#include "inspector/checks/check.h"
#include "inspector/common_cause.h"
#include "inspector/explanation.h"
#include "inspector/measured.h"
#include "models/base/words.h"

static int compare_items(gconstpointer a, gconstpointer b)
{
    return words_compare(((const Item *)a)->subject, ((const Item *)b)->subject);
}

/* Sets each finding's points and coverage from its items and gaps as they now stand. */
static Score score_checked(const Inspection *inspection)
{
    const Rules *rules = inspection->survey->rules;
    for (unsigned i = 0; i < inspection->checked->len; i++) {
        Finding *finding = inspection->checked->pdata[i];
        double read = 1 - (double)finding->gaps->len / (double)MAX(finding->population, 1);
        if (!finding->needs)
            finding->coverage = read < rules->least_coverage ? COVERAGE_PARTIAL : COVERAGE_FULL;
        finding->points = finding_cost(finding);
    }
    return score_findings(rules, inspection->checked);
}

static Finding *run_check(const Survey *survey, const Rule *rule)
{
    Finding *finding = finding_new(rule);
    if (rule->check->run)
        rule->check->run(survey, finding);
    g_array_sort(finding->items, compare_items);
    return finding;
}

static void number_findings(Inspection *inspection)
{
    for (Severity severity = SEVERITY_HIGH; severity <= SEVERITY_LOW; severity++)
        for (unsigned i = 0; i < inspection->checked->len; i++) {
            Finding *finding = inspection->checked->pdata[i];
            if (finding->rule->severity == severity && finding->items->len > 0) {
                g_ptr_array_add(inspection->findings, finding);
                common_cause_note(inspection->survey, finding);
                finding->number = inspection->findings->len;
            }
        }
}

Inspection *inspect(const Evidence *evidence, const Rules *rules)
{
    Inspection *inspection = g_new(Inspection, 1);
    *inspection =
        (Inspection){.survey = survey_new(evidence, rules),
                     .checked = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
                     .findings = g_ptr_array_new(),
                     .notes = g_ptr_array_copy(evidence->notes, NULL, NULL)};
    for (unsigned i = 0; i < rules->rules->len; i++)
        g_ptr_array_add(inspection->checked,
                        run_check(inspection->survey, &g_array_index(rules->rules, Rule, i)));
    inspection->claims = claims_verify(inspection->survey, inspection->checked);
    claims_report(inspection->claims, inspection->checked);
    explanation_fold(inspection->checked);
    inspection->unverified = unverified_list(inspection->survey, inspection->checked);
    inspection->unjudged_score = score_checked(inspection);
    inspection->judgement = judgement_apply(inspection->survey, inspection->checked);
    inspection->score = score_checked(inspection);
    number_findings(inspection);
    survey_remark(inspection->survey, inspection->notes);
    judgement_remark(&evidence->papers.site, inspection->notes);
    return inspection;
}

void inspection_free(Inspection *inspection)
{
    survey_free(inspection->survey);
    g_ptr_array_unref(inspection->findings);
    g_ptr_array_unref(inspection->checked);
    g_array_unref(inspection->claims);
    judgement_clear(&inspection->judgement);
    unverified_clear(&inspection->unverified);
    g_ptr_array_unref(inspection->notes);
    g_clear_pointer(&inspection->benchmarks.runs, g_array_unref);
    g_clear_pointer(&inspection->measured, g_array_unref);
    g_free(inspection);
}

bool inspection_benchmark(Inspection *inspection, GError **error)
{
    inspection->measured = measured_runs(inspection->survey);
    return benchmarks_model(inspection->survey, &inspection->benchmarks, error);
}

const Finding *inspection_find(const Inspection *inspection, const char *rule)
{
    for (unsigned i = 0; i < inspection->checked->len; i++) {
        const Finding *finding = inspection->checked->pdata[i];
        if (g_str_equal(finding->rule->check->id, rule))
            return finding;
    }
    return NULL;
}

Finding *inspection_check_again(const Inspection *inspection, const Rule *rule)
{
    Finding *finding = run_check(inspection->survey, rule);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, finding);
    claims_report(inspection->claims, alone);
    return finding;
}
