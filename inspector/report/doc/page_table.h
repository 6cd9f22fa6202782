/* Tables on a Page. A table is built once, as a block of a Doc, whatever the Page writes to. */
#pragma once

#include "inspector/report/doc/page.h"

/* Starts a table with heads as doc_table takes them. Add its cells to the Doc that is returned, and
 * then pass that to page_end_table, which frees it unless it is the Page's own. */
Doc *page_table(Page *page, const char *heads);

/* On a terminal, lays the table out from `indent`. If it is too wide, the heads take two lines, and
 * then the widest columns of text wrap. Numbers and single words are never split. */
void page_end_table(Page *page, unsigned indent, Doc *table);
