/* Bandwidth against design: the model's, and that of any log. */
#include "inspector/report/bench/curves.h"
#include "inspector/report/inspection/measured.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/report.h"
#include "inspector/report/plan/plan.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { LEAST_PLOTTED_BYTES = 1 << 20 };

static void write_plot(const LenderReport *report)
{
    const Planner *planner = report->planner;
    const MeasuredRun *run = report->now.run;
    const Predictor *now = &report->now.predictor;
    Curves curves = {
        .modelled = now,
        .repaired =
            report->steps->len > 0 && !report->after.cannot_start ? &report->after.predictor : NULL,
        .repairs = report->after.gpus == report->now.gpus
                       ? "at closing"
                       : words_intern("at closing, on %s", words_count(report->after.gpus, "GPU")),
        .measured = run ? run->measurement : NULL,
        .least_bytes = run ? MIN(measurement_row(run->measurement, 0)->bytes, LEAST_PLOTTED_BYTES)
                           : LEAST_PLOTTED_BYTES,
        .most_bytes = 2 * BENCHMARK_BYTES};
    const Claims *claims = &report->inspection->survey->evidence->papers.site.claims;
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        if (claims->bandwidth[i].gpus == report->now.gpus)
            curves.claim_GBps = claims->bandwidth[i].busbw_GBps;
    Predictor design = design_model_like(&planner->design, now);
    curves.design = &design;
    curves_plot(report->doc, &curves);
}

static void write_modelled(Page *page, const LenderReport *report)
{
    Doc *doc = report->doc;
    doc_paragraph(
        doc,
        "Training jobs wait on all-reduce, the step in which GPUs pool their results. The table "
        "gives its bus bandwidth with messages of %s, as modelled on the fabric that was found.",
        words_bytes(BENCHMARK_BYTES));
    report_benchmarks_table(page, report->inspection);
    doc_note(doc, "%s", planner_premise(report->planner));
    if (!report->now.cannot_start)
        write_plot(report);
}

void lender_benchmarks(const LenderReport *report)
{
    const Inspection *inspection = report->inspection;
    Page page = doc_page(report->doc, BLOCK_HEADING);
    doc_section(report->doc, "Bandwidth");
    if (report->now.modelled)
        write_modelled(&page, report);
    else
        doc_paragraph(report->doc, "%s", inspection->benchmarks.premise);
    measured_text(&page, inspection->measured);
}
