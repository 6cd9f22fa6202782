/* What `run` adds to an inspection's report. The caller frees JSON with json_decref, and unrefs
 * arrays. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"
#include "scenarios/scenario/expectations.h"

/* One line if all are met; otherwise those that are not, expected and actual side by side. */
void outcomes_text(Page *page, const GArray *outcomes);
json_t *outcomes_json(const GArray *outcomes);
GArray *outcomes_from_json(const json_t *object); /* empty for NULL */

/* The first `most` that are not met. */
void outcomes_table(Page *page, const GArray *outcomes, unsigned most);

/* Every fault that was planted, with its times and places. `twin` may be NULL. */
json_t *ledger_json(const Twin *twin);

/* Takes what scenario_jobs_json gives. Writes nothing if there are none. */
void jobs_text(Page *page, const json_t *jobs);
