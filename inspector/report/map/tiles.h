/* One grid, and cutting it into pieces that fit a page. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *label;
    uint32_t device; /* the switch whose finding is marked beside the label, or NO_ID */
} Heading;

typedef struct {
    uint32_t row;
    uint32_t column;
    uint32_t link;
} TileSpot;

typedef struct {
    const char *title;
    GArray *rows; /* of Heading */
    GArray *columns;
    GArray *spots; /* of TileSpot, by row and then by column */
    bool summary;  /* its bundles are too large for their sizes to be of use */
} Grid;

/* An empty grid. Free it with grid_free. */
Grid *grid_new(const char *title);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Appends the grid to `tiles` in pieces that fit a page, without the rows and columns that a piece
 * leaves empty. The nouns say in a piece's title which part it is. Sorts the spots. */
void grid_cut(Grid *grid, const char *row_noun, const char *column_noun, GPtrArray *tiles);
