/* A check that no longer reports an item may only have lost sight of it. These are the tests that
 * the evidence must pass before such an item counts as fixed. */
#pragma once

#include "inspector/reverify/since.h"
#include "inspector/findings/places.h"

typedef struct {
    const Baseline *earlier;
    const Inspection *later;
    const Places *places;
    const Finding *finding; /* the check's own outcome, before any folding or judgement */
} Recheck;

/* What stands in the way of calling the item fixed, or NULL. Interned. */
const char *since_doubt(const Recheck *recheck, const Item *item);
