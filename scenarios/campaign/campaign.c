#include "scenarios/campaign/campaign.h"

#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/campaign/journal.h"
#include "scenarios/campaign/near_limits.h"
#include "scenarios/campaign/shrink.h"
#include "scenarios/suite/workers.h"

#include <unistd.h>

unsigned campaign_count(const Campaign *campaign, Shard shard, bool done)
{
    unsigned count = 0;
    for (unsigned run = shard.number; run <= campaign->runs; run += shard.count)
        count += (campaign->outcomes[run] != NULL) == done;
    return count;
}

typedef struct {
    Campaign *campaign;
    GArray *runs; /* those to be made */
    unsigned done_before;
    int journal;
    GError *error;
} Batch;

static json_t *make_run(unsigned index, void *context, GError **error)
{
    const Batch *batch = context;
    const Campaign *campaign = batch->campaign;
    unsigned run = g_array_index(batch->runs, unsigned, index);
    Draft draft;
    json_t *outcome = draft_draw(&draft, &campaign->draw, run, error)
                          ? run_outcome(&draft, campaign->rules, NULL, error)
                          : NULL;
    json_t *trial = outcome ? near_limit_trial(&draft, run, campaign->rules) : NULL;
    if (trial)
        json_object_set_new(outcome, "near_limit", trial);
    return outcome;
}

static bool keep_run(unsigned index, json_t *result, const char *cause, void *context)
{
    Batch *batch = context;
    g_autoptr(json_t) outcome = result ? json_incref(result) : run_error_outcome(cause);
    if (batch->campaign->progress)
        batch->campaign->progress(batch->done_before + index + 1,
                                  batch->done_before + batch->runs->len);
    return journal_add(batch->campaign, batch->journal, g_array_index(batch->runs, unsigned, index),
                       outcome, &batch->error);
}

bool campaign_run(Campaign *campaign, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned run = 1; run <= campaign->runs; run++)
        if (shard_holds(campaign->shard, run) && !campaign->outcomes[run])
            g_array_append_val(runs, run);
    Batch batch = {campaign, runs, campaign_count(campaign, campaign->shard, true),
                   journal_start(campaign, error), NULL};
    if (batch.journal < 0)
        return false;
    bool well = workers_run(
        &(Workers){runs->len, campaign->jobs, RUN_TIMEOUT_S, make_run, keep_run, &batch}, error);
    close(batch.journal);
    if (batch.error)
        g_propagate_error(error, batch.error);
    return well && !batch.error;
}

typedef struct {
    const Campaign *campaign;
    json_t *failures;
    GError *error;
} Shrinker;

static json_t *shrink_failure(unsigned index, void *context, GError **error)
{
    const Shrinker *shrinker = context;
    const Campaign *campaign = shrinker->campaign;
    const json_t *failure = json_array_get(shrinker->failures, index);
    Draft draft;
    return draft_draw(&draft, &campaign->draw, json_count_at(failure, "run"), error)
               ? shrink(&draft, failure, campaign->rules, error)
               : NULL;
}

static bool keep_scenario(unsigned index, json_t *shrunk, const char *cause, void *context)
{
    Shrinker *shrinker = context;
    json_t *failure = json_array_get(shrinker->failures, index);
    if (!shrunk)
        return json_object_set_new(failure, "not_shrunk", json_text(cause)) == 0;
    const char *name = words_intern("%s-%s-run-%u.yaml", json_text_at(failure, "type"),
                                    json_text_at(failure, "kind"), json_count_at(failure, "run"));
    g_autofree char *path = g_build_filename(shrinker->campaign->folder, name, NULL);
    g_autoptr(GString) text = g_string_new(json_text_at(shrunk, "scenario"));
    json_object_set_new(shrunk, "file", json_text(path));
    json_object_set(failure, "shrunk", shrunk);
    return file_write(path, text, &shrinker->error);
}

bool campaign_shrink(const Campaign *campaign, json_t *summary, unsigned most, GError **error)
{
    Shrinker shrinker = {campaign, json_object_get(summary, "failures"), NULL};
    unsigned count = MIN(json_array_size(shrinker.failures), most);
    bool well = workers_run(
        &(Workers){count, campaign->jobs, 0, shrink_failure, keep_scenario, &shrinker}, error);
    if (shrinker.error)
        g_propagate_error(error, shrinker.error);
    return well && !shrinker.error;
}
