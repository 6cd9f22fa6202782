/* Trials of one fault near a rule's limit. They never fail a campaign: they show how sharp each
 * limit is, on the fabrics and by the paths that the clear-cut runs use. */
#pragma once

#include "scenarios/campaign/draft.h"

#include <jansson.h>

enum { DOSE_COUNT = 6, RUNS_PER_TRIAL = 4 };

/* The size of the fault, as a multiple of the limit. */
extern const double DOSES[DOSE_COUNT];

/* "flapping.max_downs", for each index from 0; NULL past the last. Interned. */
const char *near_limit_name(unsigned index);

/* The trial that goes with a run, on that run's fabric: an object with `limit` and `dose`, which
 * are indices, `found`, and how many `healthy` subjects the rule looked at and `accused`. The
 * caller frees it. NULL if the run has none, or the fault cannot happen there. */
json_t *near_limit_trial(const Draft *draft, unsigned run, const Rules *rules);
