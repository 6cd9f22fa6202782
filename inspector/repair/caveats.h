/* What may remain after some steps, or come to light, though the projection takes it to be gone. */
#pragma once

#include "inspector/repair/projector.h"

typedef enum {
    CAVEAT_SYMPTOM,    /* it was put down to a cause that the steps repair, and may have its own */
    CAVEAT_UNVERIFIED, /* places that could not be read */
    CAVEAT_UNCHECKED,  /* a check that lacked evidence */
    CAVEAT_TEST_RUN,   /* what only a test run shows, and no step is known to cure */
    CAVEAT_UNSEEN,     /* a cause under an item, or a fault behind it, that could not show */
} CaveatKind;

/* NULL-terminated, as JSON spells them. */
extern const char *const CAVEAT_NAMES[];

typedef struct {
    CaveatKind kind;
    const Check *check; /* NULL for any */
    GPtrArray *places;  /* interned labels; empty for anywhere */
    unsigned points;    /* that it would cost the projected score; 0 if that is not known */
    const char *words;  /* a sentence; interned */
} Caveat;

/* A new array of Caveat, for the inspection that some steps of `before` are projected to give. */
GArray *caveats_of(const Inspection *before, const Inspection *after);

/* The points that are known to be at stake. */
unsigned caveats_points(const GArray *caveats);
