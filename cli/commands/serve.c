#include "cli/common/command.h"

#include "cli/common/live.h"
#include "cli/common/stop.h"
#include "cli/common/values.h"
#include "models/base/error.h"
#include "replay/io/json.h"
#include "replay/io/token.h"
#include "scenarios/live/clock.h"
#include "scenarios/live/serve.h"
#include "twin/preload/standin.h"

#include <stdio.h>

enum { USUAL_PORT = 9470 };

static char *address;
static int port = USUAL_PORT;
static char *token_path;
static char *certificate_path;
static char *key_path;
static double speed = NAN;

static const GOptionEntry OPTIONS[] = {
    {"address", 0, 0, G_OPTION_ARG_STRING, &address, "Listen here instead of on 127.0.0.1", "IP"},
    {"port", 0, 0, G_OPTION_ARG_INT, &port, "The port (9470), or 0 for any that is free", "N"},
    {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_path,
     "Demand this token, or user:password, at the REST endpoints", "FILE"},
    {"tls-cert", 0, 0, G_OPTION_ARG_FILENAME, &certificate_path,
     "Serve HTTPS with this certificate", "PEM"},
    {"tls-key", 0, 0, G_OPTION_ARG_FILENAME, &key_path, "The certificate's key", "PEM"},
    {"speed", 0, 0, G_OPTION_ARG_DOUBLE, &speed,
     "The twin's clock runs at N times the wall's (1); 0 stops it", "N"},
    G_OPTION_ENTRY_NULL};

static bool check_options(GError **error)
{
    if (!option_is_within("--port", port, 0, G_MAXUINT16, error) ||
        (!isnan(speed) && !live_speed_is_valid(speed, error)))
        return false;
    return !certificate_path == !key_path ||
           error_set(error, "--tls-cert and --tls-key go together");
}

static bool announce(const Options *options, const char *url, Output *output, GError **error)
{
    if (address && !g_str_has_prefix(address, "127.") && !g_str_equal(address, "::1"))
        output_error(
            "warning: whoever can reach this address can read the twin's names, GUIDs and serials");
    if (options->json) {
        /* One line, so that a script can read it while the server runs on. */
        g_autoptr(json_t) object = json_pack("{siss}", "schema", JSON_SCHEMA, "url", url);
        json_dumpf(object, stdout, 0);
    } else {
        page_write(&output->page, INK_PLAIN, "Serving the twin on %s", url);
    }
    page_newline(&output->page);
    return output_print(output, error);
}

static int run(const Options *options, Output *output, GError **error)
{
    g_autofree char *token = NULL;
    if (!check_options(error) || (token_path && !token_read(token_path, &token, error)))
        return EXIT_BAD_INPUT;
    TwinState *live = options->source.files.paths ? NULL : standin_twin();
    if (!live && !options->source.files.paths)
        return error_set(error, "name a SOURCE to serve, or run this inside 'ibtwin exec'");
    if (live && !isnan(speed))
        return error_set(error, "inside exec the clock is that of 'ibtwin exec --speed'");
    g_autoptr(Twin) twin = live ? NULL : source_open_twin(&options->source, error);
    if (!live && !twin)
        return EXIT_BAD_INPUT;
    if (state_is_ethernet(live ? live : twin->state))
        return error_set(error, "serve stands in for UFM, which manages no Ethernet fabric");
    const ServeOptions serving = {address ? address : "127.0.0.1", port, token, certificate_path,
                                  key_path};
    stop_on_signals();
    g_autoptr(Server) server = server_start(live ? live : twin->state, &serving, error);
    if (!server || !announce(options, server_url(server), output, error))
        return EXIT_BAD_INPUT;
    g_auto(LiveClock) clock =
        twin ? live_clock_start(twin, isnan(speed) ? 1 : speed) : (LiveClock){0};
    while (!stop_signal() && (!twin || live_clock_tick(&clock, error)))
        server_poll(server, live_clock_wait_ms(&clock));
    return EXIT_DONE;
}

const Command COMMAND_SERVE = {
    .name = "serve",
    .arguments = "[SOURCE...]",
    .summary = "Offer a twin through UFM's REST API and as Prometheus metrics",
    .takes = TAKES_SEED | TAKES_JSON,
    .own_options = OPTIONS,
    .run = run,
};
