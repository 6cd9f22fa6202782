#include "replay/formats/ibdiagnet/db_sections.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <string.h>

typedef struct {
    unsigned first;
    unsigned end;
    bool closed;
} Span;

/* A spreadsheet that saved the file leaves separators after the name. */
static char *name_after(const char *line, const char *prefix)
{
    if (!g_str_has_prefix(line, prefix))
        return NULL;
    const char *name = line + strlen(prefix);
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_");
    return name[length + strspn(name + length, ",;\t")] ? NULL : g_strndup(name, length);
}

/* Between sections, any text; within one, a line of one cell under a heading of several. */
static bool is_stray(const TextFile *file, unsigned index, const Span *open)
{
    const char *line = file->lines[index];
    if (*line == '#' || *line == '"' || !line[strspn(line, ",;\t")])
        return false;
    return !open || (!strpbrk(line, ",;\t") &&
                     (index == open->first || strpbrk(file->lines[open->first], ",;\t")) &&
                     !scan_matches(line, "^\\w+$"));
}

bool db_file_open(DbFile *db, const TextFile *file, GError **error)
{
    *db = (DbFile){file, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   .cut_off = false};
    unsigned whole_lines = file->line_count - text_file_ends_abruptly(file);
    Span *open = NULL;
    bool promises_index = false;
    for (unsigned i = 0; i < file->line_count; i++) {
        g_autofree char *started = name_after(file->lines[i], "START_");
        g_autofree char *ended = name_after(file->lines[i], "END_");
        promises_index |= !open && strstr(file->lines[i], "# INDEX_TABLE");
        if (started && i == whole_lines) { /* the name itself may be cut short */
            db->cut_off = true;
            break;
        }
        if (started && open)
            return error_at(error, file->path, text_file_line(file, open->first - 1),
                            "this section has no END_ line");
        if (g_strcmp0(started, "NODES") == 0 && g_hash_table_contains(db->spans, started))
            return error_at(error, file->path, text_file_line(file, i),
                            "a second NODES section; if the file holds two runs, split it");
        if (started) {
            open = g_new(Span, 1);
            *open = (Span){i + 1, whole_lines, 0};
            g_hash_table_insert(db->spans, g_steal_pointer(&started), open);
        } else if (ended && open && g_hash_table_lookup(db->spans, ended) == open) {
            *open = (Span){open->first, i, true};
            open = NULL;
        } else if (i < whole_lines && is_stray(file, i, open)) {
            unread_add(&db->unread, text_file_line(file, i), NULL);
        }
    }
    db->cut_off |= open || (promises_index && !db_file_has_whole(db, "INDEX_TABLE"));
    return true;
}

void db_file_clear(DbFile *db)
{
    g_clear_pointer(&db->spans, g_hash_table_unref);
}

bool db_file_has_whole(const DbFile *db, const char *name)
{
    const Span *span = g_hash_table_lookup(db->spans, name);
    return span && span->closed;
}

GPtrArray *db_file_names(const DbFile *db, const char *prefix)
{
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iter;
    gpointer name = NULL;
    for (g_hash_table_iter_init(&iter, db->spans); g_hash_table_iter_next(&iter, &name, NULL);)
        if (g_str_has_prefix(name, prefix))
            g_ptr_array_add(names, name);
    g_ptr_array_sort(names, words_compare_indirect);
    return names;
}

Table *db_file_table(const DbFile *db, const char *name)
{
    const Span *span = g_hash_table_lookup(db->spans, name);
    g_autoptr(Table) table = span ? table_from_csv(db->file, span->first, span->end) : NULL;
    return table && table->rows->len > 0 ? g_steal_pointer(&table) : NULL;
}

const char *db_cell(const Table *table, unsigned index, const char *headings)
{
    return row_cell(table_row(table, index), row_find(table_row(table, 0), headings, NO_COLUMN));
}

uint64_t db_number(const Table *table, unsigned index, const char *headings)
{
    return parse_unsigned_or_0(db_cell(table, index, headings), 0);
}
