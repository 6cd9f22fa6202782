/* What is to be done before closing and after it, and what became of an earlier report's list. */
#include "inspector/report/inspection/since.h"
#include "inspector/report/lender/report.h"
#include "inspector/report/plan/plan.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { DAYS_AFTER_CLOSING = 60 };

static unsigned write_tasks(const LenderReport *report, bool before_closing)
{
    Doc *doc = report->doc;
    const GPtrArray *findings = report->inspection->findings;
    unsigned count = 0;
    FOR_EACH_POINTER (const Finding, finding, findings) {
        if (lender_is_condition(report, finding) != before_closing)
            continue;
        if (count++ == 0)
            doc_table(doc, "No.|Finding|What must be done");
        lender_label_cell(report, finding);
        doc_cell(doc, INK_PLAIN, "%s", phrase_finding(finding));
        doc_cell(doc, INK_PLAIN, "%s%s",
                 finding->rule->fix ? finding->rule->fix
                                    : "Close it to the inspector's satisfaction.",
                 !before_closing && finding_severity(finding) == SEVERITY_HIGH
                     ? " This is a high finding, and no closing condition covers it."
                     : "");
    }
    return count;
}

/* Re-verification counts these against a condition, so the first report must too. */
static void write_waived(const LenderReport *report)
{
    const GArray *rulings = report->inspection->judgement.rulings;
    FOR_EACH (const Ruling, ruling, rulings) {
        if (!ruling->waiver || ruling->items->len == 0)
            continue;
        const char *rule = g_array_index(ruling->items, SetAside, 0).rule->check->id;
        if (closing_has_rule(report->closing, rule))
            doc_bullet(
                report->doc,
                "A waiver does not satisfy a closing condition, so %s of %s must be repaired too.",
                words_count(ruling->items->len, "waived item"), rule);
    }
}

static void write_bandwidth(const LenderReport *report)
{
    const Since *since = report->inspection->since;
    DesignFigure design = since_design_figure(since ? &since->earlier : NULL, report->inspection);
    double share = report->closing->bandwidth_share;
    doc_bullet(report->doc,
               "A measured all-reduce on %s must reach %.10g%% of design%s. A modelled figure does "
               "not count.",
               design.gpus ? words_count(design.gpus, "GPU") : "the whole cluster", 100 * share,
               design.gpus ? words_intern(": %.2f GB/s, by %s", share * design.busbw_GBps,
                                          design_figure_origin(design))
                           : ", but there is no design figure yet");
}

void lender_conditions(const LenderReport *report)
{
    Doc *doc = report->doc;
    doc_section(doc, "Conditions");
    doc_heading(doc, "Before closing");
    doc_paragraph(
        doc, "%s Each must be verified again before funds are released.",
        length_of(report->closing->rules) > 0
            ? "The conditions are those of the declared closing package."
            : "No closing package names findings, so the conditions are the high findings.");
    if (write_tasks(report, true) == 0)
        doc_paragraph(doc, "No finding has to be repaired before closing.");
    write_waived(report);
    if (report->closing->bandwidth_share > 0)
        write_bandwidth(report);
    const char *undelivered = inspection_delivery_objection(report->after.inspection);
    if (undelivered)
        doc_add(doc, BLOCK_BULLET, INK_BOLD, "The cluster must also be shown to deliver: %s%s.",
                report->steps->len > 0 ? "even after those repairs, " : "", undelivered);
    const Since *since = report->inspection->since;
    if (since && since->status != CONDITION_MET)
        doc_add(doc, BLOCK_BULLET, INK_BOLD,
                "Re-verification does not show the conditions to be met. The Re-verification "
                "section says why.");
    const Score *after = &report->after.inspection->score;
    if (after->result == RESULT_FAIL)
        doc_add(doc, BLOCK_BULLET, INK_BOLD, "%s the fabric would still fail, since %s.",
                lender_projects_all(report)
                    ? "These conditions are not enough. With them met"
                    : "Not every condition can be projected. With the others met",
                after->reason);
    if (report->inspection->score.result == RESULT_INCOMPLETE)
        doc_bullet(doc, "The inspection is incomplete, so this list may be too. The scope says "
                        "what evidence is lacking.");
    doc_heading(doc, "Within %d days of closing", DAYS_AFTER_CLOSING);
    if (write_tasks(report, false) == 0)
        doc_paragraph(doc, "Nothing.");
    Page page = doc_page(doc, BLOCK_HEADING);
    projections_text(&page, report->projections);
    FOR_EACH_POINTER (const char, note, report->planner->notes)
        doc_note(doc, "%s", note);
}

void lender_since(const LenderReport *report)
{
    if (report->inspection->since)
        doc_section(report->doc, "Re-verification");
    Page page = doc_page(report->doc, BLOCK_HEADING);
    since_text(&page, report->inspection, report->all);
}
