/* The phrases of a comparison's report. Each takes a part of its JSON, and returns an interned
 * string. */
#pragma once

#include "scenarios/suite/against/against.h"

/* "" if there is none. */
static inline const char *against_string(const json_t *object, const char *key)
{
    const char *text = json_text_at(object, key);
    return text ? text : "";
}

static inline bool against_is(const json_t *source, const char *status)
{
    return g_str_equal(against_string(source, "status"), status);
}

/* The name and hash of "rules" or "against". */
const char *against_rules(const json_t *report, const char *which);

/* "Results change in 2 of 60 sources, and the verdict in 1." */
const char *against_summary(const json_t *report);

/* "flapping limits.max_downs: 4 -> 2" */
const char *against_change(const json_t *change);

/* "pass, 100/100" */
const char *against_score(const json_t *score);

/* The layers that move: "health 20 (pass) -> 16 (pass with conditions)". NULL if none does. */
const char *against_layers(const json_t *source);

/* "3 items, 2 points -> 5 items, 4 points" */
const char *against_finding(const json_t *finding);

/* "gate timing: pass -> fail, 4 defects" */
const char *against_term(const json_t *term);

/* A crossing's value and limits, with enough digits to tell the value from each. */
typedef struct {
    const char *value;
    const char *old_limit;
    const char *new_limit;
} CrossingWords;

CrossingWords against_crossing(const json_t *crossing);

/* The changes that move anything of a source, each once, as against_change. Unref the array. */
GPtrArray *against_causes(const json_t *source);
