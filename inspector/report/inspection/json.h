/* The report as JSON. Keys may be added, and are never renamed or removed: docs/reports.md. The
 * caller frees JSON with json_decref. */
#pragma once

#include "inspector/score/inspection.h"

#include <jansson.h>

json_t *report_json(const Inspection *inspection, const char *title);
