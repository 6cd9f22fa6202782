/* Which column of a cabling sheet holds what: by the usual headings, or by a column mapping. */
#pragma once

#include "replay/designs/designs.h"

typedef enum { END_DEVICE, END_PORT, END_TYPE, END_RACK, END_GUID, END_COLUMNS } EndColumn;
typedef enum {
    CABLE_SPEED,
    CABLE_WIDTH,
    CABLE_TYPE,
    CABLE_PROTOCOL,
    CABLE_LENGTH,
    CABLE_COLUMNS
} CableColumn;

/* All text is interned. */
struct ColumnMap {
    const char *ends[2][END_COLUMNS]; /* a heading or a letter; NULL if not mapped */
    const char *cable[CABLE_COLUMNS];
    unsigned first_row;   /* of cables, in a sheet that is mapped by letters alone */
    GPtrArray *hosts;     /* patterns of names, in lower case */
    GPtrArray *switches;  /* likewise */
    GHashTable *adapters; /* what the sheet calls an adapter, in lower case, to its real name */
};

typedef struct {
    unsigned first;     /* the index of the first row of cables */
    const Row *heading; /* NULL if there is none */
    int ends[2][END_COLUMNS];
    int cable[CABLE_COLUMNS];
    NodeKind kinds[2]; /* where a heading such as "Host" or "Switch Port" tells */
    bool is_ndt;
} SheetColumns;

/* Whether a mapping's name for a column could be its letter: one or two capitals. */
bool column_name_is_letter(const char *name);

/* The mapping, if there is one, is tried first. False if the table is no cabling sheet. */
bool sheet_columns_find(const Table *table, const ColumnMap *map, SheetColumns *columns);
