#include "inspector/findings/rule.h"

#include "models/base/each.h"

Rule *rules_find(const Rules *rules, const Check *check)
{
    FOR_EACH (Rule, rule, rules->rules)
        if (rule->check == check)
            return rule;
    return NULL;
}

int rule_band(const Rule *rule, size_t count, size_t population)
{
    double share = (double)count / (double)MAX(MAX(population, count), 1);
    int band = -1;
    while (band + 1 < (int)rule->band_count && share > rule->bands[band + 1].over_share)
        band++;
    return band;
}

unsigned rule_deduction(const Rule *rule, size_t count, size_t population)
{
    int band = rule_band(rule, count, population);
    return band < 0 ? 0 : rule->bands[band].points;
}
