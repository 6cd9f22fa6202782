/* What a campaign is to run, and one shard of it. */
#pragma once

#include "inspector/findings/rule.h"
#include "inspector/survey/survey.h"

#include <jansson.h>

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
