#include "scenarios/suite/suite.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/suite/engagement.h"

#include <errno.h>
#include <fts.h>

typedef struct {
    GArray *suite;
    GHashTable *paths; /* those in the suite */
    bool engagements;
} Search;

static void add(const Search *search, const char *path, bool is_scenario)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    SuiteEntry entry = {scenario_name_of(whole), words_keep(path), is_scenario};
    if (g_hash_table_add(search->paths, (gpointer)entry.path))
        g_array_append_val(search->suite, entry);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return words_compare((*a)->fts_name, (*b)->fts_name);
}

/* A file that cannot even be read as text is taken too, so that it fails and is not passed over. */
static bool should_be_scenario(const char *path)
{
    if (!g_regex_match_simple("\\.ya?ml$", path, G_REGEX_CASELESS, 0))
        return false;
    g_autoptr(TextFile) file = text_file_peek(path);
    return !file || scenario_recognise(file);
}

/* Sorts the files under a folder into two lists of interned paths. */
static bool list_files(const char *folder, GPtrArray *scenarios, GPtrArray *others, GError **error)
{
    g_autofree char *root = g_strdup(folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL, by_name);
    bool well = walk || error_at(error, folder, 0, "%s", g_strerror(errno));
    for (FTSENT *entry; well && (entry = fts_read(walk));)
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR)
            well = error_at(error, entry->fts_path, 0, "%s", g_strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_F)
            g_ptr_array_add(should_be_scenario(entry->fts_path) ? scenarios : others,
                            (gpointer)words_keep(entry->fts_path));
    if (walk)
        fts_close(walk);
    return well;
}

/* A recording among scenarios belongs to the widest folder around it that has none, or else stands
 * alone. */
static void add_engagements(const Search *search, const GPtrArray *scenarios,
                            const GPtrArray *others)
{
    g_autoptr(GHashTable) above_scenarios = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < scenarios->len; i++)
        for (const char *path = scenarios->pdata[i], *end = path; (end = strchr(end + 1, '/'));)
            g_hash_table_add(above_scenarios,
                             (gpointer)words_intern("%.*s", (int)(end - path), path));
    for (unsigned i = 0; i < others->len; i++) {
        const char *path = others->pdata[i];
        const char *end = path;
        const char *widest = NULL;
        do {
            end = strchrnul(end + 1, '/');
            widest = words_intern("%.*s", (int)(end - path), path);
        } while (*end && g_hash_table_contains(above_scenarios, widest));
        if (!g_hash_table_contains(search->paths, widest) && engagement_file_recognise(path))
            add(search, widest, false);
    }
}

static bool add_folder(const Search *search, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) scenarios = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    if (!list_files(folder, scenarios, others, error))
        return false;
    for (unsigned i = 0; i < scenarios->len; i++)
        add(search, scenarios->pdata[i], true);
    if (!search->engagements)
        return scenarios->len > 0 || error_at(error, folder, 0, "holds no scenario");
    if (scenarios->len > 0)
        add_engagements(search, scenarios, others);
    else
        add(search, folder, false);
    return true;
}

static bool add_path(const Search *search, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(search, path, error);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        add(search, path, !search->engagements || source_is_scenario(path));
    } else if (g_str_equal(path, "library")) {
        for (const EmbeddedFile *file = LIBRARY_SCENARIOS; file->name; file++)
            add(search, file->name, true);
    } else {
        g_autoptr(Scenario) shipped = scenario_load(path, error);
        if (!shipped)
            return false;
        add(search, path, true);
    }
    return true;
}

GArray *suite_find(char *const *paths, const char *filter, bool engagements, GError **error)
{
    g_autoptr(GArray) suite = g_array_new(FALSE, FALSE, sizeof(SuiteEntry));
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    for (; paths && *paths; paths++)
        if (!add_path(&(Search){suite, added, engagements}, *paths, error))
            return NULL;
    unsigned found = suite->len;
    for (unsigned i = suite->len; filter && i-- > 0;)
        if (!strstr(suite_at(suite, i)->name, filter) &&
            !g_pattern_match_simple(filter, suite_at(suite, i)->name))
            g_array_remove_index(suite, i);
    if (found == 0)
        error_set(error, "name scenarios, folders of them, or 'library' for those that ship");
    else if (suite->len == 0)
        error_set(error, "'%s' matches none of %s", filter, words_count(found, "scenario"));
    return suite->len > 0 ? g_steal_pointer(&suite) : NULL;
}
