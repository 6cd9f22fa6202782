/* An access token, which no message may quote. A function that takes `error` sets it when it
 * returns false. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TOKEN_VARIABLE "IBTWIN_UFM_TOKEN"

/* The one line of a file, or for a NULL `path` the value of TOKEN_VARIABLE. If that is unset or
 * empty, *token is NULL and it is no error. Free it. */
bool token_read(const char *path, char **token, GError **error);

/* The value of the Authorization header that UFM wants for a token, or for "user:password". Free
 * it. */
char *token_header(const char *token);

static inline bool token_is_password(const char *token)
{
    return strchr(token, ':') != NULL;
}
