/* The first page: two sentences, a few figures and the layers. */
#include "inspector/report/inspection/since.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/report.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { FINDINGS_NAMED = 3 };

static const char *standing_sentence(const LenderReport *report)
{
    static const char *const VERBS[] = {"passes", "passes with conditions",
                                        "cannot be graded in full", "fails", "gets no verdict"};
    const Score *now = &report->inspection->score;
    const Score *after = &report->after.inspection->score;
    const char *reason = now->reason && !g_str_has_suffix(now->reason, "to close")
                             ? words_intern(" (%s)", now->reason)
                             : "";
    const char *subject = words_intern("%s %s%s", report->doc->title, VERBS[now->result], reason);
    if (now->out_of == 0)
        return words_intern("%s, and has no score.", subject);
    if (now->out_of < FULL_SCORE)
        return words_intern("%s, and has no score out of %d: %s.", subject, FULL_SCORE,
                            phrase_points(now));
    return words_intern(
        "%s: its fabric scores %s%u out of %u%s.", subject,
        now->result == RESULT_INCOMPLETE ? "at most " : "", now->total, now->out_of,
        report->steps->len > 0
            ? words_intern(", and a projected %u %s%s", after->total,
                           lender_projects_all(report)
                               ? "once the closing conditions are met"
                               : "counting only the closing repairs whose effect can be projected",
                           after->result == RESULT_FAIL ? ", which still fails" : "")
            : "");
}

static GPtrArray *high_findings(const Inspection *inspection)
{
    GPtrArray *summaries = g_ptr_array_new();
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        if (finding_severity(finding) == SEVERITY_HIGH)
            g_ptr_array_add(summaries, (gpointer)phrase_finding(finding));
    return summaries;
}

static const char *substance_sentence(const LenderReport *report)
{
    g_autoptr(GPtrArray) high = high_findings(report->inspection);
    const char *findings = high->len > 0 ? words_intern("the fabric has %s: %s",
                                                        words_count(high->len, "high finding"),
                                                        words_list(high, FINDINGS_NAMED))
                                         : "no high finding was made";
    if (!report->now.modelled)
        return words_intern("Its bandwidth could not be modelled, and %s.", findings);
    const FabricState *now = &report->now;
    if (now->cannot_start)
        return words_intern("No job can start on it, and %s.", findings);
    return words_intern("A job on %s%s gets a modelled %.1f%% of the design bandwidth%s, and %s.",
                        words_count(now->gpus, "GPU"),
                        report->planner->job_model.gpus_declared ? "" : " (an assumed count)",
                        percent_of(now->busbw_GBps, now->design_GBps),
                        now->run ? words_intern(" (%s)", fabric_state_log_words(now)) : "",
                        findings);
}

static void write_score(Doc *doc, const char *label, const Score *score)
{
    bool whole = score->out_of == FULL_SCORE;
    doc_figure(doc, result_ink(score->result), label, whole ? phrase_points(score) : "No score",
               whole ? phrase_result(score->result) : phrase_score(score));
}

static void write_figures(const LenderReport *report)
{
    Doc *doc = report->doc;
    const Inspection *inspection = report->inspection;
    write_score(doc, "Score as inspected", &inspection->score);
    if (report->steps->len > 0)
        write_score(doc, "Projected at closing", &report->after.inspection->score);
    const Since *since = inspection->since;
    if (since && since->conditions->len > 0)
        doc_figure(doc, CONDITION_INKS[since->status], "Closing conditions",
                   CONDITION_WORDS[since->status], "on re-verification");
    if (report->now.modelled) {
        const FabricState *now = &report->now;
        double GBps = fabric_state_least_GBps(now);
        doc_figure(doc, GBps >= FULL_SERVICE_SHARE * now->design_GBps ? INK_GOOD : INK_WARN,
                   "Bandwidth", words_intern("%.1f%%", percent_of(GBps, now->design_GBps)),
                   words_intern("of design, %s", GBps < now->busbw_GBps ? "in a log" : "modelled"));
    }
    unsigned counts[SEVERITY_LOW + 1] = {0};
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        counts[finding_severity(finding)]++;
    doc_figure(doc, counts[SEVERITY_HIGH] ? INK_BAD : INK_PLAIN, "Findings",
               words_number(inspection->findings->len),
               words_intern("%u high, %u medium, %u low", counts[0], counts[1], counts[2]));
}

void lender_verdict(const LenderReport *report)
{
    Doc *doc = report->doc;
    const Inspection *inspection = report->inspection;
    const Score *score = &inspection->score;
    doc_add(doc, BLOCK_LEAD, INK_PLAIN, "%s %s", standing_sentence(report),
            substance_sentence(report));
    write_figures(report);
    if (!judgement_is_empty(&inspection->judgement))
        doc_add(doc, BLOCK_PARAGRAPH, INK_BOLD,
                "Without the inspector's exclusions, waivers and own findings: %s.",
                phrase_score(&inspection->unjudged_score));
    doc_section(doc, "Score");
    Page page = doc_page(doc, BLOCK_HEADING);
    report_layers_table(&page, inspection);
    doc_cell(doc, INK_BOLD, "Total");
    doc_cell(doc, INK_BOLD, "%s", score->out_of == FULL_SCORE ? phrase_points(score) : DOC_DASH);
    doc_cell(doc, result_ink(score->result), "%s", phrase_result(score->result));
    doc_cell(doc, INK_PLAIN, "%s",
             score->reason ? score->reason : "all requirements for a pass are met");
    const Rules *rules = inspection->survey->rules;
    doc_note(
        doc,
        "To pass, a fabric needs %u points, no high finding and %g%% of the design bandwidth. "
        "Bandwidth itself earns no points. The fabric fails if its total is under %u or any layer "
        "is under %u. Each layer also has its own result: it passes at %u and fails under %u.",
        rules->total.pass, 100 * rules->least_bandwidth, rules->total.conditions,
        rules->wrecked_layer, rules->layer.pass, rules->layer.conditions);
    if (score_weights_words(rules))
        doc_note(doc, "%s", score_weights_words(rules));
}
