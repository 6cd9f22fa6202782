/* libcurl, loaded when it is first needed. Linked in, it and its two dozen libraries would slow the
 * start of every command. */
#pragma once

#include <curl/curl.h>
#include <glib.h>

/* clang-format off */
#define CURL_CALLS(ROW) \
    ROW(easy_init) ROW(easy_setopt) ROW(easy_perform) ROW(easy_getinfo) ROW(easy_header) \
    ROW(easy_strerror) ROW(easy_cleanup) ROW(slist_append) ROW(slist_free_all)
/* clang-format on */

#define CURL_MEMBER(name) __typeof__ (&curl_##name)(name);

typedef struct {
    CURL_CALLS(CURL_MEMBER)
} Curl;

/* Static. NULL, with an error, if the library is not installed or is too old. */
const Curl *curl_load(GError **error);
