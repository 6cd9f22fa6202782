#include "inspector/score/scope.h"

#include "inspector/checks/catalogue.h"
#include "models/base/error.h"
#include "models/base/words.h"

static bool add_name(InspectionScope *scope, const char *name, const Rules *rules, GError **error)
{
    int layer = words_index(name, LAYER_NAMES);
    const Check *check = layer < 0 ? check_find(name, rules, NULL) : NULL;
    if (layer < 0 && !check) {
        g_autoptr(GPtrArray) choices = g_ptr_array_new_null_terminated(0, NULL, TRUE);
        for (const char *const *known = LAYER_NAMES; *known; known++)
            g_ptr_array_add(choices, (gpointer)*known);
        g_autoptr(GPtrArray) checks = checks_known(rules);
        FOR_EACH_POINTER (const Check, known, checks)
            g_ptr_array_add(choices, (gpointer)known->id);
        return error_set(error, "--only: unknown layer or rule '%s': %s", name,
                         words_suggest(name, (const char *const *)choices->pdata));
    }
    if (check && !rules_find(rules, check))
        return error_set(error, "--only names '%s', which the rules '%s' do not check", check->id,
                         rules->name);
    if (check)
        g_hash_table_add(scope->checks, (gpointer)check);
    else
        scope->layers[layer] = true;
    words_add_once(scope->names, words_keep(check ? check->id : LAYER_NAMES[layer]));
    return true;
}

InspectionScope *scope_parse(char *const *lists, const Rules *rules, GError **error)
{
    g_autoptr(InspectionScope) scope = g_new(InspectionScope, 1);
    *scope = (InspectionScope){g_ptr_array_new(), .checks = g_hash_table_new(NULL, NULL)};
    for (; *lists; lists++) {
        g_auto(GStrv) names = g_strsplit_set(*lists, ", ", -1);
        for (char **name = names; *name; name++)
            if (**name && !add_name(scope, *name, rules, error))
                return NULL;
    }
    if (scope->names->len > 0)
        return g_steal_pointer(&scope);
    error_set(error, "--only names no layer and no rule");
    return NULL;
}

void scope_free(InspectionScope *scope)
{
    g_ptr_array_unref(scope->names);
    g_hash_table_unref(scope->checks);
    g_free(scope);
}

void scope_narrow(const InspectionScope *scope, GPtrArray *findings)
{
    for (unsigned i = findings->len; i-- > 0;) {
        const Rule *rule = ((const Finding *)findings->pdata[i])->rule;
        if (!scope->layers[rule->layer] && !g_hash_table_contains(scope->checks, rule->check))
            g_ptr_array_remove_index(findings, i);
    }
}

void scope_withhold_verdict(const InspectionScope *scope, Score *score)
{
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        if (!scope->layers[layer])
            score->layers[layer].result = RESULT_NOT_ASSESSED;
    score_add_up(score);
    score->result = RESULT_NOT_ASSESSED;
    score->reason = words_intern("the scope is only %s, so there is no verdict on the whole",
                                 words_list(scope->names, scope->names->len));
}

bool scope_is_incomplete(const InspectionScope *scope, const GPtrArray *findings)
{
    unsigned named = 0;
    FOR_EACH_POINTER (const Finding, finding, findings)
        named += g_hash_table_contains(scope->checks, finding->rule->check);
    if (named < g_hash_table_size(scope->checks)) /* one is for another kind of fabric */
        return true;
    FOR_EACH_POINTER (const Finding, finding, findings)
        if ((finding->coverage != COVERAGE_FULL ||
             (finding_has_trait(finding, TRAIT_OWN) && finding->gaps->len > 0)) &&
            (finding->rule->required || g_hash_table_contains(scope->checks, finding->rule->check)))
            return true;
    return false;
}
