#include "inspector/report/inspection/text_parts.h"
#include "models/base/words.h"

enum { INDENT = 2, STATUS_COLUMN = 33, FOUND_COLUMN = 47 };

const InkedWords CLAIM_STANDINGS[] = {[CLAIM_CONFIRMED] = {INK_GOOD, "confirmed"},
                                      [CLAIM_NOT_MET] = {INK_BAD, "not met"},
                                      [CLAIM_EXPLAINED] = {INK_WARN, "explained"},
                                      [CLAIM_NOT_VERIFIED] = {INK_DIM, "not verified"}};

const char *claim_found_words(const Claim *claim)
{
    return words_intern("%s%s%s", claim->found ? claim->found : "",
                        claim->found && claim->remark ? "; " : "",
                        claim->remark ? claim->remark : "");
}

void report_text_claims(Page *page, const Inspection *inspection)
{
    if (inspection->claims->len > 0)
        page_heading(page, "Design claims");
    FOR_EACH (const Claim, claim, inspection->claims) {
        page_tab(page, INDENT);
        page_write(page, INK_PLAIN, "%-17s %s", claim->name, claim->claimed);
        page_tab(page, STATUS_COLUMN);
        page_write(page, CLAIM_STANDINGS[claim->status].ink, "%s",
                   CLAIM_STANDINGS[claim->status].words);
        page_paragraph(page, FOUND_COLUMN, INK_PLAIN, "%s", claim_found_words(claim));
    }
}
