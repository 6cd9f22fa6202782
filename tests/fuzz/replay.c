/* The test: runs each target on its seeds and its regressions.
 *
 *     fuzz-replay                   fails if a reader has no target, or a target takes no seed
 *     fuzz-replay FOLDER            also saves those inputs in FOLDER/TARGET, and names the targets
 *     fuzz-replay TARGET FILE...    runs just these */
#include "models/base/words.h"
#include "tests/fuzz/seeds.h"

#include <stdio.h>

static void save(const char *folder, const FuzzTarget *target, const char *name, GBytes *bytes)
{
    g_autofree char *flat = g_strdelimit(g_strdup(name), "/", '-');
    g_mkdir_with_parents(words_intern("%s/%s", folder, target->name), 0777);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(words_intern("%s/%s/%s", folder, target->name, flat),
                                  g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                  G_FILE_SET_CONTENTS_NONE, 0666, &error))
        g_error("%s", error->message);
}

/* Whether it took any seed, the first of them thoroughly. `folder` may be NULL. */
static bool replay(const FuzzTarget *target, Seeds *seeds, const char *folder)
{
    bool any = false;
    for (GTreeNode *seed = g_tree_node_first(seeds); seed; seed = g_tree_node_next(seed)) {
        const char *name = g_tree_node_key(seed);
        bool is_regression = strstr(name, "/regressions/");
        const char *wanted = is_regression   ? words_intern("/regressions/%s/", target->name)
                             : target->seeds ? target->seeds
                                             : "^(tests|made)/";
        if (!g_regex_match_simple(wanted, name, 0, 0))
            continue;
        if (is_regression)
            fprintf(stderr, "%s\n", name);
        g_autoptr(GError) refusal =
            target_run(target, g_tree_node_value(seed), is_regression || !any);
        any |= !refusal && !is_regression;
        if (folder && (!refusal || is_regression))
            save(folder, target, name, g_tree_node_value(seed));
    }
    return any;
}

static const FuzzTarget *target_of(const Reader *reader)
{
    const FuzzTarget *target = TARGETS;
    while (target->name && !target_has_reader(target, reader))
        target++;
    return target->name ? target : NULL;
}

static int replay_all(const char *folder)
{
    int status = EXIT_SUCCESS;
    g_autoptr(GTree) seeds = seeds_new();
    seeds_sow(seeds);
    seeds_add_files(seeds, "tests/fuzz/regressions/*/*");
    for (const FuzzTarget *target = TARGETS; target->name; target++) {
        if (!replay(target, seeds, folder))
            status = !!fprintf(stderr, "The target %s takes no seed\n", target->name);
        if (folder)
            puts(target->name);
    }
    for (const Reader *const *reader = READERS; *reader; reader++)
        if (!target_of(*reader))
            status = !!fprintf(stderr, "The reader %s has no target\n", (*reader)->name);
    return status;
}

int main(int count, char **arguments)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    if (count <= 2)
        return replay_all(arguments[1]);
    for (char **path = arguments + 2; *path; path++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = file_read(*path, &error);
        if (!bytes)
            g_error("%s", error->message);
        error = target_run(target_named(arguments[1]), bytes, true);
        printf("%s: %s\n", *path, error ? error->message : "taken");
    }
    return EXIT_SUCCESS;
}
