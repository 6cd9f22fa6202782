/* Works out the visit schedule from what the borrower has sent beforehand. */
#pragma once

#include "scenarios/rehearsal/visit.h"

/* Free it with visit_free. NULL, with `error` set, on failure. */
Visit *visit_schedule(const VisitRequest *request, GError **error);
