/* The findings: in brief for the lender, and item by item for whoever repairs them. */
#include "inspector/report/lender/report.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { ITEMS_LISTED = 40 };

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
        doc_cell(doc, SEVERITY_INKS[rule->severity], "%s", SEVERITY_NAMES[rule->severity]);
        doc_cell(doc, INK_BOLD, "%s", phrase_finding(finding));
        doc_cell(doc, INK_PLAIN, "%s",
                 rule->why ? rule->why : "The inspector's own finding: see its detail.");
        doc_cell(doc, INK_PLAIN, "%s", rule->fix ? rule->fix : "–");
    }
}

static void write_items(const LenderReport *report, const Finding *finding)
{
    Doc *doc = report->doc;
    unsigned listed = report->all ? finding->items->len : MIN(finding->items->len, ITEMS_LISTED);
    bool inferred = finding_is_inferred(finding);
    doc_table(doc, "Item|What was found");
    for (unsigned i = 0; i < listed; i++) {
        const Item *item = finding_item(finding, i);
        doc_cell(doc, INK_PLAIN, "%s%s", item->subject,
                 item->inferred && !inferred ? " (inferred)" : "");
        doc_cell(doc, INK_PLAIN, "%s%s", item->detail ? item->detail : "",
                 item->suspect ? words_intern(". Suspect %s.", item->suspect) : "");
    }
    if (listed < finding->items->len)
        doc_note(doc, "And %s more, which --all lists.",
                 words_number(finding->items->len - listed));
}

void lender_items(const LenderReport *report)
{
    Doc *doc = report->doc;
    const GPtrArray *findings = report->inspection->findings;
    if (findings->len > 0)
        doc_section(doc, "Findings in detail");
    FOR_EACH_POINTER (const Finding, finding, findings) {
        const Rule *rule = finding->rule;
        doc_heading(doc, "%s: %s", finding_label(finding), phrase_finding(finding));
        doc_note(doc, "%s, less %s. Severity %s, by the rule %s.", LAYER_TITLES[rule->layer],
                 words_count(finding->points, "point"), SEVERITY_NAMES[rule->severity],
                 rule->check->id);
        FOR_EACH_POINTER (const char, note, finding->notes)
            doc_paragraph(doc, "%s", note);
        lender_history(report, finding);
        write_items(report, finding);
    }
}
