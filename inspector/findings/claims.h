/* The design's claims about the fabric's shape, each set against the evidence. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

typedef enum { CLAIM_CONFIRMED, CLAIM_NOT_MET, CLAIM_EXPLAINED, CLAIM_NOT_VERIFIED } ClaimStatus;

/* By ClaimStatus: "not-met". */
extern const char *const CLAIM_STATUS_NAMES[];

/* Strings are interned. */
typedef struct {
    const char *key;  /* as in the site file */
    const char *name; /* for people */
    ClaimStatus status;
    const char *claimed;
    const char *found;  /* NULL if it could not be measured */
    const char *remark; /* what explains a miss, or what is not known; may be NULL */
    double claimed_value;
    double found_value; /* NaN if it could not be measured; 1 is yes, or all */
} Claim;

/* A new array of Claim, one for each that the site makes. `findings` is what the other checks
 * found, before any is folded into another. */
GArray *claims_verify(const Survey *survey, const GPtrArray *findings);

/* Completes the finding if it is that of the rule claim-not-met, which defines this function. */
void claims_report(const GArray *claims, Finding *finding);
