/* A campaign: many random scenarios against the inspector. docs/campaigns.md is the reference. On
 * failure a function returns false, and sets `error`. */
#pragma once

#include "scenarios/campaign/run.h"
#include "scenarios/campaign/settings.h"

/* How many of a shard's runs have their outcome, or lack it. */
unsigned campaign_count(const Campaign *campaign, Shard shard, bool done);

/* Makes the runs of the campaign's shard that no journal holds yet. */
bool campaign_run(Campaign *campaign, GError **error);

/* Shrinks the first `most` of the summary's `failures`, writes their scenarios into the folder and
 * notes that in each. */
bool campaign_shrink(const Campaign *campaign, json_t *summary, unsigned most, GError **error);
