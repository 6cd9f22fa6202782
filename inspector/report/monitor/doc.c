#include "inspector/report/monitor/monitor.h"

#include "inspector/report/html/plot.h"
#include "models/base/words.h"

static bool is_share(const Covenant *covenant)
{
    return g_str_equal(covenant->unit, "share");
}

const char *monitor_value_words(const Covenant *covenant, double value)
{
    if (!is_share(covenant))
        return words_intern("%.0f %s", value, covenant->unit);
    /* Rounded to the worse side, so that one bad link among many still shows. */
    double hundredths = covenant->is_floor ? floor(1e4 * value + 1e-9) : ceil(1e4 * value - 1e-9);
    return words_intern("%g%%", fabs(hundredths) / 100);
}

/* The line breaks where the evidence does. */
static void plot_shares(Doc *doc, const char *title, const char *label, Pen pen,
                        const GArray *series, int64_t max_gap_s)
{
    Plot plot = {.title = title, .y_label = label, .x_scale = SCALE_DATES, .y_scale = SCALE_LINEAR};
    plot_line(&plot, pen, pen == PEN_MEASURED ? "Each run" : "At each snapshot");
    double limit = NAN;
    for (unsigned i = 0; i < series->len; i++) {
        const MetricPoint *point = point_at(series, i);
        if (i > 0 && point->taken - point[-1].taken > max_gap_s)
            plot_point(&plot, NAN, NAN);
        plot_point(&plot, (double)point->taken, 100 * point->value);
        limit = point->state == POINT_UNKNOWN ? limit : point->limit;
    }
    plot_limit(&plot, 100 * limit, words_intern("Limit, %.10g%%", 100 * limit));
    plot_finish(&plot, doc);
}

Doc *monitor_doc(const Monitoring *monitoring, const char *title, bool all)
{
    Doc *doc =
        doc_new("Covenant report", title, monitor_basis_words(monitoring), monitoring->simulated);
    Page page = doc_page(doc, BLOCK_SECTION);
    int64_t max_gap_s = (int64_t)monitoring->rules->covenants.max_gap_s;
    monitor_text_verdict(&page, monitoring, "Result");
    doc_section(doc, "Covenants");
    monitor_timeline_doc(doc, monitoring);
    for (const Covenant *covenant = monitoring->covenants;
         covenant < monitoring->covenants + COVENANT_COUNT; covenant++) {
        bool of_runs = covenant == &monitoring->covenants[COVENANT_RESULT];
        if (is_share(covenant))
            plot_shares(doc, covenant->title,
                        of_runs ? "Share of design (%)" : "Share of links (%)",
                        of_runs ? PEN_MEASURED : PEN_MODEL, covenant->series, max_gap_s);
    }
    plot_shares(doc, "Modelled bandwidth (no covenant)", "Share of design (%)", PEN_MODEL,
                monitoring->modelled, max_gap_s);
    monitor_text_events(&page, monitoring, all);
    return doc;
}
