/* The measured benchmarks in an inspection's report. `runs` holds MeasuredRun, or is NULL. */
#pragma once

#include "inspector/report/doc/page.h"

#include <jansson.h>

/* Writes nothing if there are none. */
void measured_text(Page *page, const GArray *runs);

/* Adds two cells: `whole_GBps`, and `GBps` as a share of it. A dash stands for what is not known.
 */
void share_cells(Doc *table, double GBps, double whole_GBps);

/* Appends an entry for each to the array `benchmarks`. */
void measured_json(const GArray *runs, json_t *benchmarks);
