/* db_csv's frame: CSV tables, each between START_<name> and END_<name>. */
#pragma once

#include "replay/formats/recording.h"
#include "replay/io/table.h"

#include <stdint.h>

typedef struct {
    const TextFile *file;
    GHashTable *spans; /* a section's name to its lines */
    bool cut_off;
    Unread unread; /* lines outside any section */
} DbFile;

/* Borrows `file`. False, with an error, if the sections are out of order. Clear `db` in either
 * case. */
bool db_file_open(DbFile *db, const TextFile *file, GError **error);
void db_file_clear(DbFile *db);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DbFile, db_file_clear)

/* Whether the section is there, from its start to its end. */
bool db_file_has_whole(const DbFile *db, const char *name);

/* The names of the sections that start with `prefix`, sorted. Unref the array; the names belong to
 * `db`. */
GPtrArray *db_file_names(const DbFile *db, const char *prefix);

/* The section's whole rows, the first being its heading; free it with table_free. NULL if there is
 * not even a heading. */
Table *db_file_table(const DbFile *db, const char *name);

/* The cell of row `index` under one of the `headings` ("a|b"), or NULL. */
const char *db_cell(const Table *table, unsigned index, const char *headings);

/* Likewise, as a decimal or 0x number. 0 if it is none. */
uint64_t db_number(const Table *table, unsigned index, const char *headings);
