#include "inspector/score/rescore.h"

#include "inspector/checks/catalogue.h"

static unsigned count_of(const Finding *finding)
{
    return finding ? finding->items->len : 0;
}

/* The items of `finding` that `other` lacks. A subject can be there twice, once for each end. */
static GPtrArray *items_only_in(const Finding *finding, const Finding *other)
{
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < count_of(other); i++) {
        gpointer subject = (gpointer)finding_item(other, i)->subject;
        g_hash_table_insert(
            left, subject,
            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(left, subject)) + 1));
    }
    GPtrArray *items = g_ptr_array_new();
    for (unsigned i = 0; i < count_of(finding); i++) {
        const Item *item = finding_item(finding, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(left, item->subject));
        if (count == 0)
            g_ptr_array_add(items, (gpointer)item);
        else
            g_hash_table_insert(left, (gpointer)item->subject, GSIZE_TO_POINTER(count - 1));
    }
    return items;
}

static bool findings_differ(const Inspection *a, const Inspection *b, const Check *check)
{
    const Finding *x = inspection_finding(a, check);
    const Finding *y = inspection_finding(b, check);
    if (count_of(x) == 0 || count_of(x) != count_of(y))
        return count_of(x) != count_of(y);
    g_autoptr(GPtrArray) gone = items_only_in(x, y);
    return gone->len > 0 || x->points != y->points || finding_severity(x) != finding_severity(y) ||
           x->rule->layer != y->rule->layer;
}

static bool scores_differ(const Score *a, const Score *b)
{
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        if (a->layers[layer].result != b->layers[layer].result ||
            (a->layers[layer].result != RESULT_NOT_ASSESSED &&
             a->layers[layer].score != b->layers[layer].score))
            return true;
    return a->result != b->result || a->total != b->total;
}

static bool moves_limits(const RulesChange *change, const Check *check)
{
    return check_is(change->check, check) &&
           (change->kind == CHANGE_LIMIT || change->kind == CHANGE_BER);
}

static GArray *crossings_of(const Rescore *rescore, const RulesDiff *diff, const Check *check)
{
    FOR_EACH (const RulesChange, change, diff->changes)
        if (moves_limits(change, check) && rules_find(diff->old, check) &&
            rules_find(diff->new, check))
            return margins_crossings(rescore->before->survey, rescore->after->survey, check);
    return g_array_new(FALSE, FALSE, sizeof(Crossing));
}

static void add_shift(Rescore *rescore, const RulesDiff *diff, const Check *check)
{
    g_autoptr(GArray) crossings = crossings_of(rescore, diff, check);
    if (crossings->len == 0 && !findings_differ(rescore->before, rescore->after, check))
        return;
    const Finding *before = inspection_finding(rescore->before, check);
    const Finding *after = inspection_finding(rescore->after, check);
    Shift shift = {check,
                   before,
                   after,
                   items_only_in(after, before),
                   items_only_in(before, after),
                   g_steal_pointer(&crossings),
                   g_array_new(FALSE, FALSE, sizeof(unsigned))};
    g_array_append_val(rescore->shifts, shift);
}

static void add_cause(GArray *causes, unsigned change)
{
    if (causes->len == 0 || g_array_index(causes, unsigned, causes->len - 1) != change)
        g_array_append_val(causes, change);
}

static bool crosses(const Shift *shift, const Inspection *a, const Inspection *b)
{
    g_autoptr(GArray) crossings = margins_crossings(a->survey, b->survey, shift->check);
    return crossings->len > 0;
}

/* Inspects under the old rules with only this change, or under the new ones without it. */
static void try_change(Rescore *rescore, const RulesDiff *diff, unsigned change, bool alone)
{
    g_autofree bool *made = g_new(bool, diff->changes->len);
    for (unsigned i = 0; i < diff->changes->len; i++)
        made[i] = (i == change) == alone;
    const Inspection *start = alone ? rescore->before : rescore->after;
    g_autoptr(Rules) blend = rules_diff_blend(diff, made);
    g_autoptr(Inspection) blended = inspect(start->survey->evidence, blend);
    if (rescore->score_moved && scores_differ(&start->score, &blended->score))
        add_cause(rescore->causes, change);
    FOR_EACH (Shift, shift, rescore->shifts)
        if (findings_differ(start, blended, shift->check) ||
            (shift->crossings->len > 0 &&
             moves_limits(rules_change_at(diff, change), shift->check) &&
             crosses(shift, start, blended)))
            add_cause(shift->causes, change);
}

/* Whether the rule's severity and deductions are in use: also for what is unread, or explained. */
static bool is_priced(const Inspection *inspection, const Finding *finding)
{
    for (const Check *const *cause = finding->rule->check->explained_by; *cause; cause++)
        if (count_of(inspection_finding(inspection, *cause)) > 0)
            return true;
    return finding->items->len > 0 || finding->gaps->len > 0 || finding->coverage != COVERAGE_FULL;
}

/* Trying a change costs two inspections, and most changes are to rules that have nothing to say. */
static bool could_matter(const Rescore *rescore, const RulesChange *change)
{
    if (change->kind == CHANGE_WORDS || change->kind == CHANGE_GATE ||
        change->kind == CHANGE_COVENANT)
        return false;
    const char *rule = change->check ? change->check->id : "";
    const Finding *before = inspection_find(rescore->before, rule);
    const Finding *after = inspection_find(rescore->after, rule);
    if (!before || !after)
        return true;
    FOR_EACH (const Shift, shift, rescore->shifts)
        if (check_is(shift->check, change->check))
            return true;
    if (moves_limits(change, change->check))
        return before->gaps->len != after->gaps->len || before->coverage != after->coverage;
    return before->rule->required || after->rule->required || is_priced(rescore->before, before) ||
           is_priced(rescore->after, after);
}

static void shift_clear(gpointer shift)
{
    g_ptr_array_unref(((Shift *)shift)->added);
    g_ptr_array_unref(((Shift *)shift)->removed);
    g_array_unref(((Shift *)shift)->crossings);
    g_array_unref(((Shift *)shift)->causes);
}

Rescore *rescore_new(const Evidence *evidence, const RulesDiff *diff)
{
    Rescore *rescore = g_new(Rescore, 1);
    *rescore = (Rescore){.before = inspect(evidence, diff->old),
                         .after = inspect(evidence, diff->new),
                         .causes = g_array_new(FALSE, FALSE, sizeof(unsigned)),
                         .shifts = g_array_new(FALSE, FALSE, sizeof(Shift))};
    g_array_set_clear_func(rescore->shifts, shift_clear);
    rescore->score_moved = scores_differ(&rescore->before->score, &rescore->after->score);
    g_autoptr(GPtrArray) checks = checks_known(diff->new);
    FOR_EACH_POINTER (const Check, check, checks)
        add_shift(rescore, diff, check);
    FOR_EACH (const Rule, rule, diff->old->rules)
        if (rule->check->traits & TRAIT_OWN && !rules_find(diff->new, rule->check))
            add_shift(rescore, diff, rule->check);
    bool moved = rescore->score_moved || rescore->shifts->len > 0;
    for (unsigned i = 0; moved && i < diff->changes->len; i++)
        if (could_matter(rescore, rules_change_at(diff, i))) {
            try_change(rescore, diff, i, true);
            try_change(rescore, diff, i, false);
        }
    return rescore;
}

void rescore_free(Rescore *rescore)
{
    g_array_unref(rescore->shifts);
    g_array_unref(rescore->causes);
    inspection_free(rescore->before);
    inspection_free(rescore->after);
    g_free(rescore);
}
