/* Holds a report to what it promises: a pass, a bandwidth, and what its repair plan would bring.
 * Each is judged by what then happens on the twin. */
#pragma once

#include "scenarios/outcomes/play.h"

/* The ways in which a promise can be broken. */
#define BROKEN_PASS "false-pass"
#define BROKEN_BANDWIDTH "overstated"
#define BROKEN_PROJECTION "wrong-projection"
#define BROKEN_BY_HARM "harmful-plan"
extern const char *const BROKEN_TYPES[]; /* NULL-terminated */

typedef struct {
    const char *type;
    const char *kind; /* a rule, or what else went wrong in a word; interned, like the next */
    const char *detail;
} Broken;

typedef enum {
    PLAN_EMPTY,
    PLAN_BORNE_OUT,
    PLAN_WARNED, /* something remained, and the plan had said that it might */
} PlanFate;

typedef struct {
    GArray *broken; /* of Broken */
    PlanFate plan;
} Promises;

/* Uses the play up: its twin is repaired and its inspection replaced. False, with `error` set, if
 * the twin fails. Either way, release the result with promises_clear. */
bool promises_judge(Play *play, Promises *promises, GError **error);
void promises_clear(Promises *promises);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Promises, promises_clear)
