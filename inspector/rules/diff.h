/* What differs between two sets of rules, value by value, and the rules that lie between them. */
#pragma once

#include "inspector/rules/rules.h"

typedef enum {
    CHANGE_LINE,
    CHANGE_SWITCH, /* a rule on or off */
    CHANGE_LIMIT,
    CHANGE_BER,
    CHANGE_COST, /* a rule's layer, severity, deductions or `required` */
    CHANGE_ORDER,
    CHANGE_WORDS, /* moves no result */
    CHANGE_GATE,  /* these two move no score */
    CHANGE_COVENANT,
} ChangeKind;

/* Strings are interned. */
typedef struct {
    ChangeKind kind;
    const Check *check; /* NULL for a line, the order, a gate and a covenant */
    const char *key;    /* as in the file: "limits.max_downs" */
    const char *before;
    const char *after;
    unsigned row;  /* of the aligned error limits */
    size_t offset; /* where the value lies in its Rules, Rule or BerLimit */
    size_t size;
} RulesChange;

typedef struct {
    const Rules *old; /* both are borrowed */
    const Rules *new;
    GArray *changes; /* of RulesChange */
    GArray *old_ber; /* both tables of error limits, aligned */
    GArray *new_ber;
} RulesDiff;

/* Free the result with rules_diff_free. */
RulesDiff *rules_diff_new(const Rules *old, const Rules *new);
void rules_diff_free(RulesDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RulesDiff, rules_diff_free)

/* The old rules, with each change made whose entry in `made` is true. Free them with rules_free. */
Rules *rules_diff_blend(const RulesDiff *diff, const bool *made);

static inline const RulesChange *rules_change_at(const RulesDiff *diff, unsigned index)
{
    return &g_array_index(diff->changes, RulesChange, index);
}
