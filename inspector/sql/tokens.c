#include "inspector/sql/tokens.h"

GPtrArray *tokens_of(const char *sql, GArray *ends)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new(
            "--[^\n]*+|/\\*.*?\\*/|/\\*|(?:'[^']*+')++|(?:\"[^\"]*+\")++|`[^`]*+`|\\[[^]]*+]|"
            "[\\d.]++(?:e[-+]?\\d+)?(?!\\w)|:?[\\w\\x80-\\xff]++|[<>=!]++|\\S",
            G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_CASELESS, 0, NULL);
    GPtrArray *tokens = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, sql, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        int end = 0;
        if (g_str_has_prefix(token, "--") || (g_str_has_prefix(token, "/*") && token[2]))
            continue;
        g_ptr_array_add(tokens, (gpointer)words_keep(token));
        if (ends && g_match_info_fetch_pos(match, 0, NULL, &end))
            g_array_append_val(ends, end);
    }
    return tokens;
}
