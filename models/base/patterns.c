#include "models/base/patterns.h"

#include "models/base/each.h"

#include <string.h>

typedef struct {
    GPatternSpec *spec;
    unsigned number;
} Wildcard;

struct Patterns {
    GHashTable *plain; /* a folded name to its number */
    GArray *wildcards;
};

static void wildcard_clear(gpointer wildcard)
{
    g_pattern_spec_free(((Wildcard *)wildcard)->spec);
}

Patterns *patterns_new(void)
{
    Patterns *patterns = g_new(Patterns, 1);
    patterns->plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    patterns->wildcards = g_array_new(FALSE, FALSE, sizeof(Wildcard));
    g_array_set_clear_func(patterns->wildcards, wildcard_clear);
    return patterns;
}

void patterns_free(Patterns *patterns)
{
    g_hash_table_unref(patterns->plain);
    g_array_unref(patterns->wildcards);
    g_free(patterns);
}

void patterns_add(Patterns *patterns, const char *pattern, unsigned number)
{
    g_autofree char *folded = g_utf8_casefold(pattern, -1);
    if (strpbrk(folded, "*?")) {
        Wildcard wildcard = {g_pattern_spec_new(folded), number};
        g_array_append_val(patterns->wildcards, wildcard);
    } else if (!g_hash_table_contains(patterns->plain, folded)) {
        g_hash_table_insert(patterns->plain, g_steal_pointer(&folded), GUINT_TO_POINTER(number));
    }
}

unsigned patterns_match(const Patterns *patterns, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    gpointer plain = NULL;
    unsigned first = g_hash_table_lookup_extended(patterns->plain, folded, NULL, &plain)
                         ? GPOINTER_TO_UINT(plain)
                         : NO_PATTERN;
    FOR_EACH (const Wildcard, wildcard, patterns->wildcards)
        if (g_pattern_spec_match_string(wildcard->spec, folded))
            return MIN(wildcard->number, first);
    return first;
}

unsigned patterns_match_device(const Patterns *patterns, const char *device)
{
    g_autofree char *host = g_strndup(device, strcspn(device, " "));
    unsigned by_device = patterns_match(patterns, device);
    unsigned by_host = patterns_match(patterns, host);
    return MIN(by_device, by_host);
}
