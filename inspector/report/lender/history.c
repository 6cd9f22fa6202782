/* Errors and light over time, at the ports of a finding. */
#include "inspector/checks/high_ber.h"
#include "inspector/checks/light.h"
#include "inspector/report/html/plot.h"
#include "inspector/report/lender/report.h"
#include "models/base/words.h"

enum { MOST_LINES = 40 };

typedef struct {
    CheckTrait trait; /* of the findings that it bears on */
    const char *title, *label;
    Scale scale;
    int worse; /* the way in which it gets so: 1 or -1 */
    Series (*history)(const Survey *survey, PortId port);
    double (*limit)(const Survey *survey, PortId port);
    const char *unit;
} Gauge;

static Series light_history(const Survey *survey, PortId port)
{
    return history_series(survey->evidence->history, SERIES_RX_POWER_DBM, port);
}

static const Gauge GAUGES[] = {{TRAIT_PLOTS_ERRORS, "Bit errors over time",
                                "Raw bit error ratio since the snapshot before", SCALE_DECADES, 1,
                                high_ber_history, high_ber_raw_limit, ""},
                               {TRAIT_PLOTS_LIGHT, "Receive power over time", "Weakest lane (dBm)",
                                SCALE_LINEAR, -1, light_history, light_least_dbm, " dBm"}};

typedef struct {
    const Place *place;
    Series series;
    double badness; /* of its last reading */
} PortSeries;

static int worst_first(gconstpointer a, gconstpointer b)
{
    double x = ((const PortSeries *)a)->badness;
    double y = ((const PortSeries *)b)->badness;
    return (x < y) - (x > y);
}

/* Of each item, the end that reads worst. */
static GArray *series_of(const Survey *survey, const Finding *finding, const Gauge *gauge)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(PortSeries));
    FOR_EACH (const Item, item, finding->items) {
        PortSeries worst = {.badness = -INFINITY};
        for (const Place *place = item->places; place < item->places + item->place_count; place++) {
            if (place->layout != survey->layout || place->id == NO_ID)
                continue;
            Series series = gauge->history(survey, place->id);
            double badness =
                series.length > 1 ? gauge->worse * series.values[series.length - 1] : NAN;
            if (badness > worst.badness)
                worst = (PortSeries){place, series, badness};
        }
        if (worst.place)
            g_array_append_val(lines, worst);
    }
    g_array_sort(lines, worst_first);
    return lines;
}

static void plot_gauge(const LenderReport *report, const Finding *finding, const Gauge *gauge)
{
    const Survey *survey = report->inspection->survey;
    g_autoptr(GArray) lines = series_of(survey, finding, gauge);
    unsigned shown = MIN(lines->len, MOST_LINES);
    Plot plot = {.title = words_intern("%s: %s", finding_label(finding), gauge->title),
                 .y_label = gauge->label,
                 .x_scale = SCALE_DATES,
                 .y_scale = gauge->scale};
    const char *others =
        shown < lines->len ? words_intern("The next %u of %s", shown - 1, words_number(lines->len))
                           : words_count(shown - 1, "other port");
    for (unsigned i = shown; i-- > 0;) {
        const PortSeries *line = &g_array_index(lines, PortSeries, i);
        plot_line(&plot, i ? PEN_FAINT : PEN_MODEL,
                  i ? others
                    : words_intern("%s%s", shown > 1 ? "Worst now: " : "", line->place->label));
        for (size_t p = 0; p < line->series.length; p++)
            plot_point(&plot, line->series.times[p], line->series.values[p]);
    }
    for (unsigned i = 0; i < shown; i++) {
        double limit = gauge->limit(survey, g_array_index(lines, PortSeries, i).place->id);
        plot_limit(&plot, limit, words_intern("Limit, %.3g%s", limit, gauge->unit));
    }
    plot_finish(&plot, report->doc);
}

void lender_history(const LenderReport *report, const Finding *finding)
{
    for (size_t i = 0; i < G_N_ELEMENTS(GAUGES); i++)
        if (finding_has_trait(finding, GAUGES[i].trait))
            plot_gauge(report, finding, &GAUGES[i]);
}
