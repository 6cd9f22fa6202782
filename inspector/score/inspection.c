#include "inspector/score/inspection.h"

#include "inspector/bandwidth/measured.h"
#include "inspector/checks/all.h"
#include "inspector/findings/cases.h"
#include "inspector/findings/common_cause.h"
#include "inspector/findings/explanation.h"
#include "inspector/rules/rules.h"
#include "inspector/score/delivery.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

static int compare_items(gconstpointer a, gconstpointer b)
{
    return words_compare(((const Item *)a)->subject, ((const Item *)b)->subject);
}

/* Sets each finding's points and coverage from its items and gaps as they now stand. */
static Score score_checked(const Inspection *inspection)
{
    const Rules *rules = inspection->survey->rules;
    FOR_EACH_POINTER (Finding, finding, inspection->checked) {
        double read = 1 - (double)finding->gaps->len / (double)MAX(finding->population, 1);
        if (!finding->needs)
            finding->coverage = read < rules->least_coverage ? COVERAGE_PARTIAL : COVERAGE_FULL;
        finding->points = finding_cost(finding);
    }
    Score score = score_findings(rules, inspection->checked);
    if (inspection->scope)
        scope_withhold_verdict(inspection->scope, &score);
    return score;
}

static Finding *run_check(const Survey *survey, const Rule *rule)
{
    Finding *finding = finding_new(rule);
    if (snapshot_is_cut_off(survey->snapshot))
        finding_needs(finding, COVERAGE_NONE, "a collector whose own link is up");
    else
        cases_run(survey, finding);
    g_array_sort(finding->items, compare_items);
    return finding;
}

static void number_findings(Inspection *inspection)
{
    for (Severity severity = SEVERITY_HIGH; severity <= SEVERITY_LOW; severity++)
        FOR_EACH_POINTER (Finding, finding, inspection->checked) {
            if (finding_severity(finding) == severity && finding->items->len > 0) {
                g_ptr_array_add(inspection->findings, finding);
                cases_note(finding);
                common_cause_note(inspection->survey, finding);
                finding->number = inspection->findings->len;
            }
        }
}

/* No modelled job runs on an adapter whose host is not known. */
static bool spoils_unnamed_adapter(const Finding *finding)
{
    FOR_EACH (const Item, item, finding->items)
        for (const Place *place = item->places; place < item->places + item->place_count; place++) {
            const Node *node = place->layout ? &place->layout->topology->nodes[place->node] : NULL;
            if (node && node->kind == NODE_ADAPTER && !node->name.full)
                return true;
        }
    return false;
}

const char *inspection_delivery_objection(const Inspection *inspection)
{
    const Survey *survey = inspection->survey;
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        if (survey->rules->least_bandwidth > 0 && survey->layout->rails > 1 &&
            finding->rule->layer != LAYER_INVENTORY && !finding_has_trait(finding, TRAIT_OWN) &&
            finding->rule->check->repair.kind != REPAIR_UPDATE_FIRMWARE &&
            spoils_unnamed_adapter(finding))
            return "there is a fault at a host without a name, which the model leaves out";
    const Finding *partitions = inspection_finding(inspection, &CHECK_PARTITION_MEMBERSHIP);
    return delivery_objection(inspection->survey, partitions && partitions->items->len > 0);
}

/* Points do not move, and the model is asked only if they would give a pass. */
static void hold_to_delivery(Inspection *inspection)
{
    Score *const scores[] = {&inspection->score, &inspection->unjudged_score};
    if (scores[0]->result != RESULT_PASS && scores[1]->result != RESULT_PASS)
        return;
    const char *why = inspection_delivery_objection(inspection);
    for (size_t i = 0; why && i < G_N_ELEMENTS(scores); i++)
        if (scores[i]->result == RESULT_PASS) {
            scores[i]->result = RESULT_CONDITIONS;
            scores[i]->reason = why;
        }
}

/* Nothing was seen of the fabric, so nothing is said of it. */
static void give_no_verdict(Inspection *inspection)
{
    Score none = {.result = RESULT_INCOMPLETE,
                  .reason = words_intern("the collector's own link is down, at %s",
                                         topology_node_label(inspection->survey->topology, 0))};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        none.layers[layer].result = RESULT_NOT_ASSESSED;
    inspection->score = inspection->unjudged_score = none;
    g_array_set_size(inspection->claims, 0);
}

/* A link that a repair lays or moves borrows the readings of another. Those can break a limit that
 * was no concern of theirs, such as that of a slower generation. */
static void drop_borrowed_faults(Finding *finding, const Inspection *before)
{
    const Check *check = finding->rule->check;
    const Finding *earlier = inspection_finding(before, check);
    if (check->traits & TRAIT_OF_LINK_PARTS && !check->links_lost && earlier &&
        earlier->items->len + earlier->folded->len == 0)
        g_array_set_size(finding->items, 0);
}

static gpointer place_key(const Finding *finding, const char *label)
{
    return (gpointer)words_intern("%s %s", finding->rule->check->id, label);
}

void inspection_take_as_cured(GHashTable *cured, const Finding *finding, const Item *item)
{
    if (finding_has_trait(finding, TRAIT_OWN) && item->place_count > 0)
        g_hash_table_add(cured, place_key(finding, item->places[0].label));
}

/* Only its author knows what a firm's rule finds once its repair is done, so the rule's word is
 * taken. What other repairs bring into use has borrowed readings, and only those that shipped rules
 * need, so it neither breaks a rule that was kept nor leaves one unjudged. */
static Finding *project_own_rule(const Survey *survey, const Rule *rule, const Inspection *before,
                                 GHashTable *cured)
{
    const Finding *earlier = inspection_finding(before, rule->check);
    bool was_judged = !earlier || (!earlier->needs && earlier->gaps->len == 0);
    if (was_judged && (!earlier || earlier->items->len == 0)) {
        Finding *kept = finding_new(rule);
        kept->population = earlier ? earlier->population : 0;
        return kept;
    }
    Finding *finding = run_check(survey, rule);
    unsigned left = 0;
    FOR_EACH_VALUE (Item, item, finding->items) {
        bool gone = false;
        for (unsigned p = 0; p < item.place_count; p++)
            gone |= g_hash_table_contains(cured, place_key(finding, item.places[p].label));
        if (!gone)
            g_array_index(finding->items, Item, left++) = item;
    }
    g_array_set_size(finding->items, left);
    if (was_judged)
        g_array_set_size(finding->gaps, 0);
    return finding;
}

static void note_if_named(const Inspection *inspection, const Check *check)
{
    if (inspection->scope && g_hash_table_contains(inspection->scope->checks, check))
        words_add_once(inspection->notes,
                       words_intern("The rule %s is for %s fabrics only, and was not run.",
                                    check->id, applies_name(check->applies)));
}

/* Every check that applies runs, since a claim is judged by what the others find. But no cause
 * outside the scope may take an item out of it. */
static Inspection *inspect_after(const Evidence *evidence, const Rules *rules,
                                 const InspectionScope *scope, const Inspection *before,
                                 GHashTable *cured)
{
    Inspection *inspection = g_new(Inspection, 1);
    *inspection =
        (Inspection){.survey = survey_new(evidence, rules),
                     .checked = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
                     .findings = g_ptr_array_new(),
                     .notes = g_ptr_array_copy(evidence->notes, NULL, NULL),
                     .scope = scope};
    FOR_EACH (Rule, rule, rules->rules)
        if (!applies_to(rule->check->applies, evidence->latest->topology->protocol))
            note_if_named(inspection, rule->check);
        else
            g_ptr_array_add(inspection->checked,
                            before && rule->check->traits & TRAIT_OWN
                                ? project_own_rule(inspection->survey, rule, before, cured)
                                : run_check(inspection->survey, rule));
    for (unsigned i = 0; before && i < inspection->checked->len; i++)
        drop_borrowed_faults(inspection->checked->pdata[i], before);
    inspection->claims = claims_verify(inspection->survey, inspection->checked);
    FOR_EACH_POINTER (Finding, finding, inspection->checked)
        claims_report(inspection->claims, finding);
    if (scope)
        scope_narrow(scope, inspection->checked);
    explanation_fold(inspection->checked);
    inspection->unverified = unverified_list(inspection->survey, inspection->checked);
    inspection->unjudged_score = score_checked(inspection);
    inspection->judgement = judgement_apply(inspection->survey, inspection->checked);
    if (scope) /* of the inspector's own findings */
        scope_narrow(scope, inspection->checked);
    inspection->score = score_checked(inspection);
    number_findings(inspection);
    hold_to_delivery(inspection);
    if (snapshot_is_cut_off(evidence->latest))
        give_no_verdict(inspection);
    else
        survey_remark(inspection->survey, inspection->notes);
    const char *omission = rules_omission_words(rules, evidence->latest->topology->protocol);
    if (omission)
        words_add_once(inspection->notes, omission);
    judgement_remark(&evidence->papers.site, rules, inspection->notes);
    return inspection;
}

Inspection *inspect(const Evidence *evidence, const Rules *rules)
{
    return inspect_after(evidence, rules, NULL, NULL, NULL);
}

Inspection *inspect_within(const Evidence *evidence, const Rules *rules,
                           const InspectionScope *scope)
{
    return inspect_after(evidence, rules, scope, NULL, NULL);
}

Inspection *inspect_projection(const Evidence *repaired, const Inspection *before,
                               GHashTable *cured)
{
    return inspect_after(repaired, before->survey->rules, before->scope, before, cured);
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
    benchmarks_clear(&inspection->benchmarks);
    g_clear_pointer(&inspection->measured, g_array_unref);
    g_free(inspection);
}

bool inspection_benchmark(Inspection *inspection, GError **error)
{
    inspection->measured = measured_runs(inspection->survey);
    return benchmarks_model(inspection->survey, true, &inspection->benchmarks, error);
}

void inspection_estimate(Inspection *inspection)
{
    inspection->measured = measured_runs(inspection->survey);
    benchmarks_model(inspection->survey, false, &inspection->benchmarks, NULL);
}

const Finding *inspection_find(const Inspection *inspection, const char *rule)
{
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        if (g_str_equal(finding->rule->check->id, rule))
            return finding;
    return NULL;
}

const Finding *inspection_finding(const Inspection *inspection, const Check *check)
{
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        if (check_is(finding->rule->check, check))
            return finding;
    return NULL;
}

Finding *inspection_check_again(const Inspection *inspection, const Rule *rule)
{
    Finding *finding = run_check(inspection->survey, rule);
    claims_report(inspection->claims, finding);
    return finding;
}
