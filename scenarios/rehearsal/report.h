/* The visit schedule, as text and as JSON. The caller frees JSON with json_decref. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"
#include "scenarios/rehearsal/visit.h"

/* Without `all`, only the first few contradictions of each kind are listed. */
void visit_text(Page *page, const Visit *visit, bool all);
json_t *visit_json(const Visit *visit);
