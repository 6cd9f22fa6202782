#include "inspector/rules/diff.h"

#include "inspector/checks/catalogue.h"
#include "inspector/rules/ber_limits.h"
#include "inspector/rules/terms.h"
#include "models/base/words.h"

#define AT(type, member) .offset = offsetof(type, member), .size = sizeof(((type *)NULL)->member)

static const char *figure(double value)
{
    return isnan(value) ? "none" : term_words(value, TERM_NUMBER);
}

static const char *percentage(double share)
{
    return term_words(share, TERM_SHARE);
}

static const char *bands_words(const Rule *rule)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (unsigned i = 0; i < rule->band_count; i++)
        g_string_append_printf(words, "%s%s: %u", i ? ", " : "", band_words(&rule->bands[i]),
                               rule->bands[i].points);
    return words_intern("{%s}", words->str);
}

static const char *limit_words(const Rule *rule, unsigned index)
{
    return rule->check->limits[index].is_text ? rule->limit_texts[index]
                                              : figure(rule->limits[index]);
}

static const char *flag_words(bool flag)
{
    return flag ? "true" : "false";
}

static void append_limits(GString *words, const Rule *rule)
{
    for (unsigned i = 0; rule->check->limits[i].name; i++)
        if (rule_gives_limit(rule, i))
            g_string_append_printf(words, ", %s %s", rule->check->limits[i].name,
                                   limit_words(rule, i));
}

static const char *cases_words(const Rule *rule)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (unsigned i = 0; i < rule->case_count; i++) {
        const Rule *given = &rule->cases[i];
        g_string_append_printf(words, "%swhen %s", i ? "; " : "", given->when);
        append_limits(words, given);
        if (given->gives_severity)
            g_string_append_printf(words, ", %s", SEVERITY_NAMES[given->severity]);
        if (given->gives_fatal)
            g_string_append_printf(words, ", fails_fabric %s", flag_words(given->fatal));
        if (given->band_count > 0)
            g_string_append_printf(words, ", %s", bands_words(given));
    }
    return words_keep(words->len ? words->str : "none");
}

static const char *expression_words(const Check *check)
{
    const Expression *expression = &check->expression;
    return !expression->table
               ? ""
               : words_intern("%s%s%s where %s", expression->table->name,
                              expression->only ? ", only " : "",
                              expression->only ? expression->only : "", expression->where);
}

static void compare(RulesDiff *diff, RulesChange change, const char *before, const char *after)
{
    change.before = words_keep(before);
    change.after = words_keep(after);
    if (change.before != change.after)
        g_array_append_val(diff->changes, change);
}

static const char *weights_words(const Rules *rules)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        g_string_append_printf(words, "%s%u", layer ? "/" : "", rules->weights[layer]);
    return words_keep(words->str);
}

static void compare_lines(RulesDiff *diff)
{
#define COMPARE(name, member, spell)                                                               \
    compare(diff, (RulesChange){CHANGE_LINE, .key = (name), AT(Rules, member)},                    \
            spell(diff->old->member), spell(diff->new->member))
    COMPARE("lines.total.pass", total.pass, figure);
    COMPARE("lines.total.conditions", total.conditions, figure);
    COMPARE("lines.layer.pass", layer.pass, figure);
    COMPARE("lines.layer.conditions", layer.conditions, figure);
    COMPARE("lines.layer.wrecked", wrecked_layer, figure);
    COMPARE("lines.coverage", least_coverage, percentage);
    COMPARE("lines.bandwidth", least_bandwidth, percentage);
#undef COMPARE
    compare(diff, (RulesChange){CHANGE_LINE, .key = "weights", AT(Rules, weights)},
            weights_words(diff->old), weights_words(diff->new));
}

static bool have_same_limits(const Check *a, const Check *b)
{
    for (unsigned i = 0; i < MOST_LIMITS; i++)
        if (a->limits[i].name != b->limits[i].name || a->limits[i].is_text != b->limits[i].is_text)
            return false;
    return true;
}

static const char *definition_words(const Rule *rule)
{
    g_autoptr(GString) words = g_string_new(expression_words(rule->check));
    append_limits(words, rule);
    return words_intern("%s%s%s", words->str, rule->case_count ? "; " : "",
                        rule->case_count ? cases_words(rule) : "");
}

/* What a rule finds. Where its limits have other names, neither they nor the cases make sense
 * without the check, so all of those change together. */
static void compare_definition(RulesDiff *diff, const Rule *old, const Rule *new)
{
    const Check *check = old->check;
    if (!have_same_limits(check, new->check)) {
        compare(diff,
                (RulesChange){CHANGE_LIMIT, check, .key = "expression",
                              .offset = offsetof(Rule, check), .size = offsetof(Rule, layer)},
                definition_words(old), definition_words(new));
        return;
    }
    compare(diff,
            (RulesChange){CHANGE_LIMIT, check, .key = "expression", .offset = offsetof(Rule, check),
                          .size = sizeof(gpointer)},
            expression_words(check), expression_words(new->check));
    for (unsigned i = 0; check->limits[i].name; i++) {
        size_t size = check->limits[i].is_text ? sizeof(char *) : sizeof(double);
        size_t first =
            check->limits[i].is_text ? offsetof(Rule, limit_texts) : offsetof(Rule, limits);
        compare(diff,
                (RulesChange){CHANGE_LIMIT, check,
                              .key = words_intern("limits.%s", check->limits[i].name),
                              .offset = first + i * size, .size = size},
                limit_words(old, i), limit_words(new, i));
    }
    compare(diff,
            (RulesChange){CHANGE_LIMIT, check, .key = "cases", .offset = offsetof(Rule, cases),
                          .size = offsetof(Rule, layer) - offsetof(Rule, cases)},
            cases_words(old), cases_words(new));
}

/* These are part of the check, and a blend has them from the rules whose check it has. */
static void compare_words(RulesDiff *diff, const Check *check, const char *key, const char *before,
                          const char *after)
{
    compare(diff, (RulesChange){CHANGE_WORDS, check, .key = key}, before ? before : "none",
            after ? after : "none");
}

static void compare_rule(RulesDiff *diff, const Rule *old, const Rule *new)
{
    const Check *check = old->check;
    compare_definition(diff, old, new);
    compare(diff, (RulesChange){CHANGE_COST, check, .key = "layer", AT(Rule, layer)},
            LAYER_NAMES[old->layer], LAYER_NAMES[new->layer]);
    compare(diff, (RulesChange){CHANGE_COST, check, .key = "severity", AT(Rule, severity)},
            SEVERITY_NAMES[old->severity], SEVERITY_NAMES[new->severity]);
    compare(diff, (RulesChange){CHANGE_COST, check, .key = "required", AT(Rule, required)},
            flag_words(old->required), flag_words(new->required));
    compare(diff, (RulesChange){CHANGE_COST, check, .key = "fails_fabric", AT(Rule, fatal)},
            flag_words(old->fatal), flag_words(new->fatal));
    compare(diff, /* the bands, and their count behind them */
            (RulesChange){CHANGE_COST, check, .key = "deductions", .offset = offsetof(Rule, bands),
                          .size = offsetof(Rule, why) - offsetof(Rule, bands)},
            bands_words(old), bands_words(new));
    compare(diff, (RulesChange){CHANGE_WORDS, check, .key = "why", AT(Rule, why)}, old->why,
            new->why);
    compare(diff, (RulesChange){CHANGE_WORDS, check, .key = "fix", AT(Rule, fix)}, old->fix,
            new->fix);
    compare_words(diff, check, "summary", check->predicate, new->check->predicate);
    compare_words(diff, check, "message", check->expression.message,
                  new->check->expression.message);
    compare_words(diff, check, "repair", check->repair.act, new->check->repair.act);
}

static void compare_ber(RulesDiff *diff, const Check *check)
{
    for (unsigned row = 0; row < diff->old_ber->len; row++) {
        BerLimit *old = &g_array_index(diff->old_ber, BerLimit, row);
        BerLimit *new = &g_array_index(diff->new_ber, BerLimit, row);
        for (unsigned r = 0; r < BER_RATIOS; r++) {
            const char *key =
                words_intern("ber_limits[%s].%s", ber_row_words(old), BER_RATIO_NAMES[r]);
            compare(diff,
                    (RulesChange){CHANGE_BER, check, .key = key, .row = row,
                                  .offset = (char *)ber_ratio(old, r) - (char *)old,
                                  .size = sizeof(double)},
                    figure(*ber_ratio(old, r)), figure(*ber_ratio(new, r)));
        }
    }
}

/* Takes both arrays over. `offset` is that of their limits in Rules. */
static void compare_terms(RulesDiff *diff, ChangeKind kind, const char *section, const Term *terms)
{
    for (const Term *term = terms; term->key; term++) {
        const char *key = words_intern("%s.%s.%s", section, term->group, term->key);
        compare(diff,
                (RulesChange){kind, .key = key, .offset = term->offset, .size = sizeof(double)},
                term_words(G_STRUCT_MEMBER(double, diff->old, term->offset), term->unit),
                term_words(G_STRUCT_MEMBER(double, diff->new, term->offset), term->unit));
    }
}

/* The order numbers the findings, and decides which of two causes explains an item. */
static void compare_order(RulesDiff *diff)
{
    const Rule *last = NULL;
    FOR_EACH (const Rule, moved, diff->new->rules) {
        const Rule *rule = rules_find(diff->old, moved->check);
        if (rule && last && rule < last) {
            compare(diff, (RulesChange){CHANGE_ORDER, .key = "order of the rules"},
                    words_intern("%s before %s", rule->check->id, last->check->id), "after it");
            return;
        }
        last = rule ? rule : last;
    }
}

RulesDiff *rules_diff_new(const Rules *old, const Rules *new)
{
    RulesDiff *diff = g_new(RulesDiff, 1);
    *diff = (RulesDiff){old, new, g_array_new(FALSE, FALSE, sizeof(RulesChange)),
                        g_array_new(FALSE, FALSE, sizeof(BerLimit)),
                        g_array_new(FALSE, FALSE, sizeof(BerLimit))};
    ber_tables_align(old->ber_limits, new->ber_limits, diff->old_ber, diff->new_ber);
    compare_lines(diff);
    FOR_EACH (const Rule, before, old->rules) {
        const Rule *after = rules_find(new, before->check);
        if (after)
            compare_rule(diff, before, after);
        else
            compare(diff, (RulesChange){CHANGE_SWITCH, before->check, .key = "rule"}, "on", "off");
    }
    FOR_EACH (const Rule, after, new->rules)
        if (!rules_find(old, after->check))
            compare(diff, (RulesChange){CHANGE_SWITCH, after->check, .key = "rule"}, "off", "on");
    compare_ber(diff, &CHECK_HIGH_BER);
    compare_order(diff);
    compare_terms(diff, CHANGE_GATE, "gates", GATE_TERMS);
    compare_terms(diff, CHANGE_COVENANT, "covenants", COVENANT_TERMS);
    return diff;
}

void rules_diff_free(RulesDiff *diff)
{
    g_array_unref(diff->changes);
    g_array_unref(diff->old_ber);
    g_array_unref(diff->new_ber);
    g_free(diff);
}

static bool is_made(const RulesDiff *diff, const bool *made, ChangeKind kind, const Check *check)
{
    for (unsigned i = 0; i < diff->changes->len; i++)
        if (made[i] && rules_change_at(diff, i)->kind == kind &&
            check_is(rules_change_at(diff, i)->check, check))
            return true;
    return false;
}

/* Adds, in the order of `order`, the rules that are on and not there yet, with their old values. */
static void add_rules(const RulesDiff *diff, const bool *made, const Rules *order, Rules *blend)
{
    for (unsigned i = 0; i < order->rules->len; i++) {
        const Check *check = g_array_index(order->rules, Rule, i).check;
        const Rule *rule =
            rules_find(is_made(diff, made, CHANGE_SWITCH, check) ? diff->new : diff->old, check);
        if (!rule || rules_find(blend, check))
            continue;
        /* One that `order` alone has goes behind its predecessor there. */
        const Rule *last =
            i ? rules_find(blend, g_array_index(order->rules, Rule, i - 1).check) : NULL;
        unsigned at = last ? last - &g_array_index(blend->rules, Rule, 0) + 1
                      : i  ? blend->rules->len
                           : 0;
        g_array_insert_vals(blend->rules, at, rule, 1);
    }
}

static void make_change(const RulesDiff *diff, const RulesChange *change, Rules *blend)
{
    void *to = blend;
    const void *from = diff->new;
    if (change->kind == CHANGE_BER) {
        to = &g_array_index(blend->ber_limits, BerLimit, change->row);
        from = &g_array_index(diff->new_ber, BerLimit, change->row);
    } else if (change->check) {
        to = rules_find(blend, change->check);
        from = rules_find(diff->new, change->check);
    }
    memcpy((char *)to + change->offset, (const char *)from + change->offset, change->size);
}

Rules *rules_diff_blend(const RulesDiff *diff, const bool *made)
{
    Rules *blend = g_memdup2(diff->old, sizeof(Rules));
    blend->store = g_rc_box_acquire(blend->store);
    blend->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    blend->ber_limits = g_array_copy(diff->old_ber);
    bool reordered = is_made(diff, made, CHANGE_ORDER, NULL);
    add_rules(diff, made, reordered ? diff->new : diff->old, blend);
    add_rules(diff, made, reordered ? diff->old : diff->new, blend);
    for (unsigned i = 0; i < diff->changes->len; i++)
        if (made[i] && rules_change_at(diff, i)->size > 0)
            make_change(diff, rules_change_at(diff, i), blend);
    return blend;
}
