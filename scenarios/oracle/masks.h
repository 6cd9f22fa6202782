/* How faults interfere: which hide others, and which bring others about. Each row states a physical
 * reason and tests the twin's hardware, never what the inspector made of it. docs/campaigns.md
 * prints both tables. */
#pragma once

#include "scenarios/oracle/sign.h"

typedef enum {
    MASK_UNSEEN,    /* it is out of sight. This counts only if the report lists it as unverified */
    MASK_UNPLANNED, /* only a design would show it. The report must say that it lacks one */
    MASK_ALIKE, /* another fault there has the same symptom. The report must list that under it */
    MASK_VOID,  /* another fault leaves it without any effect */
} MaskEffect;

typedef struct Mask {
    const char *id;
    MaskEffect effect;
    const char *reason;
    const char *const *rules; /* that it is about, NULL-terminated; or NULL */
    SignTest applies;
    unsigned breaks; /* or the ShowsIf that it is about; with neither, it can hide any fault */
} Mask;

/* Ends with a row whose id is NULL. The first row that covers a sign is the one that counts. */
extern const Mask MASKS[];

bool mask_covers(const Mask *mask, const Twin *twin, const FaultSign *sign);

/* Something that nobody planted, but which is so in the twin because of what was. */
typedef struct {
    const char *reason;
    const char *const *rules; /* NULL-terminated */
    SignTest holds;
} Consequence;

/* Ends with a row whose reason is NULL. */
extern const Consequence CONSEQUENCES[];

/* The row that makes a finding true, or NULL. */
const Consequence *consequence_of(const Twin *twin, const FaultSign *sign);
