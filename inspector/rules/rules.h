/* The scoring rules: data, read from YAML. docs/rules.md is the reference. */
#pragma once

#include "inspector/rules/terms.h"
#include "models/evidence/grading.h"
#include "models/link/rate.h"
#include "replay/io/text_file.h"

#include <stdint.h>

enum { RULES_FORMAT = 1, MOST_BANDS = 8, MOST_LIMITS = 6 };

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

typedef struct {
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

/* The rules in `path`, or the shipped ones for NULL or "standard". */
Rules *rules_load(const char *path, GError **error);
Rules *rules_parse(const TextFile *file, GError **error);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* NULL if the check is off. */
Rule *rules_find(const Rules *rules, const Check *check);

/* A sentence that names the omitted rules, or NULL if there are none. Interned. */
const char *rules_omission_words(const Rules *rules);

/* The text of the shipped rules file. */
const char *rules_shipped_text(void);

/* The points lost when `count` of `population` things are affected. */
unsigned rule_deduction(const Rule *rule, size_t count, size_t population);

/* The index of the band that sets them, or -1 below the first. */
int rule_band(const Rule *rule, size_t count, size_t population);
