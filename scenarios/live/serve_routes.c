#include "scenarios/live/serve_routes.h"

#include "models/base/words.h"
#include "replay/formats/ufm_rest.h"
#include "replay/formats/writers.h"
#include "replay/io/scan.h"
#include "replay/io/token.h"

#include <nettle/memops.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const char INDEX[] = "An ibtwin twin. It answers GET at:\n"
                            "/ufmRest/resources/systems\n/ufmRest/resources/ports\n"
                            "/ufmRest/resources/links\n" UFM_TELEMETRY_PATH "\n/metrics\n";

typedef struct {
    Twin *view;
    struct MHD_Connection *connection;
    const char *type;
    GString *body;
    Moment time; /* of the readings in the body */
} Reply;

static unsigned say(Reply *reply, unsigned status, const char *text)
{
    g_string_assign(reply->body, text);
    return status;
}

/* Other processes may be changing the twin. */
static Snapshot *observe(Reply *reply)
{
    state_lock(reply->view->state);
    twin_see_wiring(reply->view);
    words_open_scope(); /* readings differ at each scrape, for as long as the twin lives */
    Snapshot *snapshot = twin_telemetry(reply->view);
    state_unlock(reply->view->state);
    reply->time = snapshot->taken;
    return snapshot;
}

static unsigned show(Reply *reply, const char *type, void (*write)(const Snapshot *, GString *))
{
    g_autoptr(Snapshot) snapshot = observe(reply);
    reply->type = type;
    write(snapshot, reply->body);
    return MHD_HTTP_OK;
}

static bool read_count(const char *text, size_t *count)
{
    uint64_t value = 0;
    bool valid = parse_unsigned(text, 10, &value) && value >= 1 && value <= G_MAXINT32;
    *count = value;
    return valid;
}

static bool read_flag(const char *text, bool *flag)
{
    int index = text ? words_index(text, (const char *const[]){"false", "true", NULL}) : -1;
    *flag = index == 1;
    return index >= 0;
}

typedef struct {
    UfmQuery query;
    bool refused;
} Asked;

/* A filter that was ignored would pass for one that matched everything. */
static enum MHD_Result take_argument(void *context, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                     const char *key, const char *value)
{
    Asked *asked = context;
    UfmQuery *query = &asked->query;
    bool always_shown = false;
    bool taken = g_str_equal(key, "page_number")  ? read_count(value, &query->page_number)
                 : g_str_equal(key, "rpp")        ? read_count(value, &query->page_size)
                 : g_str_equal(key, "cable_info") ? read_flag(value, &query->cable_info)
                 : g_str_equal(key, "active")
                     ? read_flag(value, &query->active_only)
                     : g_str_equal(key, "show_disabled") && read_flag(value, &always_shown);
    asked->refused |= !taken;
    return MHD_YES;
}

static unsigned list(Reply *reply, UfmResource resource)
{
    Asked asked = {.query.page_number = 1};
    MHD_get_connection_values(reply->connection, MHD_GET_ARGUMENT_KIND, take_argument, &asked);
    if (asked.refused || (asked.query.page_number > 1 && asked.query.page_size == 0))
        return say(reply, MHD_HTTP_BAD_REQUEST,
                   "The twin takes rpp and with it page_number, each from 1; and cable_info, "
                   "active and show_disabled, each true or false.\n");
    g_autoptr(Snapshot) snapshot = observe(reply);
    reply->type = "application/json";
    write_ufm_reply(snapshot, resource, &asked.query, reply->body);
    return MHD_HTTP_OK;
}

static bool is_authorised(struct MHD_Connection *connection, const char *token)
{
    const char *given =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION);
    g_autofree char *wanted = token_header(token);
    return given && strlen(given) == strlen(wanted) && memeql_sec(given, wanted, strlen(wanted));
}

static unsigned answer(Reply *reply, const char *token, const char *method, const char *path)
{
    if (!g_str_equal(method, MHD_HTTP_METHOD_GET) && !g_str_equal(method, MHD_HTTP_METHOD_HEAD))
        return say(reply, MHD_HTTP_METHOD_NOT_ALLOWED, "The twin is served read-only.\n");
    if (g_str_equal(path, "/metrics"))
        return show(reply, "text/plain; version=0.0.4; charset=utf-8", write_prometheus);
    if (g_str_equal(path, UFM_TELEMETRY_PATH))
        return show(reply, "text/csv; charset=utf-8", write_telemetry_csv);
    Cursor rest = path;
    if (scan_literal(&rest, "/ufmRestV3/") || scan_literal(&rest, "/ufmRest/")) {
        if (token && !is_authorised(reply->connection, token))
            return say(reply, MHD_HTTP_UNAUTHORIZED, "The token is missing or wrong.\n");
        int resource =
            scan_literal(&rest, "resources/") ? words_index(rest, UFM_RESOURCE_NAMES) : -1;
        if (resource >= 0)
            return list(reply, resource);
    }
    return say(reply, g_str_equal(path, "/") ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, INDEX);
}

static enum MHD_Result respond(Twin *view, const char *token, struct MHD_Connection *connection,
                               const char *method, const char *path)
{
    Reply reply = {view, connection, PLAIN_TEXT, g_string_new(NULL), MOMENT_UNKNOWN};
    unsigned status = answer(&reply, token, method, path);
    size_t size = reply.body->len;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback(
        size, g_string_free(reply.body, FALSE), g_free);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (reply.time != MOMENT_UNKNOWN)
        MHD_add_response_header(response, UFM_TWIN_HEADER, moment_iso8601(reply.time));
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                                "Basic realm=\"ibtwin\"");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result serve_route(Twin *view, const char *token, struct MHD_Connection *connection,
                            const char *method, const char *path)
{
    enum MHD_Result queued = respond(view, token, connection, method, path);
    words_close_scope();
    return queued;
}
