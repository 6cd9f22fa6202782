/* A campaign as a Slurm job array. Each task runs this program with --shard, so it, the rules and
 * the campaign's folder must be on a file system that the nodes share. On failure slurm_run returns
 * false, and sets `error`. */
#pragma once

#include "scenarios/campaign/campaign.h"

typedef struct {
    unsigned shards;
    char **options; /* for sbatch; may be NULL */
    void (*say)(const char *sentence);
} Slurm;

/* Returns when every run has its outcome. Shards that end unfinished are submitted again, until
 * that has three times in a row brought nothing new. An interrupt cancels the array. */
bool slurm_run(Campaign *campaign, const Slurm *slurm, GError **error);
