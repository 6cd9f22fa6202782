/* Whether each closing condition is met. A rule's condition covers its new items too. */
#include "inspector/reverify/since.h"

#include "inspector/findings/summary.h"
#include "inspector/score/phrases.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

bool closing_has_rule(const Closing *closing, const char *rule)
{
    FOR_EACH_VALUE (const char *, listed, or_empty(closing->rules))
        if (g_str_equal(listed, rule))
            return true;
    return false;
}

const Closing *since_closing_package(const Inspection *inspection)
{
    const Since *since = inspection->since;
    return since && since->origin == PACKAGE_EARLIER
               ? &since->earlier.closing
               : &inspection->survey->evidence->papers.site.closing;
}

static bool is_declared(const Closing *closing)
{
    return length_of(closing->rules) > 0 || closing->bandwidth_share > 0;
}

/* Items that are there and in scope, though the finding does not list them: waived or folded. */
static unsigned count_unlisted(const Inspection *later, const Finding *finding)
{
    if (!finding || finding->title)
        return 0;
    g_autoptr(Finding) again = inspection_check_again(later, finding->rule);
    unsigned count = again->items->len - finding->items->len;
    FOR_EACH (const Ruling, ruling, later->judgement.rulings)
        for (unsigned i = 0; ruling->exclusion && i < ruling->items->len; i++)
            count -= g_array_index(ruling->items, SetAside, i).rule == finding->rule;
    return count;
}

static Condition judge_rule(const Since *since, const Inspection *later, const char *rule)
{
    unsigned counts[ITEM_STATUSES] = {0};
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH (Tracked, tracked, since->findings)
        if (g_str_equal(tracked->rule, rule)) {
            tracked_count(tracked, counts);
            g_ptr_array_add(labels, (gpointer)tracked_label(tracked));
        }
    const char *tally = labels->len ? words_intern("%s: %s", words_list(labels, labels->len),
                                                   since_count_words(counts))
                                    : "no finding";
    const Finding *finding = inspection_find(later, rule);
    unsigned unlisted = count_unlisted(later, finding);
    if (unlisted > 0)
        return (Condition){rule, CONDITION_NOT_MET,
                           words_intern("%s. Waived or under another finding, and so not fixed: %s",
                                        tally, words_count(unlisted, "item"))};
    if (counts[ITEM_OPEN] + counts[ITEM_NEW] > 0)
        return (Condition){rule, CONDITION_NOT_MET, tally};
    if (counts[ITEM_NOT_RECHECKED] > 0)
        return (Condition){rule, CONDITION_NOT_KNOWN, tally};
    if (!finding && !g_str_equal(rule, CHECK_MANUAL.id))
        return (Condition){rule, CONDITION_NOT_KNOWN, "the rules have no such check"};
    /* What was reported can be seen to be fixed by less than it takes to find nothing new. */
    const char *shortfall = finding ? phrase_shortfall(finding) : NULL;
    bool known = !finding || finding->coverage == COVERAGE_FULL || counts[ITEM_FIXED] > 0;
    return (Condition){rule, known ? CONDITION_MET : CONDITION_NOT_KNOWN,
                       shortfall ? words_intern("%s. The check: %s", tally, shortfall) : tally};
}

/* The borrower may have a hand in the later site file. */
static void note_easing(Since *since, const Inspection *later, const Closing *now)
{
    const Closing *then = &since->earlier.closing;
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    FOR_EACH_VALUE (const char *, rule, then->rules)
        if (!closing_has_rule(now, rule))
            g_ptr_array_add(dropped, (gpointer)rule);
    if (now->bandwidth_share < then->bandwidth_share - 1e-9)
        sentences_add(dropped, "%.10g%% of the design bandwidth", 100 * then->bandwidth_share);
    DesignFigure was = since->earlier.design;
    DesignFigure is = since_design_figure(&since->earlier, later);
    if (now->bandwidth_share > 0 && (is.busbw_GBps < was.busbw_GBps || is.gpus < was.gpus))
        sentences_add_once(since->notes,
                           "The bandwidth is now held against a claim that the earlier "
                           "inspection did not have. It had %.1f GB/s on %s, by %s.",
                           was.busbw_GBps, words_count(was.gpus, "GPU"), design_figure_origin(was));
    if (dropped->len > 0)
        sentences_add_once(since->notes,
                           "The closing package has been eased: it no longer asks for %s.",
                           words_list(dropped, dropped->len));
}

static GArray *earlier_high_rules(const Since *since)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(const char *));
    FOR_EACH (const Tracked, tracked, since->findings)
        if (!tracked->is_new && tracked->severity == SEVERITY_HIGH &&
            !closing_has_rule(&(Closing){.rules = rules}, tracked->rule))
            g_array_append_val(rules, tracked->rule);
    return rules;
}

/* Meeting the conditions must not read as a clean bill while such a finding stands. */
static void note_high_findings(Since *since, const Inspection *later, const Closing *closing)
{
    FOR_EACH_POINTER (const Finding, finding, later->findings)
        if (finding_severity(finding) == SEVERITY_HIGH &&
            !closing_has_rule(closing, finding->rule->check->id))
            sentences_add_once(since->notes, "%s (%s) is a high finding that no condition covers.",
                               finding_label(finding), finding_summary(finding));
}

void since_judge_closing(Since *since, const Inspection *later)
{
    const Evidence *evidence = later->survey->evidence;
    g_autoptr(GArray) high = earlier_high_rules(since);
    const Closing packages[] = {evidence->papers.site.closing, since->earlier.closing, {high, 0}};
    while (since->origin < PACKAGE_HIGH_FINDINGS && !is_declared(&packages[since->origin]))
        since->origin++;
    /* As the lender's report has it, a package that names no rule leaves the high findings in. */
    Closing terms = packages[since->origin];
    since->on_high_findings = length_of(terms.rules) == 0 && high->len > 0;
    terms.rules = since->on_high_findings ? high : terms.rules;
    FOR_EACH_VALUE (const char *, rule, or_empty(terms.rules)) {
        Condition condition = judge_rule(since, later, rule);
        g_array_append_val(since->conditions, condition);
    }
    if (terms.bandwidth_share > 0) {
        Condition condition = since_judge_bandwidth(&since->earlier, later, terms.bandwidth_share);
        g_array_append_val(since->conditions, condition);
    }
    note_easing(since, later, &terms);
    note_high_findings(since, later, &terms);
    bool rehearsal = evidence->simulated && !since->earlier.simulated;
    if (rehearsal)
        words_add_once(since->notes, "The later evidence is simulated and the earlier is not: a "
                                     "repair in a twin meets no condition.");
    since->status = CONDITION_MET;
    FOR_EACH (Condition, condition, since->conditions) {
        if (rehearsal && condition->status == CONDITION_MET)
            condition->status = CONDITION_NOT_KNOWN;
        since->status = MIN(since->status, condition->status);
    }
}
