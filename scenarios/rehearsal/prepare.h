/* Works out the visit schedule from what the borrower has sent beforehand. */
#pragma once

#include "scenarios/rehearsal/visit.h"

Visit *visit_plan(const VisitRequest *request, GError **error);
