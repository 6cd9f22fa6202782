/* Bandwidth against design: the model's, and that of any log. */
#include "inspector/report/bench/curve.h"
#include "inspector/report/bench/curves.h"
#include "inspector/report/lender/report.h"
#include "inspector/report/plan/plan.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { LEAST_PLOTTED_BYTES = 1 << 20 };

static void write_share(Doc *doc, double GBps, double design_GBps)
{
    doc_number_cell(doc, design_GBps);
    if (design_GBps > 0)
        doc_cell(doc, INK_BOLD, "%.1f%%", percent_of(GBps, design_GBps));
    else
        doc_number_cell(doc, NAN);
}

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

static void write_modelled(const LenderReport *report)
{
    Doc *doc = report->doc;
    const Inspection *inspection = report->inspection;
    doc_paragraph(
        doc,
        "Training jobs wait on all-reduce, the step in which GPUs pool their results. The table "
        "gives its bus bandwidth with messages of %s, as modelled on the fabric that was found.",
        words_bytes(BENCHMARK_BYTES));
    doc_table(doc, ">GPUs|>Modelled (GB/s)|>Design (GB/s)|>Share of design|What limits it");
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++) {
        const Benchmark *run = inspection_benchmark_at(inspection, i);
        doc_cell(doc, INK_PLAIN, "%s", words_number(run->gpus));
        doc_number_cell(doc, run->model.busbw_GBps);
        write_share(doc, benchmark_sustained_GBps(run), run->design_GBps);
        doc_cell(doc, INK_PLAIN, "%s%s", run->model.limit, phrase_drops(run));
    }
    doc_note(doc, "%s", planner_premise(report->planner));
    if (!report->now.cannot_start)
        write_plot(report);
}

static void write_measured(Doc *doc, const MeasuredRun *run)
{
    doc_heading(doc, "From a log: %s", measurement_title(run->measurement));
    doc_paragraph(doc, "%s From %s.", curve_origin(run->measurement), run->measurement->path);
    doc_table(doc,
              ">Size|>Measured (GB/s)|>Claim (GB/s)|>Share of claim|>Model (GB/s)|>Share of model");
    doc_cell(doc, INK_PLAIN, "%s", words_bytes(run->bytes));
    doc_number_cell(doc, run->busbw_GBps);
    write_share(doc, run->busbw_GBps, run->claim_GBps);
    write_share(doc, run->busbw_GBps, run->modelled_GBps);
    curves_verdicts(doc, &run->shape);
    doc_note(doc, "%s", run->premise);
}

void lender_benchmarks(const LenderReport *report)
{
    const Inspection *inspection = report->inspection;
    doc_section(report->doc, "Bandwidth");
    if (report->now.modelled)
        write_modelled(report);
    else
        doc_paragraph(report->doc, "%s", inspection->benchmarks.premise);
    for (unsigned i = 0; i < length_of(inspection->measured); i++)
        write_measured(report->doc, &g_array_index(inspection->measured, MeasuredRun, i));
}
