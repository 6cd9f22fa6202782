/* Numbers on the command line that must lie between two others. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The error names the option and both bounds. */
bool option_is_within(const char *option, gint64 value, gint64 least, gint64 most, GError **error);
