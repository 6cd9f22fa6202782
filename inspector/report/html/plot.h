/* A line plot in SVG. It takes the width that it is given, and its type keeps its size. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "inspector/report/html/axis.h"

/* Each differs from the others in dash or marker as well as in colour. */
typedef enum { PEN_DESIGN, PEN_MODEL, PEN_MEASURED, PEN_REPAIRED, PEN_FAINT, PEN_LIMIT } Pen;

typedef struct {
    const char *title;
    const char *x_label, *y_label; /* with their units; an axis of dates labels itself */
    Scale x_scale, y_scale;
    bool stepped;   /* a value holds until the next point */
    GArray *traces; /* private */
} Plot;

/* Starts a line, which the points then extend. Lines with one label share an entry in the key. */
void plot_line(Plot *plot, Pen pen, const char *label);

/* A point that a scale cannot hold, such as NaN, breaks the line. */
void plot_point(Plot *plot, double x, double y);

/* A level across the whole plot. Nothing, if the scale cannot hold it. */
void plot_limit(Plot *plot, double y, const char *label);

/* Adds the plot to the document, and frees its lines. False, with nothing added, if it has no
 * point. */
bool plot_finish(Plot *plot, Doc *doc);

/* The labels under a drawing whose x axis this is, and their lines across it. */
void plot_write_x_ticks(GString *out, const Axis *axis, unsigned height);

/* What to call an axis of dates: "2026-09-08 to 2026-10-08 (UTC)". Interned. */
const char *plot_dates_label(const Axis *axis);
