/* The one place where the collector speaks HTTP. It can only GET, verifies every certificate,
 * follows no redirect and uses no proxy that it was not given. */
#pragma once

#include "inspector/collect/pace.h"

#include <glib.h>

typedef struct {
    const char *ca_file; /* trusted instead of the system's authorities; may be NULL */
    const char *proxy;   /* may be NULL */
    double timeout_s;    /* for each attempt */
    unsigned retries;
    double backoff_s; /* before the first retry; it doubles */
    Pace *pace;
} HttpOptions;

typedef struct Http Http;

/* Borrows what the options point to. Free it with http_close. NULL, with an error, if libcurl
 * cannot be set up. */
Http *http_open(const HttpOptions *options, GError **error);
void http_close(Http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_close)

/* False, with an error, unless the URL is http or https, without a password or a query, and, if a
 * token is to go there, one that nobody on the way could read. `option` names it in the message. */
bool http_check_url(const HttpOptions *options, const char *option, const char *url,
                    bool with_token, GError **error);

/* The body of a 200 reply, borrowed until the next call. `token` may be NULL. On failure NULL, with
 * an error that never quotes the server, which could echo the token. */
const GString *http_get(Http *http, const char *url, const char *token, GError **error);

/* A header of the last reply, or NULL. Borrowed until the next request. */
const char *http_header(const Http *http, const char *name);
