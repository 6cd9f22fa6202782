#include "inspector/sql/orders.h"

#include "inspector/sql/tokens.h"

typedef struct {
    const char *next, *end;
} Text;

static bool is_at_digit(const Text *text)
{
    return text->next < text->end && g_ascii_isdigit(*text->next);
}

/* A run of digits, by its value, which ranks above any character. -1 at the end. */
static int64_t take_part(Text *text)
{
    enum { CHARACTERS = 256 };
    if (!is_at_digit(text))
        return text->next < text->end ? (uint8_t)g_ascii_tolower(*text->next++) : -1;
    int64_t value = 0;
    while (is_at_digit(text))
        value = MIN(value, INT32_MAX) * 10 + (*text->next++ - '0');
    return CHARACTERS + value;
}

/* Tools print 28.39.0999 or 28.39.999 for one version. */
static int compare_versions(void *context G_GNUC_UNUSED, int a_length, const void *a, int b_length,
                            const void *b)
{
    Text x = {a, (const char *)a + a_length};
    Text y = {b, (const char *)b + b_length};
    for (;;) {
        int64_t parts[] = {take_part(&x), take_part(&y)};
        if (parts[0] != parts[1] || parts[0] < 0)
            return (parts[0] > parts[1]) - (parts[0] < parts[1]);
    }
}

/* As far as both go, so that a day is equal to any time in it. */
static int compare_dates(void *context G_GNUC_UNUSED, int a_length, const void *a, int b_length,
                         const void *b)
{
    return a_length && b_length ? sqlite3_strnicmp(a, b, MIN(a_length, b_length))
                                : a_length - b_length;
}

/* A digit stands for the word in that place. Other text comes after all words. */
static int rank_of(const char *const *words, int length, const char *text)
{
    if (length == 1 && g_ascii_isdigit(*text))
        return *text - '0';
    for (int rank = 0; length > 0 && words[rank]; rank++)
        if ((*words[rank] | ' ') == (*text | ' ') && strlen(words[rank]) == (size_t)length &&
            sqlite3_strnicmp(words[rank], text, length) == 0)
            return rank;
    return G_MAXINT;
}

static int compare_ranks(void *words, int a_length, const void *a, int b_length, const void *b)
{
    int ranks[] = {rank_of(words, a_length, a), rank_of(words, b_length, b)};
    if (ranks[0] == G_MAXINT && ranks[1] == G_MAXINT)
        return compare_versions(NULL, a_length, a, b_length, b);
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

/* An order of words goes by the name of its first. */
const char *order_of(sqlite3 *connection, const SqlColumn *column)
{
    bool is_version = column->type == SQL_VERSION;
    if (!column->ranked && !is_version && column->type != SQL_DATE)
        return "NOCASE";
    const char *name = column->ranked ? column->words[0] : is_version ? "version" : "dates";
    sqlite3_create_collation(connection, name, SQLITE_UTF8, (void *)column->words,
                             column->ranked ? compare_ranks
                             : is_version   ? compare_versions
                                            : compare_dates);
    return name;
}

static int weight_of(const SqlColumn *column)
{
    return !column                                                   ? 0
           : column->type == SQL_VERSION || column->type == SQL_DATE ? 3
           : column->type != SQL_TEXT                                ? 0
           : column->ranked                                          ? 2
                                                                     : 1;
}

/* Of the text columns between two brackets, and before any FROM, the one with the most order. */
static const SqlColumn *source_of(const GPtrArray *tokens, unsigned open, unsigned close,
                                  const SqlTable *const *tables, size_t count)
{
    const SqlColumn *best = NULL;
    for (unsigned i = open + 1; i < close && !IS(token_at(tokens, i), "FROM"); i++)
        for (size_t t = 0; g_ascii_isalpha(*token_at(tokens, i)) && t < count; t++) {
            const SqlColumn *column = sql_column_find(tables[t], token_at(tokens, i));
            best = weight_of(column) > weight_of(best) ? column : best;
        }
    return best;
}

static bool is_relation(const char *token)
{
    return (*token && strchr("<>=!", *token)) || IS(token, "BETWEEN");
}

char *orders_restored(sqlite3 *connection, const char *sql, const SqlTable *const *tables,
                      size_t count)
{
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GPtrArray) tokens = tokens_of(sql, ends);
    g_autoptr(GArray) opens = g_array_new(FALSE, FALSE, sizeof(unsigned));
    GString *out = g_string_new(NULL);
    int copied = 0;
    for (unsigned i = 0; i < tokens->len; i++) {
        if (*token_at(tokens, i) == '(')
            g_array_append_val(opens, i);
        if (*token_at(tokens, i) != ')' || opens->len == 0)
            continue;
        unsigned open = g_array_index(opens, unsigned, opens->len - 1);
        g_array_set_size(opens, opens->len - 1);
        const char *before = token_at(tokens, open - 1);
        const char *after = token_at(tokens, i + 1 + IS(token_at(tokens, i + 1), "NOT"));
        bool is_call = IS(before, "coalesce", "ifnull", "iif", "nullif", "min", "max", "lower",
                          "upper", "substr", "substring");
        bool is_value = is_call || (IS(token_at(tokens, open + 1), "SELECT", "CASE") &&
                                    !IS(before, "IN", "EXISTS"));
        bool compared = is_relation(after) || IS(after, "IN") ||
                        is_relation(token_at(tokens, open - 1 - is_call));
        const SqlColumn *source =
            is_value && compared ? source_of(tokens, open, i, tables, count) : NULL;
        if (!source)
            continue;
        g_string_append_len(out, sql + copied, g_array_index(ends, int, i) - copied);
        copied = g_array_index(ends, int, i);
        /* A part of a version or of a word has no such order. */
        g_string_append_printf(out, " COLLATE %s",
                               IS(before, "substr", "substring") ? "NOCASE"
                                                                 : order_of(connection, source));
    }
    return g_string_free(g_string_append(out, sql + copied), FALSE);
}
