#include "inspector/collect/ufm.h"

#include "inspector/survey/lists.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/evidence/merge.h"
#include "models/evidence/planes/planes.h"
#include "replay/formats/lines.h"
#include "replay/formats/ufm_rest.h"
#include "replay/io/scan.h"
#include "replay/io/token.h"

enum { MOST_RECORDS = 1 << 20, LISTING_ROUNDS = 3 };

typedef struct {
    const UfmAccess *access;
    Http *http;
    const char *site; /* the URL up to /ufmRest */
    const char *root; /* and with it */
    Moment twin_time;
    GPtrArray *failures;
} UfmClient;

typedef enum { LISTING_FAILED, LISTING_GOES_ON, LISTING_CHANGED, LISTING_WHOLE } Listing;

bool ufm_check_access(const UfmAccess *access, GError **error)
{
    return http_check_url(&access->http, "--ufm", access->url, access->token != NULL, error) &&
           (!access->telemetry_url ||
            http_check_url(&access->http, "--telemetry", access->telemetry_url, false, error));
}

/* UFM takes passwords at /ufmRest and tokens at /ufmRestV3. */
static void find_root(UfmClient *client)
{
    const UfmAccess *access = client->access;
    g_autofree char *url = g_strdup(access->url);
    while (g_str_has_suffix(url, "/"))
        url[strlen(url) - 1] = '\0';
    char *last = strrchr(url, '/');
    bool given = last[-1] != '/' && g_str_has_prefix(last, "/ufmRest");
    bool token = access->token && !token_is_password(access->token);
    client->root = words_intern("%s%s", url, given ? "" : token ? "/ufmRestV3" : "/ufmRest");
    if (given)
        *last = '\0';
    client->site = words_keep(url);
}

static const char *url_of(const UfmClient *client, UfmResource resource)
{
    return words_intern("%s/resources/%s", client->root, UFM_RESOURCE_NAMES[resource]);
}

static json_t *get_page(UfmClient *client, UfmResource resource, unsigned page, GError **error)
{
    static const char *const FILTERS[] = {[UFM_PORTS] = "cable_info=true&show_disabled=true&",
                                          [UFM_LINKS] = "cable_info=true&",
                                          [UFM_SYSTEMS] = ""};
    g_autofree char *url = g_strdup_printf("%s?%spage_number=%u&rpp=%u", url_of(client, resource),
                                           FILTERS[resource], page, client->access->page_size);
    const GString *body = http_get(client->http, url, client->access->token, error);
    if (!body)
        return NULL;
    const char *clock = http_header(client->http, UFM_TWIN_HEADER);
    if (clock)
        client->twin_time = parse_moment(clock);
    json_t *reply = json_loadb(body->str, body->len, JSON_DECODE_INT_AS_REAL, NULL);
    if (json_is_array(reply) || json_is_array(json_object_get(reply, "data")))
        return reply;
    json_decref(reply);
    error_at(error, url_of(client, resource), 0, "the reply is not a JSON list of UFM's records");
    return NULL;
}

/* -1 if the page does not say. */
static double total_of(const json_t *reply)
{
    const json_t *total = json_object_get(reply, "filtered_resources");
    total = total ? total : json_object_get(reply, "total_resources");
    return json_is_number(total) ? json_number_value(total) : -1;
}

/* `total` is what the first page said. NULL, or else why the listing cannot go on. */
static const char *page_fault(const json_t *records, const json_t *data, double total)
{
    if (json_array_size(data) == 0 && (double)json_array_size(records) < total)
        return words_intern("the pages end after %zu of %.0f records", json_array_size(records),
                            total);
    if (json_equal(json_array_get(records, 0), json_array_get(data, 0)))
        return "the first page came again in place of a later one";
    if (total > MOST_RECORDS || json_array_size(records) + json_array_size(data) > MOST_RECORDS)
        return words_intern("the list is past the limit of %s",
                            words_count(MOST_RECORDS, "record"));
    return NULL;
}

static Listing take_page(UfmClient *client, UfmResource resource, unsigned page, json_t *records,
                         double *total, GError **error)
{
    pace_report(client->access->http.pace, words_intern("Reading %s", UFM_RESOURCE_NAMES[resource]),
                json_array_size(records), MAX(*total, 0));
    g_autoptr(json_t) reply = get_page(client, resource, page, error);
    if (!reply)
        return LISTING_FAILED;
    /* Records then shift between pages, and one could be missed. */
    if (page > 1 && total_of(reply) != *total)
        return LISTING_CHANGED;
    *total = total_of(reply);
    json_t *data = json_is_array(reply) ? reply : json_object_get(reply, "data");
    const char *fault = page_fault(records, data, *total);
    if (fault) {
        error_at(error, url_of(client, resource), 0, "%s", fault);
        return LISTING_FAILED;
    }
    json_array_extend(records, data);
    /* A bare array comes from a server that does not page, unless it is exactly one page long. */
    bool ends = *total >= 0     ? (double)json_array_size(records) >= *total
                : data == reply ? json_array_size(data) != client->access->page_size
                                : json_array_size(data) == 0;
    return ends ? LISTING_WHOLE : LISTING_GOES_ON;
}

/* Adds to `all` whatever it gets, even if it fails. */
static bool list_resource(UfmClient *client, UfmResource resource, json_t *all, GError **error)
{
    g_autoptr(json_t) records = json_array();
    Listing listing = LISTING_CHANGED;
    for (unsigned round = 0; listing == LISTING_CHANGED && round < LISTING_ROUNDS; round++) {
        double total = 0;
        json_array_clear(records);
        listing = LISTING_GOES_ON;
        for (unsigned page = 1; listing == LISTING_GOES_ON; page++)
            listing = take_page(client, resource, page, records, &total, error);
    }
    json_array_extend(all, records);
    if (listing == LISTING_CHANGED)
        error_at(error, url_of(client, resource), 0, "the list kept changing while it was read");
    return listing == LISTING_WHOLE;
}

static void note_failure(const UfmClient *client, const char *what, const GError *cause)
{
    if (!client->access->http.pace->stopped)
        sentences_add_once(client->failures, "%s: %s.", what, error_words(cause));
}

static bool read_sheet(const UfmClient *client, const char *url, Recording *sheet, GError **error)
{
    const GString *body = http_get(client->http, url, NULL, error);
    g_autoptr(TextFile) file = body ? text_file_new(url, body->str, body->len, error) : NULL;
    const Reader *reader = file ? reader_for(file) : NULL;
    if (!reader || !g_str_equal(reader->name, "telemetry CSV"))
        return error_at(error, url, 0, "the reply is not a telemetry sheet");
    sheet->snapshot->taken = recording_date(file);
    return reader->read(file, sheet, error);
}

static void add_telemetry(const UfmClient *client, Snapshot *snapshot)
{
    const char *given = client->access->telemetry_url;
    const char *url = given ? given : words_intern("%s" UFM_TELEMETRY_PATH, client->site);
    g_auto(Recording) sheet = recording_new();
    g_autoptr(GError) cause = NULL;
    pace_report(client->access->http.pace, "Reading telemetry", 0, 0);
    if (!read_sheet(client, url, &sheet, &cause)) {
        note_failure(client,
                     given ? "No counters or error ratios were read"
                           : "No counters or error ratios were read; name UFM Telemetry's sheet "
                             "with --telemetry",
                     cause);
        return;
    }
    snapshot_merge(snapshot, sheet.snapshot, &(MergeOptions){.wiring = true});
}

static Snapshot *read_fabric(UfmClient *client, GError **error)
{
    g_autoptr(json_t) records = json_array();
    bool whole = true;
    for (UfmResource resource = 0; resource < UFM_RESOURCE_COUNT; resource++) {
        g_autoptr(GError) cause = NULL;
        whole &= list_resource(client, resource, records, &cause);
        if (json_array_size(records) == 0) {
            error_set(error, "%s",
                      cause ? cause->message
                            : words_intern("%s: lists no ports", url_of(client, resource)));
            return NULL;
        }
        if (cause)
            note_failure(client, words_intern("Not all %s were read", UFM_RESOURCE_NAMES[resource]),
                         cause);
    }
    g_auto(Recording) listed = recording_new();
    if (!ufm_read_records(records, client->root, &listed, error))
        return NULL;
    FOR_EACH_POINTER (const char, note, listed.notes)
        words_add_once(client->failures, note);
    /* The sheet may be minutes older than the lists, so it must add no device to them. */
    snapshot_set_number(listed.snapshot, FIELD_WHOLE_FABRIC, 0, 1);
    add_telemetry(client, listed.snapshot);
    snapshot_note_whole(listed.snapshot);
    if (!whole || listed.notes->len > 0)
        snapshot_set_number(listed.snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    return planes_fold(listed.snapshot);
}

Snapshot *collect_ufm(const UfmAccess *access, Moment now, bool *simulated, GPtrArray *failures,
                      GError **error)
{
    g_autoptr(Http) http = ufm_check_access(access, error) ? http_open(&access->http, error) : NULL;
    if (!http)
        return NULL;
    UfmClient client = {.access = access, .http = http, .failures = failures};
    find_root(&client);
    Snapshot *snapshot = read_fabric(&client, error);
    *simulated = client.twin_time != MOMENT_UNKNOWN;
    if (snapshot)
        snapshot->taken = *simulated ? client.twin_time : now;
    return snapshot;
}
