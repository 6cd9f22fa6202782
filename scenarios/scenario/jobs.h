/* A scenario's load: the jobs that it lists, or else one all-reduce on every GPU host. */
#pragma once

#include "models/fabric/match.h"
#include "scenarios/scenario/scenario.h"
#include "twin/traffic/jobs.h"

#include <jansson.h>

typedef struct {
    JobOrder order;   /* all but its platform and its hosts */
    GPtrArray *hosts; /* interned names; NULL for all */
    unsigned line;
} ScenarioJob;

/* An array of ScenarioJob, which the caller unrefs. NULL if there is no such list. */
GArray *scenario_read_jobs(Yaml list, double load);

/* False, with `error` set, if a job names a host that the twin lacks. */
bool scenario_submit_jobs(const Scenario *scenario, Twin *twin, GError **error);

/* Starts a benchmark now, as the predictor's settings say. `match` leads from the job's topology to
 * the twin's, and is NULL if their indices are the same. Returns the job's index. */
unsigned scenario_start_benchmark(Twin *twin, const Match *match, const Job *job,
                                  const Predictor *predictor, double bytes, int64_t duration_s);

/* What each job of the twin has achieved, and is doing now. A new array. Takes NULL. */
json_t *scenario_jobs_json(const Twin *twin);
