#include "scenarios/suite/against/words.h"

#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { FEWEST_DIGITS = 3, MOST_DIGITS = 15 };

const char *against_rules(const json_t *report, const char *which)
{
    const json_t *rules = json_object_get(report, which);
    return phrase_rules(against_string(rules, "name"), against_string(rules, "sha256"));
}

const char *against_summary(const json_t *report)
{
    unsigned changed = against_count(report, "changed");
    unsigned failed = against_count(report, "failed");
    unsigned compared = changed + against_count(report, "unchanged");
    const char *lost =
        failed ? words_intern("%s could not be compared.", words_count(failed, "source")) : "";
    if (compared == 0)
        return lost;
    const char *moved =
        changed == 0 ? words_intern("Nothing changes in %s.", words_count(compared, "source"))
                     : words_intern("Results change in %s of %s, and the verdict in %s.",
                                    words_number(changed), words_count(compared, "source"),
                                    against_count(report, "verdicts")
                                        ? words_number(against_count(report, "verdicts"))
                                        : "none");
    return words_intern("%s%s%s", moved, failed ? " " : "", lost);
}

const char *against_change(const json_t *change)
{
    const char *rule = against_string(change, "rule");
    const char *key = against_string(change, "key");
    if (g_str_equal(key, "why") || g_str_equal(key, "fix"))
        return words_intern("%s %s: reworded", rule, key);
    const char *what = !*rule                     ? key
                       : g_str_equal(key, "rule") ? rule
                                                  : words_intern("%s %s", rule, key);
    return words_intern("%s: %s -> %s", what, against_string(change, "old"),
                        against_string(change, "new"));
}

static const char *result_of(const json_t *scored)
{
    return phrase_result(words_index(against_string(scored, "result"), RESULT_NAMES));
}

const char *against_score(const json_t *score)
{
    return words_intern("%s, %u/%u", result_of(score), json_count_at(score, "total"),
                        json_count_at(score, "out_of"));
}

static const char *layer_of(const json_t *source, const char *side, Layer index)
{
    const json_t *layer =
        json_array_get(json_object_get(json_object_get(source, side), "layers"), index);
    return json_is_null(json_object_get(layer, "score"))
               ? result_of(layer)
               : words_intern("%u (%s)", json_count_at(layer, "score"), result_of(layer));
}

const char *against_layers(const json_t *source)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        if (layer_of(source, "old", layer) != layer_of(source, "new", layer))
            g_string_append_printf(words, "%s%s %s -> %s", words->len ? "; " : "",
                                   LAYER_NAMES[layer], layer_of(source, "old", layer),
                                   layer_of(source, "new", layer));
    return words->len ? words_keep(words->str) : NULL;
}

/* Severity and layer are named only where they differ from the other side's. */
static const char *standing_of(const json_t *side, const json_t *other)
{
    if (json_is_null(side))
        return "off";
    if (json_count_at(side, "count") == 0)
        return "no finding";
    g_autoptr(GString) words = g_string_new(words_count(json_count_at(side, "count"), "item"));
    g_string_append_printf(words, ", %s", words_count(json_count_at(side, "points"), "point"));
    for (const char *const *key = (const char *const[]){"severity", "layer", NULL}; *key; key++)
        if (!json_is_null(other) &&
            !g_str_equal(against_string(side, *key), against_string(other, *key)))
            g_string_append_printf(words, ", %s", against_string(side, *key));
    return words_keep(words->str);
}

const char *against_finding(const json_t *finding)
{
    const json_t *old = json_object_get(finding, "old");
    const json_t *new = json_object_get(finding, "new");
    const char *before = standing_of(old, new);
    const char *after = standing_of(new, old);
    if (!g_str_equal(before, after))
        return words_intern("%s -> %s", before, after);
    if (json_array_size(json_object_get(finding, "added")) > 0)
        return words_intern("%s as before, but the items differ", before);
    return words_intern(
        "%s as before (the readings that cross the limit are already reported, or set aside)",
        before);
}

const char *against_term(const json_t *term)
{
    return words_intern("%s %s: %s -> %s", against_string(term, "kind"),
                        against_string(term, "name"), against_string(term, "old"),
                        against_string(term, "new"));
}

static const char *figure(const json_t *number, int digits)
{
    double value = json_number_value(number);
    if (!json_is_number(number))
        return "none";
    return fabs(value) >= 1000 && digits == FEWEST_DIGITS ? words_intern("%.0f", value)
                                                          : words_intern("%.*g", digits, value);
}

CrossingWords against_crossing(const json_t *crossing)
{
    const json_t *value = json_object_get(crossing, "value");
    const json_t *old = json_object_get(crossing, "old_limit");
    const json_t *new = json_object_get(crossing, "new_limit");
    for (int digits = FEWEST_DIGITS;; digits++) {
        CrossingWords words = {figure(value, digits), figure(old, digits), figure(new, digits)};
        if (digits == MOST_DIGITS || ((words.value != words.old_limit || json_equal(value, old)) &&
                                      (words.value != words.new_limit || json_equal(value, new))))
            return words;
    }
}

static void add_causes(GPtrArray *words, const json_t *moved)
{
    FOR_EACH_JSON (cause, json_object_get(moved, "causes"))
        words_add_once(words, against_change(cause));
}

GPtrArray *against_causes(const json_t *source)
{
    GPtrArray *words = g_ptr_array_new();
    add_causes(words, source);
    FOR_EACH_JSON (finding, json_object_get(source, "findings"))
        add_causes(words, finding);
    FOR_EACH_JSON (term, json_object_get(source, "terms"))
        add_causes(words, term);
    if (words->len == 0)
        words_add_once(words, "a combination of changes, none of which is enough alone");
    return words;
}
