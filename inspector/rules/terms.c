#include "inspector/rules/terms.h"

#include "models/base/limits.h"
#include "models/base/words.h"

#include <math.h>

enum { LARGEST_COUNT = 3660 };
static const double LARGEST_NUMBER = 1e12;

/* The last two members of a Term. */
#define GATE(member) offsetof(Rules, gates.member), false
#define COVENANT(member) offsetof(Rules, covenants.member), false
#define ADVISORY(member) offsetof(Rules, covenants.member), true

const Term GATE_TERMS[] = {{"physical", "soak", TERM_DURATION, GATE(soak_s)},
                           {"physical", "min_load", TERM_SHARE, GATE(soak_load)},
                           {"physical", "max_flaps", TERM_NUMBER, GATE(max_flaps)},
                           {"physical", "max_symbol_errors", TERM_NUMBER, GATE(max_uncorrectable)},
                           {"physical", "max_creep", TERM_NUMBER, GATE(max_creep)},
                           {"physical", "creep_from", TERM_NUMBER, GATE(creep_floor)},
                           {"point-to-point", "min_rate", TERM_SHARE, GATE(least_rate)},
                           {"point-to-point", "max_latency_us", TERM_NUMBER, GATE(max_latency_us)},
                           {"congestion", "min_incast", TERM_SHARE, GATE(least_incast)},
                           {"congestion", "min_victim", TERM_SHARE, GATE(least_victim)},
                           {"congestion", "min_isolated", TERM_SHARE, GATE(least_isolated)},
                           {"congestion", "max_discards", TERM_NUMBER, GATE(max_discards)},
                           {"nvlink", "min_rate", TERM_SHARE, GATE(least_nvlink_rate)},
                           {"timing", "max_offset_ns", TERM_NUMBER, GATE(max_offset_ns)},
                           {"timing", "max_holdover_ns", TERM_NUMBER, GATE(max_holdover_ns)},
                           {"timing", "holdover", TERM_DURATION, GATE(holdover_s)},
                           {"timing", "max_failover", TERM_DURATION, GATE(max_failover_s)},
                           {"timing", "min_samples", TERM_NUMBER, GATE(fewest_samples)},
                           {"units", "min_collective", TERM_SHARE, GATE(least_collective)},
                           {"units", "min_alltoall", TERM_SHARE, GATE(least_alltoall)},
                           {"units", "max_spine_excess", TERM_SHARE, GATE(max_spine_excess)},
                           {"units", "endurance", TERM_DURATION, GATE(timed_run_s)},
                           {"units", "max_drift", TERM_SHARE, GATE(max_drift)},
                           {"units", "max_paused", TERM_SHARE, GATE(max_paused)},
                           {0}};

const Term COVENANT_TERMS[] = {
    {"evidence", "max_gap", TERM_DURATION, COVENANT(max_gap_s)},
    {"design-match", "min_links", TERM_SHARE, COVENANT(design_match.limit)},
    {"design-match", "for", TERM_DURATION, COVENANT(design_match.hold_s)},
    {"design-match", "due", TERM_DURATION, ADVISORY(design_match.due_s)},
    {"dark-or-narrow", "max_links", TERM_SHARE, COVENANT(dark_or_narrow.limit)},
    {"dark-or-narrow", "for", TERM_DURATION, COVENANT(dark_or_narrow.hold_s)},
    {"dark-or-narrow", "due", TERM_DURATION, ADVISORY(dark_or_narrow.due_s)},
    {"bit-errors", "max_links", TERM_SHARE, COVENANT(bit_errors.limit)},
    {"bit-errors", "for", TERM_DURATION, COVENANT(bit_errors.hold_s)},
    {"bit-errors", "due", TERM_DURATION, ADVISORY(bit_errors.due_s)},
    {"serial-changes", "due", TERM_DURATION, ADVISORY(serials.due_s)},
    {"configuration-drift", "due_business_days", TERM_COUNT, ADVISORY(drift_business_days)},
    {"takeover-age", "max_age_days", TERM_COUNT, COVENANT(takeover.limit)},
    {"takeover-age", "due", TERM_DURATION, ADVISORY(takeover.due_s)},
    {"benchmark-run", "every_months", TERM_COUNT, COVENANT(run_every_months)},
    {"benchmark-run", "after_trigger", TERM_DURATION, COVENANT(run_after_trigger_s)},
    {"benchmark-run", "due", TERM_DURATION, ADVISORY(run.due_s)},
    {"benchmark-result", "min_bandwidth", TERM_SHARE, COVENANT(result.limit)},
    {"benchmark-result", "due", TERM_DURATION, ADVISORY(result.due_s)},
    {"warning", "min_modelled_bandwidth", TERM_SHARE, ADVISORY(least_modelled)},
    {0}};

/* The groups, or with `group` its keys. */
static void allow_only(Yaml mapping, const Term *terms, const char *group)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const Term *term = terms; term->key; term++)
        if (group ? g_strcmp0(term->group, group) == 0
                  : term == terms || g_strcmp0(term->group, term[-1].group) != 0)
            g_ptr_array_add(names, (gpointer)(group ? term->key : term->group));
    yaml_allow(mapping, (const char *const *)names->pdata);
    yaml_refuse_blanks(mapping);
}

static void read_section(Yaml section, const Term *terms, Rules *rules)
{
    allow_only(section, terms, NULL);
    for (const Term *term = terms; term->key; term++) {
        Yaml group = yaml_get(section, term->group);
        allow_only(group, terms, term->group);
        Yaml value = yaml_get(group, term->key);
        double *limit = G_STRUCT_MEMBER_P(rules, term->offset);
        if (term->unit == TERM_DURATION)
            *limit = (double)yaml_duration_s(value, (int64_t)*limit);
        else if (term->unit == TERM_COUNT)
            *limit = (double)yaml_whole(value, (uint64_t)*limit, 1, LARGEST_COUNT);
        else
            *limit = term->unit == TERM_SHARE ? yaml_share(value, *limit)
                                              : yaml_number(value, *limit, 0, LARGEST_NUMBER);
    }
}

void terms_read(Yaml root, Rules *rules)
{
    read_section(yaml_get(root, "gates"), GATE_TERMS, rules);
    read_section(yaml_get(root, "covenants"), COVENANT_TERMS, rules);
}

/* A share moves by its distance from the nearer end: 97.5% goes to 98.75% and to 95%. */
static double step_share(double share, int step)
{
    const double from_an_end = 0.01;
    if (share == 0 || share == 1)
        return share + step * from_an_end;
    return step > 0 ? fmin(2 * share, (1 + share) / 2) : fmax(share / 2, 2 * share - 1);
}

double term_step(double value, TermUnit unit, int step)
{
    const struct {
        double least, most;
    } RANGES[] = {[TERM_NUMBER] = {0, LARGEST_NUMBER},
                  [TERM_SHARE] = {0, 1},
                  [TERM_DURATION] = {0, (double)LONGEST_DURATION_DAYS * DAY_S},
                  [TERM_COUNT] = {1, LARGEST_COUNT}};
    /* Covenants count in days, so less than one would change nothing. */
    double from_zero = unit == TERM_DURATION ? DAY_S : 1;
    double next = unit == TERM_SHARE ? step_share(value, step)
                  : value == 0       ? step * from_zero
                                     : ldexp(value, step);
    next = unit == TERM_DURATION || unit == TERM_COUNT ? floor(next) : next;
    return next >= RANGES[unit].least && next <= RANGES[unit].most ? next : NAN;
}

const char *term_words(double value, TermUnit unit)
{
    if (unit != TERM_DURATION)
        return unit == TERM_SHARE ? words_intern("%.12g%%", 100 * value)
                                  : words_intern("%.15g", value);
    const double lengths_s[] = {DAY_S, HOUR_S, MINUTE_S, 1};
    size_t i = 0;
    while (lengths_s[i] > 1 && fmod(value, lengths_s[i]) != 0)
        i++;
    return words_intern("%.15g%c", value / lengths_s[i], "dhms"[i]);
}
