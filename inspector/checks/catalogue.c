#include "inspector/checks/catalogue.h"

#include "models/base/error.h"
#include "models/base/words.h"

#define POINT_TO(check) &(check),

const Check *const CHECKS[] = {ALL_CHECKS(POINT_TO) NULL};

GPtrArray *checks_known(const Rules *rules)
{
    GPtrArray *checks = g_ptr_array_new();
    FOR_EACH (const Rule, rule, or_empty(rules ? rules->rules : NULL))
        if (rule->check->traits & TRAIT_OWN)
            g_ptr_array_add(checks, (gpointer)rule->check);
    for (const Check *const *check = CHECKS; *check; check++)
        g_ptr_array_add(checks, (gpointer)*check);
    return checks;
}

const Check *check_find(const char *id, const Rules *rules, GError **error)
{
    g_autoptr(GPtrArray) checks = checks_known(rules);
    g_autofree const char **ids = g_new0(const char *, checks->len + 1);
    for (unsigned i = 0; i < checks->len; i++)
        ids[i] = ((const Check *)checks->pdata[i])->id;
    int index = words_index(id, ids);
    if (index < 0)
        error_set(error, "unknown rule '%s': %s", id, words_suggest(id, ids));
    return index < 0 ? NULL : checks->pdata[index];
}
