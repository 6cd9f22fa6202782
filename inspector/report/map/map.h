/* Pictures of an inspected fabric. Each appends to `out`. docs/reports.md says how to read them. */
#pragma once

#include "inspector/score/inspection.h"

/* A whole <section>, for a page that has the assets map*.css and map*.js. A click on any element
 * of that page with data-finding="F-02" lights that finding's links. */
void map_write_html(GString *out, const Inspection *inspection);

/* Whether the finding is about any link or device that the map could light. */
bool map_shows(const Finding *finding);

/* The same grids, on one sheet. */
void map_write_svg(GString *out, const Inspection *inspection);

/* Boxes and lines: a box for each switch or host, and a line for each cable. */
void map_write_dot(GString *out, const Inspection *inspection);
void map_write_drawio(GString *out, const Inspection *inspection);
