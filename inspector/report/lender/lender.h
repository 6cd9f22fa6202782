/* The inspection report as a document, written for a lender: docs/reports.md. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "inspector/score/inspection.h"

/* The inspection has its benchmarks, and `projections` are its own. Long lists are cut short unless
 * `all`. Free it with doc_free. NULL, with `error` set, if the repair costs cannot be read. */
Doc *lender_report(const Inspection *inspection, const GArray *projections, const char *title,
                   bool all, GError **error);
