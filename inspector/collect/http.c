#include "inspector/collect/http.h"

#include "inspector/collect/curl.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/token.h"

#include <arpa/inet.h>
#include <math.h>

enum { LARGEST_REPLY = 256 << 20, LONGEST_BACKOFF_S = 60 };

struct Http {
    const Curl *curl;
    CURL *handle;
    HttpOptions options;
    GString *body;
    long status;
    char detail[CURL_ERROR_SIZE];
};

static size_t take_bytes(char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
    Http *http = context;
    if (http->body->len + size > LARGEST_REPLY)
        return 0;
    g_string_append_len(http->body, bytes, (gssize)size);
    return size;
}

static int should_abort(void *pace, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got G_GNUC_UNUSED,
                        curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    return !pace_goes_on(pace);
}

#define SET(option, value) (http->curl->easy_setopt(http->handle, option, value) == CURLE_OK)

/* Redirects are off, and verification is on, unless a program says otherwise. */
static bool configure(Http *http)
{
    const HttpOptions *options = &http->options;
    return SET(CURLOPT_HTTPGET, 1L) && SET(CURLOPT_PROTOCOLS_STR, "http,https") &&
           SET(CURLOPT_PROXY, options->proxy ? options->proxy : "") && SET(CURLOPT_NOPROXY, "") &&
           (!options->ca_file ||
            (SET(CURLOPT_CAINFO, options->ca_file) && SET(CURLOPT_CAPATH, NULL))) &&
           SET(CURLOPT_TIMEOUT_MS, lround(ceil(options->timeout_s * 1000))) &&
           SET(CURLOPT_USERAGENT, "ibtwin/" IBTWIN_VERSION) && SET(CURLOPT_ACCEPT_ENCODING, "") &&
           SET(CURLOPT_ERRORBUFFER, http->detail) && SET(CURLOPT_WRITEFUNCTION, take_bytes) &&
           SET(CURLOPT_WRITEDATA, http) && SET(CURLOPT_XFERINFOFUNCTION, should_abort) &&
           SET(CURLOPT_XFERINFODATA, options->pace) && SET(CURLOPT_NOPROGRESS, 0L);
}

Http *http_open(const HttpOptions *options, GError **error)
{
    const Curl *curl = curl_load(error);
    if (!curl)
        return NULL;
    g_autoptr(Http) http = g_new(Http, 1);
    *http = (Http){
        .curl = curl, .handle = curl->easy_init(), .options = *options, .body = g_string_new(NULL)};
    if (http->handle && configure(http))
        return g_steal_pointer(&http);
    error_set(error, "libcurl could not be set up; version 7.85 or later is needed");
    return NULL;
}

void http_close(Http *http)
{
    http->curl->easy_cleanup(http->handle);
    g_string_free(http->body, TRUE);
    g_free(http);
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    return g_str_equal(host, "localhost") || g_str_equal(host, "::1") ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

bool http_check_url(const HttpOptions *options, const char *option, const char *url,
                    bool with_token, GError **error)
{
    /* The URL is not quoted here: it may hold a secret. */
    if (strpbrk(url, "@?#"))
        return error_set(
            error,
            "%s takes a plain address, without a password or a query; a token goes in --token-file",
            option);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    bool secure = uri && g_str_equal(g_uri_get_scheme(uri), "https");
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) ||
        (!secure && !g_str_equal(g_uri_get_scheme(uri), "http")))
        return error_set(error, "%s needs a URL, such as https://ufm.example", option);
    return !with_token || secure || (is_loopback(g_uri_get_host(uri)) && !options->proxy) ||
           error_set(error, "%s: the token would cross the network unencrypted; use https", option);
}

static bool is_transient(CURLcode code, long status)
{
    switch (code) {
    case CURLE_OK:
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
        return true;
    default:
        return false;
    }
}

static const char *describe(const Http *http, CURLcode code, bool with_token)
{
    long status = http->status;
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return words_intern("its certificate cannot be trusted (%s). Name the authority that "
                            "signed it, or a copy of it, with --ca-file",
                            http->detail);
    if (code == CURLE_WRITE_ERROR)
        return words_intern("the reply is past the limit of %s", words_bytes(LARGEST_REPLY));
    if (code == CURLE_OPERATION_TIMEDOUT)
        return words_intern("no whole answer in %g s", http->options.timeout_s);
    if (code != CURLE_OK)
        return http->curl->easy_strerror(code);
    const char *advice = "";
    if (status == 401 || status == 403)
        advice = with_token ? ": the token was refused"
                            : ": give a token, with --token-file or in " TOKEN_VARIABLE;
    else if (status / 100 == 3)
        advice = ": redirects are not followed, so give the final address";
    return words_intern("HTTP status %ld%s", status, advice);
}

static CURLcode attempt(Http *http, const char *url, const char *token)
{
    g_autofree char *value = token ? token_header(token) : NULL;
    g_autofree char *line = token ? g_strconcat("Authorization: ", value, NULL) : NULL;
    struct curl_slist *headers = line ? http->curl->slist_append(NULL, line) : NULL;
    g_string_truncate(http->body, 0);
    CURLcode code = SET(CURLOPT_URL, url) && SET(CURLOPT_HTTPHEADER, headers)
                        ? http->curl->easy_perform(http->handle)
                        : CURLE_URL_MALFORMAT;
    http->curl->easy_setopt(http->handle, CURLOPT_HTTPHEADER, NULL);
    http->curl->slist_free_all(headers);
    http->status = 0;
    if (code == CURLE_OK)
        http->curl->easy_getinfo(http->handle, CURLINFO_RESPONSE_CODE, &http->status);
    return code;
}

static void back_off(const Http *http, unsigned failures)
{
    double asked_s = http->status ? parse_real(http_header(http, "Retry-After")) : NAN;
    double wait_s = fmax(ldexp(http->options.backoff_s, (int)failures - 1), asked_s);
    pace_wait_until(http->options.pace,
                    g_get_monotonic_time() +
                        llround(fmin(wait_s, LONGEST_BACKOFF_S) * G_USEC_PER_SEC));
}

const GString *http_get(Http *http, const char *url, const char *token, GError **error)
{
    Pace *pace = http->options.pace;
    for (unsigned attempts = 1; pace_admit(pace); attempts++) {
        CURLcode code = attempt(http, url, token);
        if (http->status == 200)
            return http->body;
        if (pace->stopped)
            break;
        bool transient = is_transient(code, http->status);
        pace->unanswered += transient;
        if (!transient || attempts > http->options.retries) {
            g_autofree char *place = g_strndup(url, strcspn(url, "?"));
            error_at(error, place, 0, "%s%s", describe(http, code, token != NULL),
                     attempts > 1 ? words_intern(", after %u attempts", attempts) : "");
            return NULL;
        }
        back_off(http, attempts);
    }
    error_set(error, "interrupted");
    return NULL;
}

const char *http_header(const Http *http, const char *name)
{
    struct curl_header *header = NULL;
    return http->curl->easy_header(http->handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? header->value
               : NULL;
}
