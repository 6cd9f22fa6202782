/* Sections of an inspection's report that have files of their own. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "inspector/score/inspection.h"

/* The section on the design's claims; nothing if none is made. */
void report_text_claims(Page *page, const Inspection *inspection);

/* The sections that say what the report rests on. Each writes nothing if it is empty. */
void report_text_judgement(Page *page, const Inspection *inspection);
void report_text_files(Page *page, const Evidence *evidence, bool every_file);

/* Words and inks that the lender's report shares. */
typedef struct {
    Ink ink;
    const char *words;
} InkedWords;

extern const InkedWords CLAIM_STANDINGS[]; /* by ClaimStatus */
const char *claim_found_words(const Claim *claim);
