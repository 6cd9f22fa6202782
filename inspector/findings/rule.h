/* The scoring rules, as checks and scores use them. inspector/rules/ reads them from YAML, and
 * docs/rules.md is the reference. */
#pragma once

#include "models/evidence/grading.h"
#include "models/link/rate.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_BANDS = 8, MOST_LIMITS = 8, MOST_CASES = 8 };

typedef struct {
    double soak_s, soak_load, max_flaps, max_uncorrectable, max_creep, creep_floor;
    double least_rate, max_latency_us;
    double least_incast, least_victim, least_isolated, max_discards;
    double least_nvlink_rate;
    double max_offset_ns, max_holdover_ns, holdover_s, max_failover_s, fewest_samples;
    double least_collective, least_alltoall, max_spine_excess, timed_run_s, max_drift, max_paused;
} GateLimits;

typedef struct {
    double limit;
    double hold_s; /* how long it must be beyond the limit to trip */
    double due_s;  /* from then until its action is due */
} CovenantTerms;

typedef struct {
    double max_gap_s;
    CovenantTerms design_match, dark_or_narrow, bit_errors, serials, takeover, run, result;
    double drift_business_days, run_every_months, run_after_trigger_s;
    double least_modelled;
} CovenantLimits;

typedef struct {
    double over_share; /* of the things that the check looked at */
    unsigned points;
    unsigned from_count; /* in place of the share, the items at which it starts; otherwise 0 */
} Band;

typedef struct Check Check;

/* inspector/rules/diff.c copies runs of these members, so their order matters. */
typedef struct Rule {
    const Check *check;                   /* whose id is the rule's */
    double limits[MOST_LIMITS];           /* in the order that the check names them */
    const char *limit_texts[MOST_LIMITS]; /* for one that is no number, such as a version */
    /* Other terms for some places. The RulesStore owns the array. In a case, a limit that is NaN
     * and has no text, and a `band_count` of 0, leave the rule's own in force. */
    const struct Rule *cases;
    unsigned case_count;
    Layer layer;
    Severity severity;
    bool required; /* without it, its layer is incomplete */
    bool fatal;    /* any item fails the fabric */
    Band bands[MOST_BANDS];
    unsigned band_count;
    const char *why; /* interned, like all strings here; NULL for a manual finding */
    const char *fix;
    /* Only a case has these. */
    const char *when;
    const char *origin; /* where that condition is written: "house.yaml:12" */
    bool gives_severity, gives_fatal;
} Rule;

/* One row of the table of error limits. The first row that fits a link applies. */
typedef struct {
    Speed speed;         /* SPEED_UNKNOWN for any */
    unsigned process_nm; /* 0 for any */
    uint32_t fec_modes;  /* one bit for each Fec; 0 for any */
    double raw_copper;
    double raw_optical;
    double effective;
    double symbol;
} BerLimit;

typedef struct {
    unsigned pass;
    unsigned conditions;
} PassLines;

/* What a set of rules shares with the copies that are made to try changes. */
typedef struct {
    GPtrArray *blocks; /* of memory: its own checks, and its cases */
    char *failure;     /* why an expression could not be run, with its file and line; or NULL */
} RulesStore;

typedef struct Rules {
    const char *name;
    const char *sha256; /* of the file's text, behind that of the rules that it extends */
    PassLines total;
    PassLines layer;
    unsigned wrecked_layer;        /* a layer under this fails the fabric, whatever the total */
    unsigned weights[LAYER_COUNT]; /* what each layer is worth in the total; they add up to 100 */
    double least_coverage;  /* a required check that read less of its subjects is incomplete */
    double least_bandwidth; /* the share of design that a pass needs */
    /* By LinkProtocol: the shipped rules that the file neither has nor turns off; or NULL. */
    const char *omitted[2];
    GArray *rules;      /* of Rule */
    GArray *ber_limits; /* of BerLimit */
    GateLimits gates;
    CovenantLimits covenants;
    RulesStore *store;
} Rules;

/* False, with `error` set, once an expression has failed to run. Inspections then have that rule as
 * not assessed, and the command must not pass them off as whole. */
bool rules_ran_well(const Rules *rules, GError **error);

/* The rule as it holds in a case, counted from 1. Case 0 is the rule itself. */
Rule rule_in_case(const Rule *rule, unsigned number);

static inline bool rule_gives_limit(const Rule *rule, unsigned index)
{
    return rule->limit_texts[index] || !isnan(rule->limits[index]);
}

/* "5%" or "3+", as the file has it. Interned. */
const char *band_words(const Band *band);

/* The points lost when `count` of `population` things are affected. */
unsigned rule_deduction(const Rule *rule, size_t count, size_t population);

/* The index of the band that sets them, or -1 below the first. */
int rule_band(const Rule *rule, size_t count, size_t population);
