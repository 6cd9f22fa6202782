/* The findings: in brief for the lender, and item by item for whoever repairs them. */
#include "inspector/report/doc/listing.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/report.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { ITEMS_LISTED = 40 };

static const Ink SEVERITY_INKS[] = {INK_BAD, INK_WARN, INK_PLAIN};

void lender_findings(const LenderReport *report)
{
    Doc *doc = report->doc;
    const GPtrArray *findings = report->inspection->findings;
    doc_section(doc, "Findings");
    if (findings->len == 0) {
        doc_paragraph(doc, "None, in what could be checked.");
        return;
    }
    doc_table(doc, "No.|Severity|Finding|Why it matters|Fix");
    FOR_EACH_POINTER (const Finding, finding, findings) {
        const Rule *rule = finding->rule;
        lender_label_cell(report, finding);
        doc_cell(doc, SEVERITY_INKS[finding_severity(finding)], "%s",
                 SEVERITY_NAMES[finding_severity(finding)]);
        doc_cell(doc, INK_BOLD, "%s", phrase_finding(finding));
        DOC_CELLS(doc, rule->why ? rule->why : "The inspector's own finding: see its detail.",
                  rule->fix ? rule->fix : DOC_DASH);
    }
}

void lender_items(const LenderReport *report)
{
    Doc *doc = report->doc;
    const GPtrArray *findings = report->inspection->findings;
    Page page = doc_page(doc, BLOCK_HEADING);
    if (findings->len > 0)
        doc_section(doc, "Findings in detail");
    FOR_EACH_POINTER (const Finding, finding, findings) {
        const Rule *rule = finding->rule;
        doc_heading(doc, "%s: %s", finding_label(finding), phrase_finding(finding));
        doc_note(doc, "%s, less %s. Severity %s, by the rule %s.", LAYER_TITLES[rule->layer],
                 words_count(finding->points, "point"), SEVERITY_NAMES[finding_severity(finding)],
                 rule->check->id);
        FOR_EACH_POINTER (const char, note, finding->notes)
            doc_paragraph(doc, "%s", note);
        lender_history(report, finding);
        report_text_items(&page, finding, report->all ? LIST_ALL : ITEMS_LISTED);
    }
}
