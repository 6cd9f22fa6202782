/* Errors are GErrors whose message is ready to show: file, line and cause. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both return false, so that a caller can `return error_set(...)`. The first error stands. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prefixes "path:line: ", or "path: " when `line` is 0. */
bool error_at(GError **error, const char *path, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The message, borrowed from `error`, which may be NULL. */
static inline const char *error_words(const GError *error)
{
    return error ? error->message : "no cause was given";
}
