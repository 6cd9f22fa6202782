/* The scoring rules, as checks and scores use them. inspector/rules/ reads them from YAML, and
 * docs/rules.md is the reference. */
#pragma once

#include "models/evidence/grading.h"
#include "models/link/rate.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_BANDS = 8, MOST_LIMITS = 6 };

typedef struct {
    double soak_s, soak_load, max_flaps, max_uncorrectable, max_creep, creep_floor;
    double least_rate, max_latency_us;
    double least_incast, least_victim, least_isolated, max_discards;
    double least_nvlink_rate;
    double max_offset_ns, max_holdover_ns, holdover_s, max_failover_s, fewest_samples;
    double least_collective, least_alltoall, max_spine_excess, timed_run_s, max_drift;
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
} Band;

typedef struct Check Check;

typedef struct {
    const Check *check; /* whose id is the rule's */
    Layer layer;
    Severity severity;
    bool required; /* without it, its layer is incomplete */
    Band bands[MOST_BANDS];
    unsigned band_count;
    double limits[MOST_LIMITS]; /* in the order that the check names them */
    const char *why;            /* interned, like all strings here; NULL for a manual finding */
    const char *fix;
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

typedef struct Rules {
    const char *name;
    const char *sha256; /* of the file's text, behind that of the rules that it extends */
    PassLines total;
    PassLines layer;
    unsigned wrecked_layer; /* a layer under this fails the fabric, whatever the total */
    double least_coverage;  /* a required check that read less of its subjects is incomplete */
    double least_bandwidth; /* the share of design that a pass needs */
    const char *omitted;    /* the shipped rules that the file neither has nor turns off; or NULL */
    GArray *rules;          /* of Rule */
    GArray *ber_limits;     /* of BerLimit */
    GateLimits gates;
    CovenantLimits covenants;
} Rules;

/* Borrowed from the rules. NULL if the check is off. */
Rule *rules_find(const Rules *rules, const Check *check);

/* The points lost when `count` of `population` things are affected. */
unsigned rule_deduction(const Rule *rule, size_t count, size_t population);

/* The index of the band that sets them, or -1 below the first. */
int rule_band(const Rule *rule, size_t count, size_t population);
