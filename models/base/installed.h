/* The files that are installed with the program. */
#pragma once

#include <glib.h>

/* The path of a library in lib/ibtwin, beside the program's own folder. Free it with g_free. NULL,
 * with `error` set, if the program's path is not known. */
char *installed_library(const char *name, GError **error);
