#include "scenarios/suite/suite.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/scenario/read.h"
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
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS)
            well = error_at(error, entry->fts_path, 0, "%s", g_strerror(entry->fts_errno));
        else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
                 should_be_scenario(entry->fts_path))
            g_ptr_array_add(scenarios, (gpointer)words_keep(entry->fts_path));
        else if (entry->fts_info == FTS_F)
            g_ptr_array_add(others, (gpointer)words_keep(entry->fts_path));
    if (walk)
        fts_close(walk);
    return well;
}

/* Adds the absolute paths of the recordings that a scenario names. Its mistakes are for its own
 * run to report. */
static void note_named(const char *scenario, GHashTable *named)
{
    g_autoptr(TextFile) file = text_file_open_yaml(scenario, NULL);
    g_autoptr(YamlFile) yaml = file ? yaml_open(file, SCENARIO_FORMAT, NULL) : NULL;
    g_autofree char *folder = g_canonicalize_filename(words_intern("%s/..", scenario), NULL);
    for (const char *const *key = (const char *const[]){"recording", "from", "design", NULL};
         yaml && *key; key++) {
        g_autoptr(GArray) paths = yaml_list(yaml_get(yaml_get(yaml_root(yaml), "fabric"), *key));
        FOR_EACH_VALUE (Yaml, path, paths)
            g_hash_table_add(named, g_canonicalize_filename(yaml_text(path, ""), folder));
    }
}

/* Itself, or by a folder around it. */
static bool is_named(const char *path, GHashTable *named)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    for (char *end = strchr(whole, '\0'); end; end = strrchr(whole, '/')) {
        *end = '\0';
        if (g_hash_table_contains(named, whole))
            return true;
    }
    return false;
}

/* The widest folder around a file that is none of these, or else the file. Interned. */
static const char *widest_outside(GHashTable *folders, const char *path)
{
    for (const char *end = strchrnul(path + 1, '/');; end = strchrnul(end + 1, '/')) {
        const char *widest = words_intern("%.*s", (int)(end - path), path);
        if (!*end || !g_hash_table_contains(folders, widest))
            return widest;
    }
}

/* A recording that no scenario names belongs to the widest folder around it that has no scenario.
 * Without such a folder, only a trace or an archive can stand alone. */
static void add_engagements(const Search *search, const GPtrArray *scenarios,
                            const GPtrArray *others)
{
    g_autoptr(GHashTable) above_scenarios = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; others->len > 0 && i < scenarios->len; i++) {
        note_named(scenarios->pdata[i], named);
        for (const char *path = scenarios->pdata[i], *end = path; (end = strchr(end + 1, '/'));)
            g_hash_table_add(above_scenarios,
                             (gpointer)words_intern("%.*s", (int)(end - path), path));
    }
    FOR_EACH_POINTER (const char, path, others) {
        const char *widest = widest_outside(above_scenarios, path);
        if (!g_hash_table_contains(search->paths, widest) && !is_named(path, named) &&
            (widest == path ? engagement_is_whole(path) : engagement_is_part(path)))
            add(search, widest, false);
    }
}

static bool add_folder(const Search *search, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) scenarios = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    if (!list_files(folder, scenarios, others, error))
        return false;
    FOR_EACH_POINTER (const char, path, scenarios)
        add(search, path, true);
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
