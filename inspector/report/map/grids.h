/* A fabric as grids in which each cell is a link or a bundle, since thousands of lines that cross
 * cannot be read. Every link is in one grid besides the overview. Strings are interned. */
#pragma once

#include "inspector/report/map/model.h"

typedef struct {
    const char *label;
    uint32_t device; /* the switch whose finding is marked beside the label, or NO_ID */
} Heading;

typedef struct {
    uint32_t row;
    uint32_t column;
    uint32_t link;
} Spot;

typedef struct {
    const char *title;
    GArray *rows; /* of Heading */
    GArray *columns;
    GArray *spots; /* of Spot, by row and then by column */
    bool summary;  /* its bundles are too large for their sizes to be of use */
} Grid;

typedef struct {
    const char *title;
    const char *key; /* a sentence on what its rows, columns and cells are */
    GPtrArray *grids;
} Chapter;

/* An array of Chapter pointers, none of them empty, which frees them. */
GPtrArray *grids_arrange(const MapModel *model);

/* The stages of that, in tiles.c. */
Grid *grid_new(const char *title);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Appends the grid to `tiles` in pieces that fit a page, without the rows and columns that a piece
 * leaves empty. The nouns say in a piece's title which part it is. Sorts the spots. */
void grid_cut(Grid *grid, const char *row_noun, const char *column_noun, GPtrArray *tiles);
