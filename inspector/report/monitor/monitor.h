/* The covenants' report. docs/reports.md describes the JSON. The caller frees JSON with
 * json_decref, and a Doc with doc_free. */
#pragma once

#include "inspector/covenants/monitor.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"

void monitor_text(Page *page, const Monitoring *monitoring, const char *title, bool all);
json_t *monitor_json(const Monitoring *monitoring, const char *title);

/* One row of marks for each covenant, and one for the modelled bandwidth. */
void monitor_timeline(Page *page, const Monitoring *monitoring);
void monitor_timeline_doc(Doc *doc, const Monitoring *monitoring);

Doc *monitor_doc(const Monitoring *monitoring, const char *title, bool all);

/* A covenant's reading with its unit. Interned. */
const char *monitor_value_words(const Covenant *covenant, double value);
