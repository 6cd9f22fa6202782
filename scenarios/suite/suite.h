/* Finding what `ibtwin test` is to run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name; /* both are interned */
    const char *path; /* what to hand to source_open; for a library scenario, its name */
    bool is_scenario; /* or else a past engagement: a trace, an archive or a folder of recordings */
} SuiteEntry;

/* An array of SuiteEntry, in the order of `paths`, whose names match the glob `filter` or contain
 * it. Folders are searched for scenarios. With `engagements`, a path that holds no scenario is one
 * engagement, and so is each trace, archive or folder of recordings that lies among scenarios and
 * that none of them names. The caller unrefs it. NULL, with `error` set, on failure or if nothing
 * is found. */
GArray *suite_find(char *const *paths, const char *filter, bool engagements, GError **error);

static inline const SuiteEntry *suite_at(const GArray *suite, unsigned index)
{
    return &g_array_index(suite, SuiteEntry, index);
}
