/* The UFM client against a loopback server that misbehaves, and the replies that a twin gives. */
#include "inspector/collect/ufm.h"

#include "models/base/words.h"
#include "replay/formats/ufm_rest.h"
#include "replay/formats/writers.h"
#include "tests/support/support.h"

#include <arpa/inet.h>
#include <microhttpd.h>

#define TOKEN "s3cretT0ken"

typedef enum {
    HONEST,
    BUSY,
    REDIRECT,
    STALL,
    GARBAGE,
    FIRST_PAGE,
    EMPTY_PAGE,
    GROWS,
    UNPAGED
} Trick;

/* It runs in the library's thread while the test waits for a reply, and so interns nothing: the
 * pages are written beforehand. */
typedef struct {
    Case *played;
    struct MHD_Daemon *daemon;
    const char *url;
    GHashTable *pages; /* "ports2" to its body; page 0 is the whole list */
    Trick trick;
    unsigned from, until; /* the trick is played on these requests, counted from 1 */
    gint requests;
    gint tokens_seen;
    gint strays; /* requests that are no GET, or that follow the redirect */
} Mock;

enum { PAGE_SIZE = 250, PAGES = 6 };

static const char *page_for(Mock *mock, Trick trick, const char *path, const char *number)
{
    if (trick == GARBAGE || trick == BUSY)
        return "<html>Bad token " TOKEN "</html>";
    if (trick == GROWS)
        return "{\"total_resources\": 9999, \"data\": []}";
    g_autofree char *key = g_strconcat(strrchr(path, '/') + 1,
                                       !number               ? ""
                                       : trick == UNPAGED    ? "0"
                                       : trick == FIRST_PAGE ? "1"
                                       : trick == EMPTY_PAGE ? "6"
                                                             : number,
                                       NULL);
    return g_hash_table_lookup(mock->pages, key);
}

static enum MHD_Result respond(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version G_GNUC_UNUSED,
                               const char *upload G_GNUC_UNUSED, size_t *size G_GNUC_UNUSED,
                               void **seen G_GNUC_UNUSED)
{
    Mock *mock = context;
    unsigned request = g_atomic_int_add(&mock->requests, 1) + 1;
    Trick trick = request >= mock->from && request <= mock->until ? mock->trick : HONEST;
    const char *given = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Authorization");
    g_atomic_int_add(&mock->tokens_seen, g_strcmp0(given, "Basic " TOKEN) == 0 &&
                                             g_str_has_prefix(path, "/ufmRestV3/"));
    g_atomic_int_add(&mock->strays, !g_str_equal(method, "GET") || strstr(path, "elsewhere") ||
                                        (given && strstr(path, "csv")));
    const char *body =
        page_for(mock, trick, path,
                 MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "page_number"));
    struct MHD_Response *response = MHD_create_response_from_buffer(
        body ? strlen(body) : 0, (void *)body, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "Location", "/elsewhere");
    enum MHD_Result queued = MHD_queue_response(connection,
                                                trick == BUSY       ? 503
                                                : trick == REDIRECT ? 302
                                                : body              ? 200
                                                                    : 404,
                                                response);
    MHD_destroy_response(response);
    return queued;
}

static Mock *mock_start(Trick trick, unsigned from, unsigned until)
{
    Mock *mock = g_new(Mock, 1);
    *mock = (Mock){.trick = trick, .from = from, .until = until};
    mock->played = case_play("fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d\n"
                             "faults: [{kind: dark, tier: host, count: 1}]");
    mock->pages = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const Snapshot *fabric = mock->played->evidence->latest;
    for (UfmResource resource = 0; resource < UFM_RESOURCE_COUNT; resource++)
        for (unsigned page = 0; page <= PAGES; page++) {
            GString *body = g_string_new(NULL);
            write_ufm_reply(fabric, resource, &(UfmQuery){page, page ? PAGE_SIZE : 0, true, false},
                            body);
            g_hash_table_insert(mock->pages,
                                (gpointer)words_intern("%s%u", UFM_RESOURCE_NAMES[resource], page),
                                g_string_free(body, FALSE));
        }
    GString *sheet = g_string_new(NULL);
    write_telemetry_csv(fabric, sheet);
    g_hash_table_insert(mock->pages, (gpointer) "low_freq_debug", g_string_free(sheet, FALSE));
    struct sockaddr_in loopback = {.sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    mock->daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
                                    respond, mock, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END);
    REQUIRE(mock->daemon);
    mock->url = words_intern("http://127.0.0.1:%u",
                             MHD_get_daemon_info(mock->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return mock;
}

static void mock_stop(Mock *mock)
{
    MHD_stop_daemon(mock->daemon);
    assert_int_equal(mock->strays, 0);
    g_hash_table_unref(mock->pages);
    case_free(mock->played);
    g_free(mock);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mock, mock_stop)

typedef struct {
    Pace pace;
    const char *said; /* the error, or else the first failure, or else "" */
    bool whole;
    const char *findings; /* NULL without a snapshot */
    unsigned links;
} Visited;

static Visited visit(Mock *mock, Pace pace)
{
    const UfmAccess access = {
        .url = mock->url,
        .token = TOKEN,
        .page_size = PAGE_SIZE,
        .http = {.timeout_s = mock->trick == STALL ? 0.1 : 600, .retries = 2, .pace = &pace}};
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    bool simulated = true;
    g_autoptr(Snapshot) snapshot =
        collect_ufm(&access, mock->played->evidence->latest->taken, &simulated, failures, &error);
    Visited result = {.pace = pace,
                      .said = error           ? words_keep(error->message)
                              : failures->len ? failures->pdata[0]
                                              : ""};
    assert_null(strstr(result.said, TOKEN));
    if (!snapshot)
        return result;
    assert_false(simulated);
    g_autoptr(Case) judged = case_of(snapshot, mock->played->evidence->papers.design);
    result.whole = snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0);
    result.findings = case_findings(judged);
    result.links = topology_census(snapshot->topology).links;
    return result;
}

static Visited play(Trick trick, unsigned from, unsigned until)
{
    g_autoptr(Mock) mock = mock_start(trick, from, until);
    return visit(mock, (Pace){0});
}

static void assert_whole(Visited result, unsigned queries)
{
    assert_string_equal(result.said, "");
    assert_true(result.whole);
    assert_string_equal(result.findings, "dark=1");
    assert_int_equal(result.pace.queries, queries);
}

static void assert_part(Visited result, const char *why)
{
    assert_contains(result.said, why);
    assert_false(result.whole);
    REQUIRE(result.findings);
    assert_true(!*result.findings || g_str_equal(result.findings, "dark=1"));
}

/* Four pages of ports, two of links, one of systems, and the sheet. */
enum { REQUESTS = 8 };

TEST(pages_are_followed_and_only_the_lists_get_the_token)
{
    g_autoptr(Mock) mock = mock_start(HONEST, 0, 0);
    Visited result = visit(mock, (Pace){0});
    assert_whole(result, REQUESTS);
    assert_int_equal(result.links, mock->played->inspection->survey->census.links);
    assert_int_equal(mock->tokens_seen, REQUESTS - 1);
}

TEST(a_server_that_does_not_page_is_read_at_once)
{
    assert_whole(play(UNPAGED, 1, 3), 4);
}

TEST(a_busy_server_is_asked_again_and_then_given_up)
{
    Visited repaired = play(BUSY, 2, 3);
    assert_whole(repaired, REQUESTS + 2);
    assert_int_equal(repaired.pace.unanswered, 2);
    assert_part(play(BUSY, 2, 4), "ports: HTTP status 503, after 3 attempts");
    assert_null(play(BUSY, 1, 3).findings);
}

TEST(a_server_that_never_answers_is_timed_out)
{
    g_autoptr(Mock) mock = mock_start(STALL, 0, 0);
    int listener = MHD_quiesce_daemon(mock->daemon); /* it listens on, and nobody accepts */
    assert_contains(visit(mock, (Pace){0}).said, "no whole answer in 0.1 s, after 3 attempts");
    shutdown(listener, SHUT_RDWR);
}

TEST(a_redirect_is_not_followed)
{
    Visited result = play(REDIRECT, 1, 99);
    assert_contains(result.said, "302: redirects are not followed");
    assert_int_equal(result.pace.queries, 1);
}

TEST(a_broken_listing_is_never_whole_and_invents_nothing)
{
    assert_part(play(GARBAGE, 3, 3), "the reply is not a JSON list");
    assert_part(play(FIRST_PAGE, 2, 2), "the first page came again");
    assert_part(play(EMPTY_PAGE, 2, 2), "the pages end after 250 of");
    assert_part(play(GARBAGE, 5, 5), "Not all links were read");
    assert_part(play(GARBAGE, 7, 7), "Not all systems were read");
}

TEST(a_list_that_changes_between_pages_is_read_again)
{
    assert_whole(play(GROWS, 2, 2), REQUESTS + 2);
}

TEST(without_telemetry_the_wiring_is_still_whole)
{
    Visited result = play(GARBAGE, REQUESTS, REQUESTS);
    assert_contains(result.said, "--telemetry");
    assert_true(result.whole);
    assert_string_equal(result.findings, "dark=1");
}

static bool for_two_queries(const Pace *pace)
{
    return pace->done < 2 * PAGE_SIZE;
}

TEST(an_interrupted_listing_keeps_its_pages)
{
    g_autoptr(Mock) mock = mock_start(HONEST, 0, 0);
    Visited result = visit(mock, (Pace){.watch = for_two_queries});
    assert_part(result, "");
    assert_int_equal(mock->requests, 2);
    assert_true(result.links > 0);
}

TEST(a_token_goes_only_where_nobody_can_read_it)
{
    const HttpOptions direct = {0};
    assert_true(http_check_url(&direct, "--ufm", "https://ufm.example:8443/ufmRest", true, NULL));
    assert_true(http_check_url(&direct, "--ufm", "http://[::1]:80", true, NULL));
    assert_true(http_check_url(&direct, "--ufm", "http://ufm.example", false, NULL));
    assert_false(http_check_url(&direct, "--ufm", "http://ufm.example", true, NULL));
    assert_false(http_check_url(&direct, "--ufm", "http://127.0.0.1.example", true, NULL));
    assert_false(http_check_url(&direct, "--ufm", "file:///dump.json", false, NULL));
    assert_false(http_check_url(&(HttpOptions){.proxy = "http://proxy.example"}, "--ufm",
                                "http://localhost", true, NULL));
}

TEST(names_stay_text_in_labels_and_replies)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    NodeId node = topology_add_node(snapshot->topology, NODE_SWITCH, 0xa1);
    topology_describe(snapshot->topology, node, "a\"} 1\nup{x=\"\\\xff");
    PortId port = topology_port(snapshot->topology, node, 1);
    snapshot_set_number(snapshot, FIELD_XMIT_WORDS, port, 5);
    g_autoptr(GString) out = g_string_new(NULL);
    write_prometheus(snapshot, out);
    assert_contains(out->str, "\ninfiniband_port_transmit_bytes_total{guid=\"0x00000000000000a1\","
                              "name=\"a\\\"} 1\\\\x0aup{x=\\\"\\\\\xef\xbf\xbd\",port=\"1\"} 20\n");
    assert_null(strstr(out->str, "\ninfiniband_port_up{")); /* unread is not down */
    write_ufm_reply(snapshot, UFM_SYSTEMS, &(UfmQuery){0}, g_string_truncate(out, 0));
    assert_contains(out->str, "\"system_name\":\"a\\\"} 1\\nup{x=\\\"\\\\\xef\xbf\xbd\"");
}

TEST(telemetry_is_read_by_the_names_in_ufms_manual)
{
    g_autoptr(Snapshot) sheet =
        snapshot_from_text("Node_GUID,Device_ID,Port_Number,Total_Raw_BER,Raw_Errors_Lane_3,Time_"
                           "since_last_clear_Min,FW_Version,Chip_Temp\n"
                           "0xa1,54002,1,2e-9,77,125.5,31.2012.1024,51\n");
    assert_int_equal(sheet->topology->nodes[0].device_id, 0xd2f2);
    assert_near(snapshot_real(sheet, FIELD_RAW_BER, 0), 2e-9, 0);
    assert_int_equal(snapshot_number(sheet, FIELD_RAW_ERRORS, lane_row(0, 3)), 77);
    assert_int_equal(snapshot_number(sheet, FIELD_BER_WINDOW_S, 0), 7530);
    assert_string_equal(snapshot_text(sheet, FIELD_FIRMWARE, 0), "31.2012.1024");
    assert_near(snapshot_real(sheet, FIELD_CHIP_TEMPERATURE_C, 0), 51, 0);
}

RUN_TESTS(cmocka_unit_test(pages_are_followed_and_only_the_lists_get_the_token),
          cmocka_unit_test(a_server_that_does_not_page_is_read_at_once),
          cmocka_unit_test(a_busy_server_is_asked_again_and_then_given_up),
          cmocka_unit_test(a_server_that_never_answers_is_timed_out),
          cmocka_unit_test(a_redirect_is_not_followed),
          cmocka_unit_test(a_broken_listing_is_never_whole_and_invents_nothing),
          cmocka_unit_test(a_list_that_changes_between_pages_is_read_again),
          cmocka_unit_test(without_telemetry_the_wiring_is_still_whole),
          cmocka_unit_test(an_interrupted_listing_keeps_its_pages),
          cmocka_unit_test(a_token_goes_only_where_nobody_can_read_it),
          cmocka_unit_test(names_stay_text_in_labels_and_replies),
          cmocka_unit_test(telemetry_is_read_by_the_names_in_ufms_manual))
