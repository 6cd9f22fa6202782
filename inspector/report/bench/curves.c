#include "inspector/report/bench/curves.h"

#include "inspector/bandwidth/benchmarks.h"
#include "inspector/report/bench/curve.h"
#include "inspector/report/html/plot.h"
#include "models/base/words.h"
#include "models/nccl/supply.h"

double curves_modelled_GBps(const Predictor *predictor, double bytes)
{
    return predictor ? supply_busbw_GBps(predictor, bytes, predictor_at(predictor, bytes).time_s)
                     : NAN;
}

static double plotted_design_GBps(const Curves *curves, double bytes)
{
    const Predictor *job = curves->modelled;
    if (curves->design || !job)
        return curves_modelled_GBps(curves->design, bytes);
    Predictor ideal = predictor_healthy(job);
    return curves_modelled_GBps(&ideal, bytes);
}

static double measured_GBps(const Measurement *log, uint64_t bytes)
{
    FOR_EACH (const MeasuredRow, row, log->rows)
        if (row->bytes == bytes)
            return measurement_busbw_GBps(log, bytes, row->time_s[0]);
    return NAN;
}

/* `predictor` is NULL for the design. */
static void plot_model(Plot *plot, const Curves *curves, const Predictor *predictor)
{
    const Measurement *log = curves->measured;
    uint64_t least = curves->most_bytes ? curves->least_bytes : measurement_row(log, 0)->bytes;
    uint64_t most = curves->most_bytes ? curves->most_bytes : measurement_last_row(log)->bytes;
    if (least == most) { /* or there would be no line */
        least = MAX(least / 2, 1);
        most *= 2;
    }
    for (uint64_t bytes = least;; bytes = MIN(2 * bytes, most)) {
        plot_point(plot, (double)bytes,
                   predictor ? curves_modelled_GBps(predictor, (double)bytes)
                             : plotted_design_GBps(curves, (double)bytes));
        if (bytes == most)
            return;
    }
}

/* A model that equals the ideal may be of no fabric at all, as when a log's hosts are not known. */
static bool shows_faults(const Predictor *job)
{
    Predictor ideal = predictor_healthy(job);
    return curves_modelled_GBps(job, BENCHMARK_BYTES) !=
           curves_modelled_GBps(&ideal, BENCHMARK_BYTES);
}

void curves_plot(Doc *doc, const Curves *curves)
{
    const Predictor *job = curves->modelled;
    const Measurement *log = curves->measured;
    Plot plot = {.title =
                     words_intern("Bandwidth by message size: %s",
                                  job ? words_intern("%s on %s", COLLECTIVE_NAMES[job->collective],
                                                     words_count(predictor_ranks(job), "GPU"))
                                      : measurement_title(log)),
                 .x_label = "Message size (logarithmic)",
                 .y_label = "Bus bandwidth (GB/s)",
                 .x_scale = SCALE_BYTES,
                 .y_scale = SCALE_FROM_ZERO};
    if (job) {
        plot_line(&plot, PEN_DESIGN,
                  curves->design ? "Design, modelled"
                                 : "Ideal: healthy and never blocking, modelled");
        plot_model(&plot, curves, NULL);
        plot_line(&plot, PEN_MODEL, shows_faults(job) ? "As it is, modelled" : "Modelled");
        plot_model(&plot, curves, job);
    }
    if (curves->repaired) {
        plot_line(&plot, PEN_REPAIRED, words_intern("Modelled %s", curves->repairs));
        plot_model(&plot, curves, curves->repaired);
    }
    if (log)
        plot_line(&plot, PEN_MEASURED,
                  log->modelled ? "In the log, which ibtwin modelled"
                                : words_intern("Measured: %s", log->path));
    for (unsigned i = 0; log && i < log->rows->len; i++) {
        const MeasuredRow *row = measurement_row(log, i);
        plot_point(&plot, (double)row->bytes,
                   measurement_busbw_GBps(log, row->bytes, row->time_s[0]));
    }
    if (curves->claim_GBps > 0)
        plot_limit(&plot, curves->claim_GBps,
                   words_intern("The borrower's claim, %g GB/s", curves->claim_GBps));
    plot_finish(&plot, doc);
}

/* Small messages get thousandths of a GB/s. */
static void write_GBps(Doc *doc, double GBps)
{
    if (GBps > 0 && GBps < 1)
        doc_cell(doc, INK_PLAIN, "%.*f", 1 - (int)floor(log10(GBps)), GBps);
    else
        doc_number_cell(doc, GBps);
}

void curves_table(Doc *doc, const Curves *curves, const GArray *sizes)
{
    const Measurement *log = curves->measured;
    doc_table(doc, words_intern(">Size|>%s (GB/s)|>Modelled (GB/s)%s%s",
                                curves->design ? "Design" : "Ideal",
                                !log            ? ""
                                : log->modelled ? "|>In the log (GB/s)"
                                                : "|>Measured (GB/s)",
                                curves->repaired ? "|>Modelled after repair (GB/s)" : ""));
    unsigned rows = sizes ? sizes->len : log ? log->rows->len : 0;
    for (unsigned i = 0; i < rows; i++) {
        uint64_t bytes = sizes ? g_array_index(sizes, uint64_t, i) : measurement_row(log, i)->bytes;
        doc_cell(doc, INK_PLAIN, "%s", words_bytes(bytes));
        write_GBps(doc, plotted_design_GBps(curves, (double)bytes));
        write_GBps(doc, curves_modelled_GBps(curves->modelled, (double)bytes));
        if (log)
            write_GBps(doc, measured_GBps(log, bytes));
        if (curves->repaired)
            write_GBps(doc, curves_modelled_GBps(curves->repaired, (double)bytes));
    }
}

void curves_verdicts(Doc *doc, const CurveShape *shape)
{
    Page page = doc_page(doc, BLOCK_HEADING);
    curve_shape_table(&page, shape);
}

const Measurement *curves_find_log(const GPtrArray *logs, const Predictor *job)
{
    const Measurement *latest = NULL;
    FOR_EACH_POINTER (const Measurement, log, logs)
        if (log->collective == job->collective && log->ranks == predictor_ranks(job) &&
            (!latest || log->taken >= latest->taken))
            latest = log;
    return latest;
}
