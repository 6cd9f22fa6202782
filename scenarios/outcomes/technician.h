/* Carries a repair plan out on the twin. The technician has the punch list and nothing else, and so
 * works wherever it says, on a sound cable as readily as on a bad one. */
#pragma once

#include "inspector/repair/steps/step.h"
#include "scenarios/oracle/locator.h"

/* A new array of Work: the steps in the twin's own terms, which outlive the plan. */
GArray *technician_read(Locator *locator, const GPtrArray *steps);

/* Returns, in words, the harm that the work did; or NULL. Interned. */
const char *technician_work(Twin *twin, const GArray *work);
