#include "inspector/report/html/plot.h"

#include "inspector/report/html/writer.h"
#include "models/base/calendar.h"
#include "models/base/words.h"

#include <math.h>

/* Lines are drawn WIDTH wide and then stretched. Text and markers are placed by percentage. */
enum { WIDTH = 1000, HEIGHT = 220, TICK_DROP = 17 };

static const char *const PENS[] = {"design", "model", "measured", "repaired", "faint", "limit"};

typedef struct {
    double x, y; /* both are NaN at a break */
} Point;

typedef struct {
    Pen pen;
    const char *label;
    GArray *points;
    double level; /* of a limit, which has no points; otherwise NaN */
} Trace;

static void trace_clear(gpointer trace)
{
    g_array_unref(((Trace *)trace)->points);
}

static Trace *trace_at(const Plot *plot, unsigned index)
{
    return &g_array_index(plot->traces, Trace, index);
}

static Point point_of(const Trace *trace, unsigned index)
{
    return index < trace->points->len ? g_array_index(trace->points, Point, index)
                                      : (Point){NAN, NAN};
}

void plot_line(Plot *plot, Pen pen, const char *label)
{
    if (!plot->traces) {
        plot->traces = g_array_new(FALSE, FALSE, sizeof(Trace));
        g_array_set_clear_func(plot->traces, trace_clear);
    }
    Trace trace = {pen, words_keep(label), g_array_new(FALSE, FALSE, sizeof(Point)), NAN};
    g_array_append_val(plot->traces, trace);
}

void plot_point(Plot *plot, double x, double y)
{
    GArray *points = trace_at(plot, plot->traces->len - 1)->points;
    bool held = scale_holds(plot->x_scale, x) && scale_holds(plot->y_scale, y);
    Point point = {held ? x : NAN, held ? y : NAN};
    if (held || points->len > 0)
        g_array_append_val(points, point);
}

void plot_limit(Plot *plot, double y, const char *label)
{
    if (!scale_holds(plot->y_scale, y))
        return;
    for (unsigned i = 0; plot->traces && i < plot->traces->len; i++)
        if (trace_at(plot, i)->level == y)
            return;
    plot_line(plot, PEN_LIMIT, label);
    trace_at(plot, plot->traces->len - 1)->level = y;
}

static bool fit_axes(const Plot *plot, Axis *x, Axis *y)
{
    Point least = {NAN, NAN};
    Point most = {NAN, NAN};
    for (unsigned i = 0; plot->traces && i < plot->traces->len; i++) {
        const Trace *trace = trace_at(plot, i);
        for (unsigned p = 0; p <= trace->points->len; p++) {
            Point point = p < trace->points->len ? point_of(trace, p) : (Point){NAN, trace->level};
            least = (Point){fmin(least.x, point.x), fmin(least.y, point.y)};
            most = (Point){fmax(most.x, point.x), fmax(most.y, point.y)};
        }
    }
    if (isnan(least.x))
        return false;
    *x = axis_fit(plot->x_scale, least.x, most.x);
    *y = axis_fit(plot->y_scale, least.y, most.y);
    return true;
}

static double height_of(const Axis *y, double value)
{
    return HEIGHT * (1 - axis_place(y, value));
}

void plot_write_x_ticks(GString *out, const Axis *axis, unsigned height)
{
    for (unsigned i = 0; i < axis->tick_count; i++) {
        double at = 100 * axis_place(axis, axis->ticks[i].value);
        html_write(out,
                   "<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%u\"/><text "
                   "class=\"x%s\" x=\"%.2f%%\" y=\"%u\">%s</text>",
                   at, at, height + 4, i % 2 && axis->tick_count > 4 ? " spare" : "", at,
                   height + TICK_DROP, axis->ticks[i].label);
    }
}

const char *plot_dates_label(const Axis *axis)
{
    return words_intern("%s to %s (UTC)", moment_date((Moment)axis->low),
                        moment_date((Moment)axis->high));
}

static void write_y_ticks(GString *out, const Axis *axis)
{
    for (unsigned i = 0; i < axis->tick_count; i++) {
        double at = height_of(axis, axis->ticks[i].value);
        html_write(out,
                   "<line class=\"%s\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/><text class=\"y\" "
                   "x=\"-7\" y=\"%.1f\">%s</text>",
                   i ? "grid" : "base", at, at, at + 4, axis->ticks[i].label);
    }
}

static void write_line(GString *out, const Plot *plot, const Trace *trace, const Axis *x,
                       const Axis *y)
{
    html_write(out, "<path class=\"%s\" d=\"", PENS[trace->pen]);
    if (!isnan(trace->level))
        html_write(out, "M0 %.1fH%d", height_of(y, trace->level), WIDTH);
    for (unsigned i = 0; i < trace->points->len; i++) {
        Point point = point_of(trace, i);
        bool joined = i > 0 && !isnan(point_of(trace, i - 1).x);
        if (!isnan(point.x))
            html_write(out, "%s%.1f%s%.1f",
                       !joined         ? "M"
                       : plot->stepped ? "H"
                                       : "L",
                       WIDTH * axis_place(x, point.x), joined && plot->stepped ? "V" : " ",
                       height_of(y, point.y));
    }
    html_write(out, "\"/>\n");
}

/* Measurements and steps get markers, and so does a point with no neighbour, which no line would
 * show. */
static void write_markers(GString *out, const Plot *plot, const Trace *trace, const Axis *x,
                          const Axis *y)
{
    for (unsigned i = 0; i < trace->points->len; i++) {
        Point point = point_of(trace, i);
        bool alone = isnan(point_of(trace, i + 1).x) && (i == 0 || isnan(point_of(trace, i - 1).x));
        if (!isnan(point.x) && (alone || plot->stepped || trace->pen == PEN_MEASURED))
            html_write(out, "<circle class=\"%s\" cx=\"%.2f%%\" cy=\"%.1f\" r=\"2.5\"/>",
                       PENS[trace->pen], 100 * axis_place(x, point.x), height_of(y, point.y));
    }
}

static void write_key(GString *out, const Plot *plot)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    html_write(out, "<ul class=\"key\">");
    FOR_EACH (const Trace, trace, plot->traces) {
        if ((trace->points->len == 0 && isnan(trace->level)) ||
            !g_hash_table_add(listed, (gpointer)trace->label))
            continue;
        html_write(out, "<li><svg width=\"28\" height=\"10\"><path class=\"%s\" d=\"M0 5H28\"/>",
                   PENS[trace->pen]);
        if (trace->pen == PEN_MEASURED)
            html_write(out, "<circle class=\"measured\" cx=\"14\" cy=\"5\" r=\"2.5\"/>");
        html_write(out, "</svg>%s</li>", trace->label);
    }
    html_write(out, "</ul>");
}

static void write_plot(GString *out, const Plot *plot, const Axis *x, const Axis *y)
{
    html_write(out,
               "<figure class=\"plot\"><figcaption>%s</figcaption><p class=\"y\">%s</p>\n<div "
               "class=\"frame\"><svg width=\"100%%\" height=\"%d\" role=\"img\" aria-label=\"%s\">",
               plot->title, plot->y_label, HEIGHT, plot->title);
    plot_write_x_ticks(out, x, HEIGHT);
    write_y_ticks(out, y);
    html_write(out, "\n<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n", WIDTH, HEIGHT);
    FOR_EACH (Trace, trace, plot->traces)
        write_line(out, plot, trace, x, y);
    html_write(out, "</svg>");
    FOR_EACH (Trace, each, plot->traces)
        write_markers(out, plot, each, x, y);
    html_write(out, "</svg></div>\n<p class=\"x\">%s</p>",
               x->scale == SCALE_DATES ? plot_dates_label(x) : plot->x_label);
    write_key(out, plot);
    html_write(out, "</figure>\n");
}

bool plot_finish(Plot *plot, Doc *doc)
{
    Axis x;
    Axis y;
    bool has_points = fit_axes(plot, &x, &y);
    if (has_points)
        write_plot(doc_drawing(doc), plot, &x, &y);
    g_clear_pointer(&plot->traces, g_array_unref);
    return has_points;
}
