/* Small changes to the rules, which a good suite of scenarios notices. The caller unrefs the array
 * of mutants. */
#pragma once

#include "scenarios/suite/checkpoints.h"

enum { NO_RULE = -1 };

typedef struct {
    const char *id;     /* "dark.severity down"; both are interned */
    const char *change; /* "high to medium" */
    Rules rules;
    int rule;           /* the index of the one that it bears on, or NO_RULE for a pass line */
    bool moves_facts;   /* it changes what the check finds, and not only what that costs */
    const char *excuse; /* why no scenario need notice it; otherwise NULL */
} Mutant;

/* An array of Mutant: each threshold doubled and halved, and each severity, deduction and pass
 * line moved one step each way. Changes that would make the rules invalid are left out, and so
 * are the limits of gates and covenants. */
GArray *mutants_of(const Rules *rules);

static inline const Mutant *mutant_at(const GArray *mutants, unsigned index)
{
    return &g_array_index(mutants, Mutant, index);
}

/* Sets `noticed` for each mutant under which the checkpoint fails, skipping those that have it set,
 * or an excuse. */
void mutants_try(const GArray *mutants, const CheckpointInspection *inspected, bool *noticed);

/* Drops those that `other` would have too, for having the same value there. */
void mutants_drop_those_of(GArray *mutants, const Rules *other);

/* Sets excuses from a file that maps patterns of ids to them. False, with `error` set, if the file
 * is wrong. */
bool mutants_excuse(GArray *mutants, const TextFile *file, GError **error);
