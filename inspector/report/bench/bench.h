/* What `ibtwin bench` prints. The caller frees JSON with json_decref. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "models/nccl/timeline.h"

#include <jansson.h>

/* A modelled run of nccl-tests. */
typedef struct {
    const char *title;
    const char *premise;
    const char *hosts; /* as a Slurm list in rank order; NULL if they are no particular ones */
    Predictor predictor;
    GArray *sizes; /* of uint64_t */
} Sweep;

/* In nccl-tests' own layout, so that whatever reads those logs reads this. */
void sweep_text(Page *page, const Sweep *sweep);

/* Interned. */
const char *sweep_settings_words(const Settings *settings);

/* An array of benchmarks. */
json_t *sweep_json(const Sweep *sweep);

enum { MOST_TIMED_JOBS = 8 };

/* `spine_share` is from the twin's counters if `counted`, and else from the model. */
typedef struct {
    const char *title;
    const char *premise;
    double duration_s;
    unsigned job_count;
    JobTimeline jobs[MOST_TIMED_JOBS];
    const char *hosts[MOST_TIMED_JOBS];
    double spine_share;
    bool counted;
} TimedResult;

void timed_result_text(Page *page, const TimedResult *result);
json_t *timed_result_json(const TimedResult *result);

/* Adds the run to `doc`, and returns that. */
Doc *timed_result_doc(Doc *doc, const TimedResult *result);
