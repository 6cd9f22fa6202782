/* Links as lines between boxes, with a row of boxes for each tier. A host's adapters are one box.
 */
#pragma once

#include "inspector/report/map/model.h"

typedef struct {
    const char *name;
    unsigned row;  /* from the top */
    double across; /* its middle, from 0 to 1 */
    const Finding *finding;
    Presence presence;
} Box;

typedef struct {
    uint32_t boxes[2];
    const MapLink *link;
} Line;

typedef struct {
    GArray *boxes; /* of Box */
    GArray *lines; /* of Line */
    unsigned rows;
    unsigned widest; /* the most boxes in a row */
} Diagram;

/* `links` are indices, or NULL for all. One whose far end is not known gives a box and no line. */
Diagram diagram_new(const MapModel *model, const GArray *links);
void diagram_clear(Diagram *diagram);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagram, diagram_clear)

/* "F-02 miswired", "down" or "not read"; NULL for what is sound. Interned. */
const char *diagram_remark(const Finding *finding, Presence presence);

const char *diagram_colour(const Finding *finding, Presence presence);
