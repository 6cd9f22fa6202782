#include "inspector/findings/rule.h"

#include "models/base/error.h"
#include "models/base/words.h"

bool rules_ran_well(const Rules *rules, GError **error)
{
    return !rules->store->failure || error_set(error, "%s", rules->store->failure);
}

Rule rule_in_case(const Rule *rule, unsigned number)
{
    Rule merged = *rule;
    if (number == 0)
        return merged;
    const Rule *given = &rule->cases[number - 1];
    merged.severity = given->gives_severity ? given->severity : rule->severity;
    merged.fatal = given->gives_fatal ? given->fatal : rule->fatal;
    if (given->band_count > 0) {
        memcpy(merged.bands, given->bands, sizeof merged.bands);
        merged.band_count = given->band_count;
    }
    for (unsigned i = 0; i < MOST_LIMITS; i++)
        if (rule_gives_limit(given, i)) {
            merged.limits[i] = given->limits[i];
            merged.limit_texts[i] = given->limit_texts[i];
        }
    return merged;
}

const char *band_words(const Band *band)
{
    return band->from_count ? words_intern("%u+", band->from_count)
                            : words_intern("%.12g%%", 100 * band->over_share);
}

static bool band_is_reached(const Band *band, size_t count, size_t population)
{
    return band->from_count
               ? count >= band->from_count
               : (double)count / (double)MAX(MAX(population, count), 1) > band->over_share;
}

int rule_band(const Rule *rule, size_t count, size_t population)
{
    int band = -1;
    while (band + 1 < (int)rule->band_count &&
           band_is_reached(&rule->bands[band + 1], count, population))
        band++;
    return band;
}

unsigned rule_deduction(const Rule *rule, size_t count, size_t population)
{
    int band = rule_band(rule, count, population);
    return band < 0 ? 0 : rule->bands[band].points;
}
