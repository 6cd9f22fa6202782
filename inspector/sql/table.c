#include "inspector/sql/table.h"

#include "models/base/words.h"

#include <inttypes.h>

SqlValue sql_guid(uint64_t guid)
{
    return sql_text(guid ? words_intern("0x%016" PRIx64, guid) : NULL);
}

SqlValue sql_moment(Moment moment)
{
    return sql_text(moment == MOMENT_UNKNOWN ? NULL : moment_iso8601(moment));
}

const char *sql_value_words(SqlValue value)
{
    return sql_is_null(value)        ? "NULL"
           : value.type == SQL_WHOLE ? words_intern("%" PRId64, value.whole)
           : value.type == SQL_REAL  ? words_intern("%.12g", value.real)
                                     : value.text;
}

void facts_clear(Facts *facts)
{
    g_clear_pointer(&facts->incidents, g_array_unref);
    g_clear_pointer(&facts->serials, g_hash_table_unref);
}

const GArray *facts_incidents(Facts *facts)
{
    if (!facts->incidents)
        facts->incidents = incidents_list(history_incidents(facts->survey->evidence->history));
    return facts->incidents;
}

bool facts_show_past(const Facts *facts)
{
    return incidents_watched_s(history_incidents(facts->survey->evidence->history)) > 0;
}

SqlValue facts_days_since(const Facts *facts, Moment then)
{
    Moment now = facts->survey->snapshot->taken;
    return sql_real(now == MOMENT_UNKNOWN || then == MOMENT_UNKNOWN
                        ? NAN
                        : round(1000 * (double)(now - then) / DAY_S) / 1000);
}

const GArray *sql_columns(const SqlTable *table)
{
    static GHashTable *made;
    made = made ? made : g_hash_table_new(NULL, NULL);
    GArray *columns = g_hash_table_lookup(made, table);
    if (!columns) {
        columns = g_array_new(FALSE, FALSE, sizeof(SqlColumn));
        table->define(columns);
        g_hash_table_insert(made, (gpointer)table, columns);
    }
    return columns;
}

const SqlColumn *sql_column_find(const SqlTable *table, const char *name)
{
    const GArray *columns = sql_columns(table);
    FOR_EACH (const SqlColumn, column, columns)
        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
    return NULL;
}

void sql_add_names(GPtrArray *names, const SqlTable *table)
{
    const GArray *columns = sql_columns(table);
    FOR_EACH (const SqlColumn, column, columns)
        g_ptr_array_add(names, (gpointer)column->name);
}

/* People also shorten names: `vendor`, `temperature`. */
const char *sql_nearest_name(const char *name, const GPtrArray *names)
{
    const char *advice = words_suggest(name, (const char *const *)names->pdata);
    if (g_str_has_suffix(advice, "?"))
        return advice;
    FOR_EACH_POINTER (const char, known, names)
        if (strlen(name) > 2 && strcasestr(known, name))
            return words_intern("did you mean '%s'?", known);
    FOR_EACH_POINTER (const char, known, names)
        if (strlen(known) > 4 && strcasestr(name, known))
            return words_intern("did you mean '%s'?", known);
    return "`ibtwin query --schema` lists them";
}

void sql_add_columns(GArray *columns, const SqlColumn *list, SqlReader *read, SqlVia *via)
{
    for (unsigned i = 0; list[i].name; i++) {
        SqlColumn column = list[i];
        column.which = i;
        column.read = read;
        column.via = via;
        g_array_append_val(columns, column);
    }
}

void sql_hide_columns(GArray *columns, unsigned first, const char *prefix)
{
    for (unsigned i = first; i < columns->len; i++) {
        SqlColumn *column = &g_array_index(columns, SqlColumn, i);
        column->hidden = true;
        if (*prefix)
            column->name = g_strconcat(prefix, column->name, NULL);
    }
}
