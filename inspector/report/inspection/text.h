/* The report for a terminal: the verdict, then layers, findings and benchmarks. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/score/inspection.h"

/* Lists the first few items of each finding, unless `every_item`. */
void report_text(Page *page, const Inspection *inspection, const char *title, bool every_item);

void report_text_shortfalls(Page *page, const Inspection *inspection, bool every_item);
void report_text_notes(Page *page, const Inspection *inspection, bool every_item);

Ink result_ink(Result result);
