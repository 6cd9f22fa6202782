/* Changes single values in YAML text, and leaves every other byte, so comments and layout stay. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `keys` is NULL-terminated and leads from the root. Keys that are missing are added. `value` is
 * YAML. Neither function follows an alias or changes an anchor, since others depend on it. One that
 * fails leaves the text as it was. */
bool yaml_edit_set(GString *text, char *const *keys, const char *value, GError **error);

/* Makes the list there hold exactly these texts. Elements that stay are not touched. */
bool yaml_edit_list(GString *text, char *const *keys, char *const *elements, GError **error);
