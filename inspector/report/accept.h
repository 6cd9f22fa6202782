/* The commissioning gates, as text, a document, JSON and a CSV punch list. The caller frees JSON
 * with json_decref, and a Doc with doc_free. */
#pragma once

#include "inspector/gates/acceptance.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"

void acceptance_text(Page *page, const Acceptance *acceptance, const char *title, bool all);
Doc *acceptance_doc(const Acceptance *acceptance, const char *title, bool all);
json_t *acceptance_json(const Acceptance *acceptance, const char *title);
void acceptance_punch_list(const Acceptance *acceptance, GString *out);

/* "accepted", "not accepted" or "incomplete". */
const char *acceptance_verdict(const Acceptance *acceptance);
