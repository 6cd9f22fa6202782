/* A fabric as grids in which each cell is a link or a bundle, since thousands of lines that cross
 * cannot be read. Every link is in one grid besides the overview. Strings are interned. */
#pragma once

#include "inspector/report/map/model.h"

typedef struct {
    const char *title;
    const char *key; /* a sentence on what its rows, columns and cells are */
    GPtrArray *grids;
} Chapter;

/* An array of Chapter pointers, none of them empty. The caller unrefs it, which frees them. */
GPtrArray *grids_arrange(const MapModel *model);
