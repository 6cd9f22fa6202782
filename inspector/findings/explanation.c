#include "inspector/findings/explanation.h"

#include "inspector/findings/check.h"
#include "models/base/words.h"

GHashTable *finding_index_places(const Finding *finding)
{
    GHashTable *items = g_hash_table_new(NULL, NULL);
    FOR_EACH (Item, item, finding->items)
        for (unsigned p = 0; p < item->place_count; p++)
            g_hash_table_insert(items, (gpointer)item->places[p].label, item);
    return items;
}

/* A cause at a whole device explains what happens at its ports. */
static Item *cause_of(GHashTable *causes, const Item *item)
{
    Item *cause = NULL;
    for (unsigned p = 0; !cause && p < item->place_count; p++) {
        cause = g_hash_table_lookup(causes, item->places[p].label);
        if (!cause && item->places[p].on_switch)
            cause = g_hash_table_lookup(causes, item->places[p].device);
    }
    return cause;
}

static void fold_into(Finding *effect, Finding *cause)
{
    const Check *check = effect->rule->check;
    g_autoptr(GHashTable) causes = finding_index_places(cause);
    g_autofree unsigned *explained = g_new0(unsigned, cause->items->len + 1);
    g_autofree const char **details = g_new0(const char *, cause->items->len + 1);
    unsigned kept = 0;
    FOR_EACH (const Item, symptom, effect->items) {
        const Item *origin = cause_of(causes, symptom);
        /* What fails the fabric does so whatever its cause. */
        if (!origin || rule_in_case(effect->rule, symptom->rule_case).fatal ||
            (check->outweighs && check->outweighs(symptom, cause->rule->check, origin))) {
            g_array_index(effect->items, Item, kept++) = *symptom;
            continue;
        }
        g_array_append_val(effect->folded, *symptom);
        explained[origin - finding_item(cause, 0)]++;
        details[origin - finding_item(cause, 0)] = symptom->detail;
    }
    unsigned cost = finding_cost(effect);
    g_array_set_size(effect->items, kept);
    cause->explained_points += cost - finding_cost(effect);
    for (unsigned i = 0; i < cause->items->len; i++) {
        Item *item = &g_array_index(cause->items, Item, i);
        if (explained[i] == 1)
            item_describe(item, "%s. Also: %s", item->detail, details[i]);
        else if (explained[i] > 1)
            item_describe(item, "%s. Also: %s %s", item->detail,
                          words_count(explained[i], check->noun), check->predicate);
    }
}

static bool explains(const Finding *cause, const Finding *effect)
{
    return effect->items->len > 0 && cause->items->len > 0 &&
           check_is_explained_by(effect->rule->check, cause->rule->check);
}

static bool explains_any(const Finding *cause, const GPtrArray *effects)
{
    FOR_EACH_POINTER (const Finding, effect, effects)
        if (explains(cause, effect))
            return true;
    return false;
}

/* From the last symptom back: heat must take in the errors that it causes before a fan takes it. */
void explanation_fold(GPtrArray *findings)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_extend(left, findings, NULL, NULL);
    while (left->len > 0) {
        unsigned next = 0;
        while (next + 1 < left->len && explains_any(left->pdata[next], left))
            next++;
        Finding *effect = g_ptr_array_steal_index(left, next);
        FOR_EACH_POINTER (Finding, cause, findings)
            if (explains(cause, effect))
                fold_into(effect, cause);
    }
}
