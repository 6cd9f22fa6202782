/* The report for a terminal: the verdict, then layers, findings and benchmarks. */
#pragma once

#include "inspector/score/inspection.h"
#include "inspector/report/doc/page.h"

/* Lists the first few items of each finding, unless `every_item`. */
void report_text(Page *page, const Inspection *inspection, const char *title, bool every_item);

/* The section on the design's claims; nothing if none is made. */
void report_text_claims(Page *page, const Inspection *inspection);

/* The sections that say what the report rests on. Each writes nothing if it is empty. */
void report_text_judgement(Page *page, const Inspection *inspection);
void report_text_files(Page *page, const Evidence *evidence, bool every_file);
void report_text_shortfalls(Page *page, const Inspection *inspection, bool every_item);
void report_text_notes(Page *page, const Inspection *inspection, bool every_item);

/* Words and inks that the lender's report shares. */
typedef struct {
    Ink ink;
    const char *words;
} InkedWords;

extern const InkedWords CLAIM_STANDINGS[]; /* by ClaimStatus */
const char *claim_found_words(const Claim *claim);
Ink result_ink(Result result);
