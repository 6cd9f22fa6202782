/* Making the mutants. */
#include "scenarios/suite/mutants.h"

#include "inspector/rules/ber_limits.h"
#include "inspector/rules/terms.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

enum { EQUIVALENTS_FORMAT = 1 };

const char *const SECTION_NAMES[] = {"rules", "gates", "covenants"};

/* One of the two ways in which everything is nudged. */
typedef struct {
    GArray *mutants;
    const Rules *rules;
    int step;
    double factor;
} Nudge;

static Mutant *add(const Nudge *nudge, int rule, const char *id, const char *change)
{
    Mutant mutant = {.id = id, .change = change, .rules = *nudge->rules, .rule = rule};
    mutant.rules.rules = g_array_copy(nudge->rules->rules);
    mutant.rules.ber_limits = g_array_copy(nudge->rules->ber_limits);
    g_array_append_val(nudge->mutants, mutant);
    return &g_array_index(nudge->mutants, Mutant, nudge->mutants->len - 1);
}

static void mutant_clear(gpointer mutant)
{
    g_array_unref(((Mutant *)mutant)->rules.rules);
    g_array_unref(((Mutant *)mutant)->rules.ber_limits);
    g_free(((Mutant *)mutant)->cases);
}

static Rule *rule_in(const Rules *rules, int index)
{
    return &g_array_index(rules->rules, Rule, index);
}

static Mutant *add_scaled(const Nudge *nudge, int rule, const char *name, double value,
                          const char *unit)
{
    return add(nudge, rule, words_intern("%s %s", name, nudge->step > 0 ? "doubled" : "halved"),
               words_intern("%g%s to %g%s", value, unit, value * nudge->factor, unit));
}

static const char *stepped_id(const Nudge *nudge, const char *name)
{
    return words_intern("%s %s", name, nudge->step > 0 ? "up" : "down");
}

/* NULL if the step would leave the bounds. */
static Mutant *add_stepped(const Nudge *nudge, int rule, const char *name, unsigned value,
                           unsigned least, unsigned most)
{
    if (value == (nudge->step > 0 ? most : least))
        return NULL;
    return add(nudge, rule, stepped_id(nudge, name),
               words_intern("%u to %u", value, value + nudge->step));
}

/* The values of a rule, or of one of its cases. */
typedef struct {
    int rule;
    unsigned number; /* of the case, or 0 */
    const Rule *given;
    const char *name; /* "flapping.cases.1" */
} Terms;

/* The mutant's own copy of them, to change. */
static Rule *terms_in(Mutant *mutant, const Terms *terms)
{
    Rule *rule = rule_in(&mutant->rules, terms->rule);
    if (terms->number == 0)
        return rule;
    rule->cases = mutant->cases = g_memdup2(rule->cases, rule->case_count * sizeof(Rule));
    return &mutant->cases[terms->number - 1];
}

static void nudge_band(const Nudge *nudge, const Terms *terms, unsigned b)
{
    const Band *band = &terms->given->bands[b];
    Band below = b > 0 ? band[-1] : (Band){0};
    Band above =
        b + 1 < terms->given->band_count ? band[1] : (Band){INFINITY, LAYER_POINTS, G_MAXUINT};
    const char *name = words_intern("%s.deductions.%s", terms->name, band_words(band));
    Mutant *mutant =
        add_stepped(nudge, terms->rule, name, band->points, below.points, above.points);
    if (mutant)
        terms_in(mutant, terms)->bands[b].points += nudge->step;
    double share = band->over_share * nudge->factor;
    if (share > below.over_share && share < above.over_share && share <= 1) {
        mutant = add_scaled(nudge, terms->rule, name, 100 * band->over_share, "%");
        terms_in(mutant, terms)->bands[b].over_share = share;
    }
    mutant = band->from_count
                 ? add_stepped(nudge, terms->rule, words_intern("%s count", name), band->from_count,
                               below.from_count + 1, above.from_count - 1)
                 : NULL;
    if (mutant)
        terms_in(mutant, terms)->bands[b].from_count += nudge->step;
}

/* A version or a date with its last number one higher or lower. NULL if there is none. Interned. */
static const char *step_text(const char *text, int step)
{
    const char *digits = scan_group(text, "^[\\d._-]*?(\\d{1,9})$");
    int64_t next = digits ? (int64_t)parse_unsigned_or_0(digits, 10) + step : -1;
    return next < 0 ? NULL
                    : words_intern("%.*s%0*d", (int)(strlen(text) - strlen(digits)), text,
                                   (int)strlen(digits), (int)next);
}

static void nudge_limit(const Nudge *nudge, const Terms *terms, unsigned i)
{
    const Rule *given = terms->given;
    const char *name = words_intern("%s.limits.%s", terms->name, given->check->limits[i].name);
    const char *text = step_text(given->limit_texts[i], nudge->step);
    Mutant *mutant = NULL;
    if (text) {
        mutant = add(nudge, terms->rule, stepped_id(nudge, name),
                     words_intern("%s to %s", given->limit_texts[i], text));
        terms_in(mutant, terms)->limit_texts[i] = text;
    } else if (fabs(given->limits[i]) > 0) {
        mutant = add_scaled(nudge, terms->rule, name, given->limits[i], "");
        terms_in(mutant, terms)->limits[i] *= nudge->factor;
    } else if (given->limits[i] == 0 && given->check->traits & TRAIT_OWN &&
               !given->limit_texts[i] && nudge->step > 0) {
        mutant = add(nudge, terms->rule, stepped_id(nudge, name), words_keep("0 to 1"));
        terms_in(mutant, terms)->limits[i] = 1;
    }
    if (mutant)
        mutant->moves_facts = true;
}

/* What fails the fabric is high, whatever its severity says. */
static void nudge_severity(const Nudge *nudge, const Terms *terms)
{
    const Rule *given = terms->given;
    bool fatal = rule_in_case(rule_in(nudge->rules, terms->rule), terms->number).fatal;
    int severity = (int)given->severity - nudge->step;
    if (!fatal && (terms->number == 0 || given->gives_severity) && severity >= SEVERITY_HIGH &&
        severity <= SEVERITY_LOW)
        terms_in(add(nudge, terms->rule,
                     stepped_id(nudge, words_intern("%s.severity", terms->name)),
                     words_intern("%s to %s", SEVERITY_NAMES[given->severity],
                                  SEVERITY_NAMES[severity])),
                 terms)
            ->severity = severity;
    if (given->fatal && nudge->step < 0)
        terms_in(add(nudge, terms->rule, words_intern("%s.fails_fabric off", terms->name),
                     words_keep("true to false")),
                 terms)
            ->fatal = false;
}

static void nudge_rule(const Nudge *nudge, int index)
{
    const Rule *rule = rule_in(nudge->rules, index);
    for (unsigned number = 0; number <= rule->case_count; number++) {
        const Terms terms = {index, number, number ? &rule->cases[number - 1] : rule,
                             number ? words_intern("%s.cases.%u", rule->check->id, number)
                                    : rule->check->id};
        nudge_severity(nudge, &terms);
        for (unsigned i = 0; rule->check->limits[i].name; i++)
            nudge_limit(nudge, &terms, i);
        for (unsigned b = 0; b < terms.given->band_count; b++)
            nudge_band(nudge, &terms, b);
    }
}

/* The weights must keep their sum, so the next layer gives or takes the difference. */
static void nudge_weights(const Nudge *nudge)
{
    enum { STEP = 5 };
    const unsigned *weights = nudge->rules->weights;
    for (Layer layer = 0; score_weights_words(nudge->rules) && layer < LAYER_COUNT; layer++) {
        Layer next = (layer + 1) % LAYER_COUNT;
        int step = STEP * nudge->step;
        if ((int)weights[layer] + step < 1 || (int)weights[next] - step < 1)
            continue;
        Mutant *mutant =
            add(nudge, NO_RULE, stepped_id(nudge, words_intern("weights.%s", LAYER_NAMES[layer])),
                words_intern("%u to %u, and %s %u to %u", weights[layer], weights[layer] + step,
                             LAYER_NAMES[next], weights[next], weights[next] - step));
        mutant->rules.weights[layer] += step;
        mutant->rules.weights[next] -= step;
    }
}

/* "ber_limits.NDR-2" is the second row for that speed. */
static void nudge_ber_row(const Nudge *nudge, int rule, unsigned index)
{
    BerLimit *rows = &g_array_index(nudge->rules->ber_limits, BerLimit, 0);
    unsigned place = 0;
    for (unsigned i = 0; i <= index; i++)
        place += rows[i].speed == rows[index].speed;
    const char *speed = rows[index].speed ? speed_name(rows[index].speed) : "any";
    for (unsigned ratio = 0; ratio < BER_RATIOS; ratio++) {
        const char *name =
            words_intern("ber_limits.%s-%u.%s", speed, place, BER_RATIO_NAMES[ratio]);
        Mutant *mutant = add_scaled(nudge, rule, name, *ber_ratio(&rows[index], ratio), "");
        *ber_ratio(&g_array_index(mutant->rules.ber_limits, BerLimit, index), ratio) *=
            nudge->factor;
        mutant->moves_facts = true;
    }
}

static void nudge_lines(const Nudge *nudge)
{
    const Rules *rules = nudge->rules;
    const struct {
        const char *name;
        size_t offset;
        unsigned least, most;
    } LINES[] = {
        {"lines.total.pass", offsetof(Rules, total.pass), rules->total.conditions, FULL_SCORE},
        {"lines.total.conditions", offsetof(Rules, total.conditions), 0, rules->total.pass},
        {"lines.layer.pass", offsetof(Rules, layer.pass), rules->layer.conditions, LAYER_POINTS},
        {"lines.layer.conditions", offsetof(Rules, layer.conditions), rules->wrecked_layer,
         rules->layer.pass},
        {"lines.layer.wrecked", offsetof(Rules, wrecked_layer), 0, rules->layer.conditions}};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        Mutant *mutant = add_stepped(nudge, NO_RULE, LINES[i].name,
                                     G_STRUCT_MEMBER(unsigned, rules, LINES[i].offset),
                                     LINES[i].least, LINES[i].most);
        if (mutant)
            G_STRUCT_MEMBER(unsigned, &mutant->rules, LINES[i].offset) += nudge->step;
    }
    double unread = 1 - rules->least_coverage;
    if (unread > 0 && unread * nudge->factor <= 1)
        add_scaled(nudge, NO_RULE, "lines.coverage", 100 * unread, "% unread")
            ->rules.least_coverage = 1 - unread * nudge->factor;
    double short_by = 1 - rules->least_bandwidth;
    if (short_by > 0 && short_by * nudge->factor <= 1)
        add_scaled(nudge, NO_RULE, "lines.bandwidth", 100 * short_by, "% short")
            ->rules.least_bandwidth = 1 - short_by * nudge->factor;
}

static void nudge_terms(const Nudge *nudge, RulesSection section, const Term *terms)
{
    for (const Term *term = terms; term->key; term++) {
        double value = G_STRUCT_MEMBER(double, nudge->rules, term->offset);
        double next = term_step(value, term->unit, nudge->step);
        if (isnan(next))
            continue;
        const char *name = words_intern("%s.%s.%s", SECTION_NAMES[section], term->group, term->key);
        Mutant *mutant = add(
            nudge, NO_RULE, stepped_id(nudge, name),
            words_intern("%s to %s", term_words(value, term->unit), term_words(next, term->unit)));
        mutant->section = section;
        G_STRUCT_MEMBER(double, &mutant->rules, term->offset) = next;
        if (term->advisory)
            mutant->excuse = words_keep("A scenario cannot expect a due date or a warning.");
    }
}

static int by_id(gconstpointer a, gconstpointer b)
{
    return words_compare(((const Mutant *)a)->id, ((const Mutant *)b)->id);
}

GArray *mutants_of(const Rules *rules)
{
    GArray *mutants = g_array_new(FALSE, FALSE, sizeof(Mutant));
    g_array_set_clear_func(mutants, mutant_clear);
    const Nudge nudges[] = {{mutants, rules, 1, 2}, {mutants, rules, -1, 0.5}};
    for (const Nudge *nudge = nudges; nudge < nudges + G_N_ELEMENTS(nudges); nudge++) {
        nudge_lines(nudge);
        nudge_weights(nudge);
        nudge_terms(nudge, SECTION_GATES, GATE_TERMS);
        nudge_terms(nudge, SECTION_COVENANTS, COVENANT_TERMS);
        for (int rule = 0; rule < (int)rules->rules->len; rule++) {
            nudge_rule(nudge, rule);
            bool reads_rows = rule_in(rules, rule)->check->traits & TRAIT_USES_BER_LIMITS;
            for (unsigned row = 0; reads_rows && row < rules->ber_limits->len; row++)
                nudge_ber_row(nudge, rule, row);
        }
    }
    g_array_sort(mutants, by_id);
    return mutants;
}

unsigned mutants_drop_those_of(GArray *mutants, RulesSection section, const Rules *other)
{
    unsigned before = mutants->len;
    g_autoptr(GArray) theirs = mutants_of(other);
    for (unsigned i = mutants->len; i-- > 0;) {
        unsigned at = 0;
        if (mutant_at(mutants, i)->section == section &&
            g_array_binary_search(theirs, mutant_at(mutants, i), by_id, &at) &&
            mutant_at(theirs, at)->change == mutant_at(mutants, i)->change)
            g_array_remove_index(mutants, i);
    }
    return before - mutants->len;
}

bool mutants_excuse(GArray *mutants, const TextFile *file, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(file, EQUIVALENTS_FORMAT, error);
    if (!yaml)
        return false;
    YAML_ALLOW(yaml_root(yaml), "format", "equivalents");
    Yaml mapping = yaml_require(yaml_root(yaml), "equivalents");
    g_autoptr(GArray) entries = yaml_entries(mapping);
    FOR_EACH_VALUE (Yaml, listed, entries) {
        Yaml entry = yaml_require(mapping, listed.key);
        bool used = false;
        for (unsigned i = 0; i < mutants->len; i++)
            if (g_pattern_match_simple(entry.key, mutant_at(mutants, i)->id)) {
                mutant_at(mutants, i)->excuse = yaml_text(entry, "");
                used = true;
            }
        if (!used)
            yaml_fail(entry, "'%s' matches no mutation of these rules", entry.key);
    }
    return yaml_finish(yaml, error);
}
