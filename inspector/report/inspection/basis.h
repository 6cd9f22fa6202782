/* The sections that say what an inspection's report rests on. Each writes nothing if it is empty.
 */
#pragma once

#include "inspector/report/doc/page.h"
#include "inspector/score/inspection.h"

void report_text_judgement(Page *page, const Inspection *inspection);
void report_text_files(Page *page, const Evidence *evidence, bool every_file);
