/* A campaign: many random scenarios against the inspector. docs/campaigns.md is the reference. */
#pragma once

#include "scenarios/campaign/run.h"

/* Every `count`th run, from run `number`. Both runs and shards count from 1. */
typedef struct {
    unsigned number;
    unsigned count;
} Shard;

typedef struct {
    /* These decide the results. */
    uint64_t seed;
    unsigned runs;
    unsigned nodes; /* 0 for any */
    const Rules *rules;

    const char *rules_path; /* NULL for the shipped ones */
    const char *folder;     /* for journals and shrunk scenarios */
    unsigned jobs;          /* 0 for one on each processor */
    Shard shard;
    void (*progress)(unsigned done, unsigned count); /* may be NULL */

    /* Set by journal_open. */
    json_t *settings;
    char **outcomes; /* by run, from 1: its line of a journal, or NULL while it is to be done */
} Campaign;

static inline bool shard_holds(Shard shard, unsigned run)
{
    return (run - 1) % shard.count == shard.number - 1;
}

/* How many of a shard's runs have their outcome, or lack it. */
unsigned campaign_count(const Campaign *campaign, Shard shard, bool done);

/* Makes the runs of the campaign's shard that no journal holds yet. */
bool campaign_run(Campaign *campaign, GError **error);

/* Shrinks the first `most` of the summary's `failures`, writes their scenarios into the folder and
 * notes that in each. */
bool campaign_shrink(const Campaign *campaign, json_t *summary, unsigned most, GError **error);
