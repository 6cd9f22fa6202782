/* A campaign's journals: one file for each shard, whose first line holds the settings and each
 * further line a run's outcome. Resuming and merging are both just reading them. On failure a
 * function returns false or -1, and sets `error`. */
#pragma once

#include "scenarios/campaign/settings.h"

/* Makes the folder, and reads its journals. Refuses those of other settings or another build. */
bool journal_open(Campaign *campaign, GError **error);
void journal_close(Campaign *campaign);

/* Takes in what other processes have added since. */
bool journal_read(Campaign *campaign, GError **error);

/* The locked descriptor of the journal of the campaign's shard, or -1. */
int journal_start(const Campaign *campaign, GError **error);
bool journal_add(Campaign *campaign, int journal, unsigned run, json_t *outcome, GError **error);

/* Removes the journals and Slurm's logs, and the folder if that leaves it empty. */
void journal_discard(const Campaign *campaign);

#define SLURM_LOG_PREFIX "ibtwin-slurm-"
