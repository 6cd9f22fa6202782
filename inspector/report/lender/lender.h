/* The inspection report as a document, written for a lender: docs/reports.md. */
#pragma once

#include "inspector/score/inspection.h"
#include "inspector/report/doc/doc.h"

/* The inspection has its benchmarks, and `outlooks` are its own. Long lists are cut short unless
 * `all`. */
Doc *lender_report(const Inspection *inspection, const GArray *projections, const char *title,
                   bool all, GError **error);
