/* The report for a terminal: the verdict, then layers, findings and benchmarks. */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/score/inspection.h"

/* Lists the first few items of each finding, unless `every_item`. */
void report_text(Page *page, const Inspection *inspection, const char *title, bool every_item);

/* The parts that the lender's report shares. A section writes nothing if it would be empty. */
void report_layers_table(Page *page, const Inspection *inspection);
void report_benchmarks_table(Page *page, const Inspection *inspection);
void report_text_items(Page *page, const Finding *finding, unsigned most);
void report_text_claims(Page *page, const Inspection *inspection);
void report_text_shortfalls(Page *page, const Inspection *inspection, bool every_item);
void report_text_notes(Page *page, const Inspection *inspection, bool every_item);

/* "Link health", and the like, by Layer. */
extern const char *const LAYER_TITLES[];

Ink result_ink(Result result);
