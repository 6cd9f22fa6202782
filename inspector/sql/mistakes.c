#include "inspector/sql/mistakes.h"

#include "inspector/sql/tokens.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

const char *mistake_in_shape(const char *expression)
{
    g_autoptr(GPtrArray) tokens = tokens_of(expression, NULL);
    int depth = 0;
    if (tokens->len == 0)
        return "there is no condition";
    if (IS(token_at(tokens, 0), "SELECT", "WHERE", "WITH", "DELETE", "UPDATE", "INSERT", "DROP",
           "CREATE", "ATTACH", "PRAGMA"))
        return words_intern(
            "it must be a condition that only reads, such as `width < 4`, and cannot start with %s",
            token_at(tokens, 0));
    for (unsigned i = 0; i < tokens->len && depth >= 0; i++) {
        const char *token = token_at(tokens, i);
        depth += IS(token, "(") - IS(token, ")");
        if (IS(token, ";"))
            return "it must be one condition that only reads, without ';'";
        if (IS(token, "'", "\"", "`", "[", "/*"))
            return words_intern("a %s is not closed", token);
        if (strcasestr(token, ROW_COLUMN))
            return "unknown column '" ROW_COLUMN "'";
        if (strstr(token, "‘") || strstr(token, "’") || strstr(token, "“"))
            if (*token != '\'')
                return "it has curly quotes: text goes in straight ones, as 'NVIDIA'";
        if (IS(token, "NULL") && i > 0 && IS(token_at(tokens, i - 1), "=", "==", "!=", "<>"))
            return "nothing equals NULL: write IS NULL or IS NOT NULL";
    }
    return depth ? "its brackets do not pair up" : NULL;
}

bool is_in_subquery(const char *expression, const char *name)
{
    if (!expression || !strcasestr(expression, "SELECT"))
        return false;
    g_autoptr(GPtrArray) tokens = tokens_of(expression, NULL);
    int depth = 0; /* of brackets, from the outermost subquery's own */
    FOR_EACH_POINTER (const char, token, tokens) {
        depth += depth > 0 ? IS(token, "(") - IS(token, ")") : IS(token, "SELECT");
        if (depth > 0 && (IS(token, name) || IS(token, words_intern("\"%s\"", name))))
            return true;
    }
    return false;
}

bool can_hide_null(const char *expression)
{
    g_autoptr(GPtrArray) tokens = tokens_of(expression ? expression : "", NULL);
    FOR_EACH_POINTER (const char, token, tokens)
        if (IS(token, "SELECT", "IS", "ISNULL", "NOTNULL", "NULL", "CASE", "coalesce", "ifnull",
               "iif", "nullif"))
            return true;
    return false;
}

typedef struct {
    const Database *database;
    const GPtrArray *tokens;
    ParameterValue parameter;
    const void *context;
} Reading;

static SqlValue value_of(const Reading *reading, const char *token)
{
    if (*token == ':' && reading->parameter)
        return reading->parameter(token, reading->context);
    if (*token == '\'')
        return sql_text(words_intern("%.*s", (int)MAX(strlen(token), 2) - 2, token + 1));
    return sql_real(g_ascii_isdigit(*token) ? parse_real(token) : NAN);
}

static const char *misfit(const SqlColumn *column, SqlValue value)
{
    const char *text = sql_value_words(value);
    bool is_text = value.type == SQL_TEXT;
    if (column->words) {
        bool by_number =
            column->ranked && g_str_has_suffix(column->name, "tier") && scan_matches(text, "^\\d$");
        return by_number || words_index(text, column->words) >= 0
                   ? NULL
                   : words_intern("'%s' is never '%s': %s", column->name, text,
                                  words_suggest(text, column->words));
    }
    if (column->type == SQL_VERSION && !is_text)
        return words_intern(
            "'%s' is a version, which goes in quotes and in full, as '31.2012.1024'", column->name);
    if (column->type == SQL_DATE &&
        !(is_text && scan_matches(text, "^\\d{4}(-\\d\\d(-\\d\\d(T.*)?)?)?$")))
        return words_intern("'%s' is a date, which goes in quotes, as '2024-01-18'", column->name);
    if (is_text && !g_str_equal(sql_declared_type(column), "TEXT") && isnan(parse_real(text)))
        return words_intern("'%s' is a number, and '%s' is none", column->name, text);
    return NULL;
}

/* Several tables may have a column of that name, and then the value need only fit one. */
static const char *compare(const Reading *reading, const char *name, const char *token)
{
    SqlValue value = value_of(reading, token);
    const char *mistake = NULL;
    FOR_EACH (const SqlRead, read, database_reads(reading->database)) {
        if (sql_is_null(value) || !read->column ||
            g_ascii_strcasecmp(read->column->name, name) != 0)
            continue;
        mistake = misfit(read->column, value);
        if (!mistake)
            return NULL;
    }
    return mistake;
}

static const char *mistake_at(const Reading *reading, unsigned at)
{
    const GPtrArray *tokens = reading->tokens;
    const char *left = token_at(tokens, at++);
    at += IS(token_at(tokens, at), "NOT");
    const char *relation = token_at(tokens, at++);
    const char *right = token_at(tokens, at);
    const char *mistake = NULL;
    if (strchr("<>=!", *relation) && *relation && !IS(token_at(tokens, at + 1), "|")) {
        mistake = compare(reading, left, right);
        return mistake || IS(token_at(tokens, at + 1), "(", ".") ? mistake
                                                                 : compare(reading, right, left);
    }
    if (IS(relation, "BETWEEN"))
        return compare(reading, left, right);
    bool in_list = IS(relation, "IN") && IS(right, "(");
    for (; in_list && !mistake; at += 2) {
        mistake = compare(reading, left, token_at(tokens, at + 1));
        in_list = IS(token_at(tokens, at + 2), ",");
    }
    return mistake;
}

const char *mistake_in_values(const Database *database, const char *sql, ParameterValue parameter,
                              const void *context)
{
    g_autoptr(GPtrArray) tokens = tokens_of(sql, NULL);
    const Reading reading = {database, tokens, parameter, context};
    const char *mistake = NULL;
    for (unsigned i = 0; !mistake && i < tokens->len; i++)
        mistake = mistake_at(&reading, i);
    return mistake;
}
