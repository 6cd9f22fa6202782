#include "inspector/collect/keys.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/topology.h"
#include "replay/io/scan.h"
#include "replay/io/text_file.h"

struct Keys {
    GHashTable *by_guid;
    GHashTable *neighbours;           /* from an end_name to the GUID beyond it */
    GHashTable *uses;                 /* from a key to how many ports have it */
    uint64_t general;                 /* the one for every device; 0 if none was given */
    uint64_t shared[MOST_KEYS_TRIED]; /* all the keys, if there are so few; the commonest first */
    unsigned shared_count;
};

static const char *end_name(uint64_t guid, unsigned number)
{
    return words_intern("%" G_GINT64_MODIFIER "x:%u", guid, number);
}

/* Without its 0x, 1234 could be either of two keys. */
static bool scan_hex(Cursor *cursor, uint64_t *value)
{
    return g_ascii_strncasecmp(*cursor + strspn(*cursor, " \t"), "0x", 2) == 0 &&
           scan_unsigned(cursor, 16, value);
}

static bool at_end(Cursor cursor)
{
    return !*cursor || scan_literal(&cursor, "#");
}

static bool take_link(Keys *keys, uint64_t guid, Cursor rest)
{
    uint64_t far = 0;
    unsigned number = 0;
    unsigned far_number = 0;
    if (!scan_port_number(&rest, &number) || !scan_hex(&rest, &far) || !scan_literal(&rest, ":") ||
        !scan_port_number(&rest, &far_number) || !at_end(rest))
        return false;
    g_hash_table_insert(keys->neighbours, (gpointer)end_name(guid, number), GSIZE_TO_POINTER(far));
    return true;
}

static size_t uses_of(const Keys *keys, uint64_t key)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(keys->uses, GSIZE_TO_POINTER(key)));
}

/* A port whose key is 0 answers to any. */
static void count_use(Keys *keys, uint64_t key)
{
    if (key)
        g_hash_table_insert(keys->uses, GSIZE_TO_POINTER(key),
                            GSIZE_TO_POINTER(uses_of(keys, key) + 1));
}

/* NULL, or what is wrong with the line. */
static const char *take_line(Keys *keys, Cursor line)
{
    static const char EXPECTED[] = "expected 0xKEY, 0xGUID 0xKEY or 0xGUID:PORT 0xGUID:PORT, with "
                                   "at most 16 hex digits each";
    uint64_t first = 0;
    uint64_t key = 0;
    if (at_end(line))
        return NULL;
    if (!scan_hex(&line, &first))
        return EXPECTED;
    if (scan_literal(&line, ":"))
        return take_link(keys, first, line) ? NULL : EXPECTED;
    if (at_end(line)) {
        if (keys->general && keys->general != first)
            return "a second key for every device; put its port's GUID before each";
        key = keys->general = first;
    } else if (scan_hex(&line, &key) && at_end(line)) {
        g_hash_table_insert(keys->by_guid, GSIZE_TO_POINTER(first), GSIZE_TO_POINTER(key));
    } else {
        return EXPECTED;
    }
    count_use(keys, key);
    return NULL;
}

static bool take_file(Keys *keys, const char *path, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, error);
    for (unsigned i = 0; file && i < file->line_count; i++) {
        const char *fault = take_line(keys, file->lines[i]);
        if (fault)
            return error_at(error, path, i + 1, "%s", fault);
    }
    return file != NULL;
}

static int compare_uses(gconstpointer a, gconstpointer b, gpointer keys)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    if (uses_of(keys, x) != uses_of(keys, y))
        return uses_of(keys, x) > uses_of(keys, y) ? -1 : 1;
    return (x > y) - (x < y);
}

static void rank_shared(Keys *keys)
{
    if (g_hash_table_size(keys->uses) > MOST_KEYS_TRIED)
        return;
    g_autofree gpointer *all = g_hash_table_get_keys_as_array(keys->uses, &keys->shared_count);
    for (unsigned i = 0; i < keys->shared_count; i++)
        keys->shared[i] = GPOINTER_TO_SIZE(all[i]);
    g_qsort_with_data(keys->shared, (int)keys->shared_count, sizeof *keys->shared, compare_uses,
                      keys);
}

Keys *keys_read(char *const *paths, GError **error)
{
    g_autoptr(Keys) keys = g_new0(Keys, 1);
    keys->by_guid = g_hash_table_new(NULL, NULL);
    keys->neighbours = g_hash_table_new(NULL, NULL);
    keys->uses = g_hash_table_new(NULL, NULL);
    for (char *const *path = paths; *path; path++)
        if (!take_file(keys, *path, error))
            return NULL;
    if (g_hash_table_size(keys->uses) == 0 && g_hash_table_size(keys->by_guid) == 0) {
        error_at(error, paths[0], 0, "holds no key");
        return NULL;
    }
    rank_shared(keys);
    return g_steal_pointer(&keys);
}

void keys_free(Keys *keys)
{
    g_hash_table_unref(keys->by_guid);
    g_hash_table_unref(keys->neighbours);
    g_hash_table_unref(keys->uses);
    g_free(keys);
}

bool keys_serve_discovery(const Keys *keys, GError **error)
{
    return g_hash_table_size(keys->uses) <= MOST_KEYS_TRIED ||
           g_hash_table_size(keys->neighbours) > 0 ||
           error_set(error,
                     "there are %s, too many to try on each device: add the subnet manager's "
                     "'neighbors' file, which lies beside guid2mkey, with a second --keys",
                     words_count(g_hash_table_size(keys->uses), "different key"));
}

uint64_t keys_for(const Keys *keys, uint64_t port_guid)
{
    if (!keys)
        return 0;
    gpointer own = g_hash_table_lookup(keys->by_guid, GSIZE_TO_POINTER(port_guid));
    return own ? GPOINTER_TO_SIZE(own) : keys->general ? keys->general : keys->shared[0];
}

unsigned keys_beyond(const Keys *keys, uint64_t port_guid, unsigned port_number,
                     uint64_t tries[MOST_KEYS_TRIED])
{
    gpointer far =
        keys ? g_hash_table_lookup(keys->neighbours, end_name(port_guid, port_number)) : NULL;
    tries[0] = keys_for(keys, GPOINTER_TO_SIZE(far));
    unsigned count = 1;
    for (unsigned i = 0; keys && i < keys->shared_count && count < MOST_KEYS_TRIED; i++)
        if (keys->shared[i] != tries[0])
            tries[count++] = keys->shared[i];
    return count;
}
