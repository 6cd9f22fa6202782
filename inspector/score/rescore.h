/* One piece of evidence under two sets of rules: what moves, and which changed value moves it. */
#pragma once

#include "inspector/findings/crossings.h"
#include "inspector/rules/diff.h"
#include "inspector/score/inspection.h"

/* A rule whose finding differs, or one of whose limits something crosses. */
typedef struct {
    const Check *check;
    const Finding *before; /* NULL where the rule is off */
    const Finding *after;
    GPtrArray *added; /* of the findings' Items */
    GPtrArray *removed;
    GArray *crossings; /* of Crossing */
    GArray *causes;    /* of unsigned: indices of the diff's changes */
} Shift;

typedef struct {
    Inspection *before;
    Inspection *after;
    bool score_moved; /* the total, the verdict, or a layer's */
    GArray *causes;   /* of that, as in Shift */
    GArray *shifts;   /* of Shift */
} Rescore;

/* Borrows both. A change is a cause if making only it, or all but it, moves the same thing. Free
 * the result with rescore_free. */
Rescore *rescore_new(const Evidence *evidence, const RulesDiff *diff);
void rescore_free(Rescore *rescore);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rescore, rescore_free)

static inline Shift *rescore_shift(const Rescore *rescore, unsigned index)
{
    return &g_array_index(rescore->shifts, Shift, index);
}
