#include "inspector/rules/terms.h"

#include "models/base/words.h"

#include <math.h>

typedef enum { UNIT_NUMBER, UNIT_SHARE, UNIT_DURATION, UNIT_COUNT } Unit;

enum { LARGEST_COUNT = 3660 };

typedef struct {
    const char *group;
    const char *key;
    Unit unit;
    size_t offset;
} Term;

#define GATE(group, key, unit, member)                                                             \
    {                                                                                              \
        group, key, unit, offsetof(GateLimits, member)                                             \
    }

static const Term GATE_TERMS[] = {
    GATE("physical", "soak", UNIT_DURATION, soak_s),
    GATE("physical", "min_load", UNIT_SHARE, soak_load),
    GATE("physical", "max_flaps", UNIT_NUMBER, max_flaps),
    GATE("physical", "max_symbol_errors", UNIT_NUMBER, max_uncorrectable),
    GATE("physical", "max_creep", UNIT_NUMBER, max_creep),
    GATE("physical", "creep_from", UNIT_NUMBER, creep_floor),
    GATE("point-to-point", "min_rate", UNIT_SHARE, least_rate),
    GATE("point-to-point", "max_latency_us", UNIT_NUMBER, max_latency_us),
    GATE("congestion", "min_incast", UNIT_SHARE, least_incast),
    GATE("congestion", "min_victim", UNIT_SHARE, least_victim),
    GATE("congestion", "min_isolated", UNIT_SHARE, least_isolated),
    GATE("congestion", "max_discards", UNIT_NUMBER, max_discards),
    GATE("nvlink", "min_rate", UNIT_SHARE, least_nvlink_rate),
    GATE("timing", "max_offset_ns", UNIT_NUMBER, max_offset_ns),
    GATE("timing", "max_holdover_ns", UNIT_NUMBER, max_holdover_ns),
    GATE("timing", "holdover", UNIT_DURATION, holdover_s),
    GATE("timing", "max_failover", UNIT_DURATION, max_failover_s),
    GATE("timing", "min_samples", UNIT_NUMBER, fewest_samples),
    GATE("units", "min_collective", UNIT_SHARE, least_collective),
    GATE("units", "min_alltoall", UNIT_SHARE, least_alltoall),
    GATE("units", "max_spine_excess", UNIT_SHARE, max_spine_excess),
    GATE("units", "endurance", UNIT_DURATION, timed_run_s),
    GATE("units", "max_drift", UNIT_SHARE, max_drift),
    {0}};

#define COVENANT(group, key, unit, member)                                                         \
    {                                                                                              \
        group, key, unit, offsetof(CovenantLimits, member)                                         \
    }

static const Term COVENANT_TERMS[] = {
    COVENANT("evidence", "max_gap", UNIT_DURATION, max_gap_s),
    COVENANT("design-match", "min_links", UNIT_SHARE, design_match.limit),
    COVENANT("design-match", "for", UNIT_DURATION, design_match.hold_s),
    COVENANT("design-match", "due", UNIT_DURATION, design_match.due_s),
    COVENANT("dark-or-narrow", "max_links", UNIT_SHARE, dark_or_narrow.limit),
    COVENANT("dark-or-narrow", "for", UNIT_DURATION, dark_or_narrow.hold_s),
    COVENANT("dark-or-narrow", "due", UNIT_DURATION, dark_or_narrow.due_s),
    COVENANT("bit-errors", "max_links", UNIT_SHARE, bit_errors.limit),
    COVENANT("bit-errors", "for", UNIT_DURATION, bit_errors.hold_s),
    COVENANT("bit-errors", "due", UNIT_DURATION, bit_errors.due_s),
    COVENANT("serial-changes", "due", UNIT_DURATION, serials.due_s),
    COVENANT("configuration-drift", "due_business_days", UNIT_COUNT, drift_business_days),
    COVENANT("takeover-age", "max_age_days", UNIT_COUNT, takeover.limit),
    COVENANT("takeover-age", "due", UNIT_DURATION, takeover.due_s),
    COVENANT("benchmark-run", "every_months", UNIT_COUNT, run_every_months),
    COVENANT("benchmark-run", "after_trigger", UNIT_DURATION, run_after_trigger_s),
    COVENANT("benchmark-run", "due", UNIT_DURATION, run.due_s),
    COVENANT("benchmark-result", "min_bandwidth", UNIT_SHARE, result.limit),
    COVENANT("benchmark-result", "due", UNIT_DURATION, result.due_s),
    COVENANT("warning", "min_modelled_bandwidth", UNIT_SHARE, least_modelled),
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

static void read_section(Yaml section, const Term *terms, void *limits)
{
    allow_only(section, terms, NULL);
    for (const Term *term = terms; term->key; term++) {
        Yaml group = yaml_get(section, term->group);
        allow_only(group, terms, term->group);
        Yaml value = yaml_get(group, term->key);
        double *limit = G_STRUCT_MEMBER_P(limits, term->offset);
        if (term->unit == UNIT_DURATION)
            *limit = (double)yaml_duration_s(value, (int64_t)*limit);
        else if (term->unit == UNIT_COUNT)
            *limit = (double)yaml_whole(value, (uint64_t)*limit, 1, LARGEST_COUNT);
        else
            *limit = term->unit == UNIT_SHARE ? yaml_share(value, *limit)
                                              : yaml_number(value, *limit, 0, 1e12);
    }
}

void terms_read(Yaml root, GateLimits *gates, CovenantLimits *covenants)
{
    read_section(yaml_get(root, "gates"), GATE_TERMS, gates);
    read_section(yaml_get(root, "covenants"), COVENANT_TERMS, covenants);
}

static const char *spell(double value, Unit unit)
{
    if (unit != UNIT_DURATION)
        return unit == UNIT_SHARE ? words_intern("%.12g%%", 100 * value)
                                  : words_intern("%.15g", value);
    const double lengths_s[] = {DAY_S, HOUR_S, MINUTE_S, 1};
    size_t i = 0;
    while (lengths_s[i] > 1 && fmod(value, lengths_s[i]) != 0)
        i++;
    return words_intern("%.15g%c", value / lengths_s[i], "dhms"[i]);
}

static GArray *list_section(const char *section, const Term *terms, const void *limits)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(TermValue));
    for (const Term *term = terms; term->key; term++) {
        TermValue value = {words_intern("%s.%s.%s", section, term->group, term->key),
                           spell(G_STRUCT_MEMBER(double, limits, term->offset), term->unit),
                           term->offset};
        g_array_append_val(values, value);
    }
    return values;
}

GArray *terms_of_gates(const GateLimits *gates)
{
    return list_section("gates", GATE_TERMS, gates);
}

GArray *terms_of_covenants(const CovenantLimits *covenants)
{
    return list_section("covenants", COVENANT_TERMS, covenants);
}
