/* What a campaign is to run, and one shard of it. */
#pragma once

#include "inspector/findings/rule.h"
#include "inspector/survey/survey.h"
#include "scenarios/campaign/draft.h"

#include <jansson.h>

/* Every `count`th run, from run `number`. Both runs and shards count from 1. */
typedef struct {
    unsigned number;
    unsigned count;
} Shard;

typedef struct {
    /* These decide the results. */
    DrawSettings draw;
    unsigned runs;
    const Rules *rules;
    const char *sources_sha256; /* of what a recorded fabric was read from; or NULL */

    char **sources;         /* of the recorded fabric, as absolute paths; or NULL */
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

/* By Applies, as --protocol takes them. NULL-terminated. */
extern const char *const CAMPAIGN_PROTOCOLS[];

/* As --paths takes them: "mads,ufm". Interned. */
const char *campaign_paths_text(const Campaign *campaign);

/* The options that decide which scenario a run is, as words of a command. Interned. */
const char *campaign_draw_options(const Campaign *campaign);
