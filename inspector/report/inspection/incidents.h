/* The incidents of the last 30 days, in a report. */
#pragma once

#include "inspector/report/doc/page.h"
#include "models/evidence/evidence.h"

#include <jansson.h>

/* Those that are over, a row for each kind and time. What is still so is among the findings. Writes
 * nothing if there are none. */
void incidents_text(Page *page, const Evidence *evidence, bool every_item);

/* A new array of them all. */
json_t *incidents_json(const Evidence *evidence);
