/* Thousands of files that take their places together. Until then they lie in a hidden folder, where
 * new_file.h would hold a descriptor for each. A function that takes `error` sets it when it
 * returns false. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Staging Staging;

/* For files in or below `folder`, which is borrowed. Freeing discards what was not published. */
Staging *staging_new(const char *folder);
void staging_free(Staging *staging);

bool staging_add(Staging *staging, const char *path, const GString *contents, GError **error);

/* Makes the folders that the paths need, and replaces what is at them. */
bool staging_publish(Staging *staging, GError **error);
