/* The limits of the commissioning gates and of the covenants, as the rules file gives them.
 * docs/accept.md and docs/monitor.md say what each means. */
#pragma once

#include "replay/io/yaml.h"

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

/* Changes the limits that the rules file's root gives. */
void terms_read(Yaml root, GateLimits *gates, CovenantLimits *covenants);

typedef struct {
    const char *key;   /* "gates.physical.soak"; both are interned */
    const char *value; /* "1d" */
    size_t offset;     /* of its double in the limits */
} TermValue;

/* Each is an array of TermValue, always in the same order. */
GArray *terms_of_gates(const GateLimits *gates);
GArray *terms_of_covenants(const CovenantLimits *covenants);
