/* The evidence as tables. Nothing is copied: a row is a number, such as a PortId, and a column is a
 * function that reads its value from the survey. */
#pragma once

#include "inspector/survey/survey.h"

typedef enum {
    SQL_UNKNOWN, /* NULL: it was not read */
    SQL_ABSENT,  /* NULL too: there is no such thing there, like the light in a copper cable */
    SQL_WHOLE,
    SQL_REAL,
    SQL_TEXT,
    /* The rest are types of columns, whose values are SQL_WHOLE and SQL_TEXT. */
    SQL_COUNTER,
    SQL_VERSION,
    SQL_DATE,
} SqlType;

typedef struct {
    SqlType type;
    union {
        int64_t whole;
        double real;
        const char *text; /* static or interned */
    };
} SqlValue;

static inline bool sql_is_null(SqlValue value)
{
    return value.type <= SQL_ABSENT;
}

static inline SqlValue sql_null(bool absent)
{
    return (SqlValue){.type = absent ? SQL_ABSENT : SQL_UNKNOWN};
}

static inline SqlValue sql_whole(int64_t whole)
{
    return (SqlValue){SQL_WHOLE, .whole = whole};
}

/* These two take NaN and NULL for unknown. */
static inline SqlValue sql_real(double real)
{
    return (SqlValue){isnan(real) ? SQL_UNKNOWN : SQL_REAL, .real = real};
}

static inline SqlValue sql_text(const char *text)
{
    return (SqlValue){text ? SQL_TEXT : SQL_UNKNOWN, .text = text};
}

SqlValue sql_guid(uint64_t guid);
SqlValue sql_moment(Moment moment);

/* As a person would write it; "NULL" for none. Interned. */
const char *sql_value_words(SqlValue value);

/* What the columns read. */
typedef struct {
    const Survey *survey;
    const void *extra; /* for a table that lies outside this folder */
    GArray *incidents; /* these two are made when they are first needed */
    GHashTable *serials;
} Facts;

void facts_clear(Facts *facts);
const GArray *facts_incidents(Facts *facts);

/* Whether the evidence spans any time, so that no incident means that none happened. */
bool facts_show_past(const Facts *facts);

/* Days from then to the latest snapshot. */
SqlValue facts_days_since(const Facts *facts, Moment then);

#define SQL_NO_ROW UINT64_MAX

/* Whole numbers below this are exact as real ones. */
#define SQL_EXACT_REALS (INT64_C(1) << 53)

typedef struct SqlColumn SqlColumn;
typedef SqlValue SqlReader(Facts *facts, const SqlColumn *column, uint64_t row);

/* From a table's row to the one that a reader takes, as from a lane to its port; or SQL_NO_ROW. */
typedef uint64_t SqlVia(const Facts *facts, uint64_t row);

struct SqlColumn {
    const char *name; /* NULL ends a list */
    SqlType type;
    const char *help;
    const char *const *words; /* all the values that it can have; or NULL */
    bool ranked;              /* they compare by their place in that list */
    bool key;                 /* joins go by it, so it is worth an index */
    bool hidden;              /* it is another table's, and so is left out of `SELECT *` */
    unsigned which;           /* its place in its list, or its Field */
    SqlReader *read;
    SqlVia *via; /* may be NULL */
    bool is_reading;
};

static inline SqlValue sql_read(Facts *facts, const SqlColumn *column, uint64_t row)
{
    uint64_t at = column->via ? column->via(facts, row) : row;
    return at == SQL_NO_ROW ? sql_null(false) : column->read(facts, column, at);
}

/* What a row of a table is in the fabric. Only such tables can have rules. */
typedef enum { ROWS_OTHER, ROWS_DEVICES, ROWS_HOSTS, ROWS_PORTS, ROWS_LINKS, ROWS_LANES } RowKind;

typedef struct {
    const char *name;
    const char *noun; /* of one row */
    const char *help;
    RowKind kind;
    void (*define)(GArray *columns);          /* appends each SqlColumn */
    void (*list)(Facts *facts, GArray *rows); /* appends each row, a uint64_t */
    /* Optional. Whether the evidence has this table at all. Otherwise, whether it has a row. */
    bool (*is_known)(const Facts *facts);
} SqlTable;

/* Of SqlColumn. They are made once, and live as long as the process. */
const GArray *sql_columns(const SqlTable *table);

/* Ignores case. NULL if there is none. */
const SqlColumn *sql_column_find(const SqlTable *table, const char *name);

/* For advice on a name that is not known: "did you mean 'x'?". `names` ends with NULL. Interned. */
void sql_add_names(GPtrArray *names, const SqlTable *table);
const char *sql_nearest_name(const char *name, const GPtrArray *names);

/* For `define`: adds a list of columns that one reader serves. */
void sql_add_columns(GArray *columns, const SqlColumn *list, SqlReader *read, SqlVia *via);

/* Hides the columns from `first` on, and puts `prefix` before their names. */
void sql_hide_columns(GArray *columns, unsigned first, const char *prefix);

static inline void sql_add_row(GArray *rows, uint64_t row)
{
    g_array_append_val(rows, row);
}
