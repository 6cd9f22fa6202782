/* One grid as SVG that needs no style sheet. Its first cell is at the origin, and its labels are
 * above that and to the left. */
#pragma once

#include "inspector/report/map/grids.h"
#include "inspector/report/map/tiles.h"

typedef struct {
    int left; /* both are negative */
    int top;
    int width;
    int height;
} Bounds;

Bounds grid_bounds(const Grid *grid);
void grid_draw(GString *out, const MapModel *model, const Grid *grid);

/* "256 links (2 down)", or "512 links, 2 a cell unless numbered". Interned. */
const char *grid_caption(const MapModel *model, const Grid *grid);

/* Whether anything in it is marked. */
bool grid_is_marked(const MapModel *model, const Grid *grid);
