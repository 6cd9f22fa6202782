/* How faults look: a shape for the kind and a colour for the severity, so that either tells them
 * from a sound link. */
#pragma once

#include "inspector/report/map/model.h"

enum { CELL_PX = 13 };

typedef struct {
    const char *path; /* SVG moves from the top left corner of a cell */
    const char *colour;
} Mark;

extern const Mark MARK_SOUND;

/* `finding` may be NULL. */
Mark mark_for(const Finding *finding, Presence presence);
void mark_write(GString *out, Mark mark, int x, int y);

typedef struct {
    Mark mark;
    const char *text;       /* interned */
    const Finding *finding; /* or NULL */
} LegendEntry;

/* An array of LegendEntry: each mark that the map uses. The caller unrefs it. */
GArray *marks_legend(const MapModel *model);

#define MARKS_KEY                                                                                  \
    "A mark beside a name is a finding on the whole switch. An empty cell has no link."
