/* What lies within a limit under one set of rules, and beyond it under another. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

/* A port, device or document that is within a rule's limits on one side, and not on the other. */
typedef struct {
    Place place; /* a document has only a label */
    const char *quantity;
    double value;
    double old_limit; /* NaN where those rules do not judge the reading */
    double new_limit;
    bool now_beyond;
} Crossing;

/* Runs the check under both surveys' rules, which must have it. A new array of Crossing, by label.
 */
GArray *margins_crossings(const Survey *old, const Survey *new, const Check *check);
