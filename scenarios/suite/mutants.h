/* Small changes to the rules, which a good suite of scenarios notices. The caller unrefs the array
 * of mutants. */
#pragma once

#include "scenarios/suite/checkpoints.h"

enum { NO_RULE = -1 };

/* The part of the rules file that a mutant changes, and so the expectations that can notice it. */
typedef enum { SECTION_SCORING, SECTION_GATES, SECTION_COVENANTS, SECTION_COUNT } RulesSection;
extern const char *const SECTION_NAMES[];

typedef struct {
    const char *id;     /* "dark.severity down"; both are interned */
    const char *change; /* "high to medium" */
    Rules rules;
    Rule *cases; /* its own copy of the cases that it changes; or NULL */
    RulesSection section;
    int rule;           /* the index of the one that it bears on, or NO_RULE */
    bool moves_facts;   /* it changes what the check finds, and not only what that costs */
    const char *excuse; /* why no scenario need notice it; otherwise NULL */
    bool noticed;
} Mutant;

/* An array of Mutant: each threshold doubled and halved, and each severity, deduction, pass line
 * and limit of a gate or covenant moved one step each way. Changes that would make the rules
 * invalid are left out. */
GArray *mutants_of(const Rules *rules);

static inline Mutant *mutant_at(const GArray *mutants, unsigned index)
{
    return &g_array_index(mutants, Mutant, index);
}

/* Whether it has yet to be noticed, and has no excuse. */
static inline bool mutant_survives(const Mutant *mutant)
{
    return !mutant->noticed && !mutant->excuse;
}

/* Each tries the survivors of one section, and marks those under which an expectation fails. */
void mutants_try_scoring(GArray *mutants, const CheckpointInspection *inspected);
void mutants_try_gates(GArray *mutants, const Commissioned *commissioned);
void mutants_try_covenants(GArray *mutants, const SourceRequest *request, const Source *source);

/* Drops those of a section that `other` would have too, for having the same value there. Returns
 * how many. */
unsigned mutants_drop_those_of(GArray *mutants, RulesSection section, const Rules *other);

/* Sets excuses from a file that maps patterns of ids to them. False, with `error` set, if the file
 * is wrong. */
bool mutants_excuse(GArray *mutants, const TextFile *file, GError **error);
