#include "replay/io/hostlist.h"

#include "models/base/each.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_BRACKETS = 4, MOST_DIGITS = 9 };

static bool expand_name(const char *name, unsigned depth, GPtrArray *names, GError **error);

static bool refuse_length(GError **error)
{
    return error_set(error, "the list is past the limit of %s",
                     words_count(MOST_LISTED_HOSTS, "host"));
}

/* `range` is "007" or "001-016"; its first number sets the width. */
static bool expand_range(const char *before, const char *range, const char *after, unsigned depth,
                         GPtrArray *names, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    uint64_t first = 0;
    uint64_t last = 0;
    if (!parse_unsigned(ends[0], 10, &first) || !parse_unsigned(ends[ends[1] != NULL], 10, &last) ||
        last < first || strlen(ends[0]) > MOST_DIGITS)
        return error_set(error, "'%s' is no range of hosts, such as 001-016", range);
    if (last - first >= MOST_LISTED_HOSTS)
        return refuse_length(error);
    for (uint64_t number = first; number <= last; number++) {
        g_autofree char *name =
            g_strdup_printf("%s%0*" PRIu64 "%s", before, (int)strlen(ends[0]), number, after);
        if (!expand_name(name, depth + 1, names, error))
            return false;
    }
    return true;
}

static bool expand_name(const char *name, unsigned depth, GPtrArray *names, GError **error)
{
    const char *open = strchr(name, '[');
    const char *close = strchr(name, ']');
    if (names->len >= MOST_LISTED_HOSTS)
        return refuse_length(error);
    if (!open && strlen(name) > MOST_HOST_NAME_BYTES)
        return error_set(error, "a host's name is longer than the limit of %s",
                         words_count(MOST_HOST_NAME_BYTES, "byte"));
    if (!open && !close) {
        g_ptr_array_add(names, (gpointer)words_keep(name));
        return true;
    }
    if (!open || !close || close <= open + 1 || depth == MOST_BRACKETS)
        return error_set(error, "the brackets in '%s' hold no range of hosts", name);
    g_autofree char *before = g_strndup(name, open - name);
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) ranges = g_strsplit(inside, ",", -1);
    for (char **range = ranges; *range; range++)
        if (!expand_range(before, g_strstrip(*range), close + 1, depth, names, error))
            return false;
    return true;
}

/* Up to the first comma or space that is outside brackets. */
static size_t name_length(const char *list)
{
    const char *at = list;
    while (*at && *at != ',' && !g_ascii_isspace(*at))
        at = *at == '[' ? strchrnul(at, ']') : at + 1;
    return at - list;
}

bool hostlist_expand(const char *list, GPtrArray *names, GError **error)
{
    while (*list) {
        size_t length = name_length(list);
        g_autofree char *name = g_strndup(list, length);
        if (length > 0 && !expand_name(name, 0, names, error))
            return false;
        list += MAX(length, 1);
    }
    return true;
}

bool hostlist_read(const TextFile *file, GPtrArray *names, GError **error)
{
    /* A comment, and the ways to give a number of slots: "slots=8", ":8" and " 8". */
    g_autoptr(GRegex) extras =
        g_regex_new("#.*|\\s[\\w-]++\\s*+=\\s*+\\S*|:[^,\\s]*|(?<=[^,\\s])\\s++\\d++(?!\\S)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (unsigned i = 0; i < file->line_count; i++) {
        g_autofree char *hosts =
            g_regex_replace_literal(extras, file->lines[i], -1, 0, "", 0, NULL);
        g_autoptr(GError) cause = NULL;
        if (!hostlist_expand(hosts ? hosts : file->lines[i], listed, &cause))
            return error_at(error, file->path, i + 1, "%s", error_words(cause));
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (char, name, listed)
        if (g_hash_table_add(seen, name))
            g_ptr_array_add(names, name);
    return true;
}

/* The length of a name without the number that it ends in. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && g_ascii_isdigit(name[length - 1]) && strlen(name) - length < MOST_DIGITS)
        length--;
    return length;
}

static bool share_stem(const char *a, const char *b)
{
    size_t stem = stem_length(a);
    return a[stem] && stem == stem_length(b) && b[stem] && strncmp(a, b, stem) == 0;
}

static bool follows(const char *a, const char *b)
{
    return strlen(a) == strlen(b) &&
           g_ascii_strtoull(a, NULL, 10) + 1 == g_ascii_strtoull(b, NULL, 10);
}

static void write_ranges(const char *const *names, unsigned count, size_t stem, GString *out)
{
    for (unsigned first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && follows(names[last] + stem, names[last + 1] + stem))
            last++;
        g_string_append_printf(out, "%s%s%s%s", first ? "," : "", names[first] + stem,
                               last > first ? "-" : "", last > first ? names[last] + stem : "");
    }
}

const char *hostlist_compress(const GPtrArray *names)
{
    const char *const *all = (const char *const *)names->pdata;
    g_autoptr(GString) out = g_string_new(NULL);
    for (unsigned first = 0, end = 1; first < names->len; first = end++) {
        while (end < names->len && share_stem(all[first], all[end]))
            end++;
        size_t stem = end - first > 1 ? stem_length(all[first]) : strlen(all[first]);
        g_string_append_printf(out, "%s%.*s", first ? "," : "", (int)stem, all[first]);
        if (end - first == 1)
            continue;
        g_string_append_c(out, '[');
        write_ranges(all + first, end - first, stem, out);
        g_string_append_c(out, ']');
    }
    return words_keep(out->str);
}
