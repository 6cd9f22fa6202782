#include "cli/commands/collect/collect.h"

#include "cli/common/values.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "replay/io/scan.h"
#include "replay/io/token.h"
#include "scenarios/live/exec.h"

enum { USUAL_PAGE_SIZE = 1000, USUAL_TIMEOUT_S = 60, USUAL_RETRIES = 3 };

static char *rate, *every, *duration;
static gboolean tables;
static char *ufm_url, *telemetry_url, *token_path, *ca_file, *proxy;
static char *page_size, *timeout, *retries;

const GOptionEntry COLLECT_OPTIONS[] = {
    {"every", 0, 0, G_OPTION_ARG_STRING, &every, "Add a snapshot at this interval, such as 10m",
     "TIME"},
    {"for", 0, 0, G_OPTION_ARG_STRING, &duration, "Repeat for this long, instead of until Ctrl-C",
     "TIME"},
    {"rate", 0, 0, G_OPTION_ARG_STRING, &rate,
     "The most queries a second (1000 MADs, or 5 to UFM); 0 for no limit", "N"},
    {"tables", 0, 0, G_OPTION_ARG_NONE, &tables, "Also read the forwarding tables", NULL},
    {"ufm", 0, 0, G_OPTION_ARG_STRING, &ufm_url, "Read UFM's REST API instead of sending MADs",
     "URL"},
    {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_path,
     "UFM's token, or user:password; else $" TOKEN_VARIABLE, "FILE"},
    {"ca-file", 0, 0, G_OPTION_ARG_FILENAME, &ca_file, "The certificate to trust for UFM", "PEM"},
    {"telemetry", 0, 0, G_OPTION_ARG_STRING, &telemetry_url,
     "UFM Telemetry's sheet of counters and error ratios", "URL"},
    {"proxy", 0, 0, G_OPTION_ARG_STRING, &proxy, "Reach UFM through this proxy", "URL"},
    {"page-size", 0, 0, G_OPTION_ARG_STRING, &page_size, "Records to ask UFM for at once (1000)",
     "N"},
    {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout, "How long UFM may take over a reply (60s)",
     "TIME"},
    {"retries", 0, 0, G_OPTION_ARG_STRING, &retries, "How often to ask UFM again (3)", "N"},
    G_OPTION_ENTRY_NULL};

/* `usual` for an option that is absent or wrong. */
static int64_t read_time_s(const char *option, const char *text, int64_t usual, GError **error)
{
    double time_s = text ? parse_duration_s(text) : NAN;
    if (time_s >= 1 && time_s <= (double)LONGEST_COLLECT_DAYS * DAY_S)
        return llround(time_s);
    if (text)
        error_set(error, "%s must be a time from 1s to %dd, with its unit, not '%s'", option,
                  LONGEST_COLLECT_DAYS, text);
    return usual;
}

static bool check_combination(const Options *options, GError **error)
{
    if (options->source.files.paths)
        return error_set(error,
                         "collect reads the attached fabric, and takes no SOURCE; to rehearse, "
                         "use 'ibtwin exec SOURCE -- ibtwin collect -o TRACE'");
    if (!options->output)
        return error_set(error, "name the trace to add to, with -o");
    if (duration && !every)
        return error_set(error, "--for needs --every, such as --every 10m");
    if (ufm_url && (access_options_are_given(&options->access) || tables))
        return error_set(error,
                         "--ca, --port, --keys, --vendor-keys and --tables are for reading by "
                         "MAD, not for --ufm; a certificate goes in --ca-file");
    if (!ufm_url &&
        (telemetry_url || token_path || ca_file || proxy || page_size || timeout || retries))
        return error_set(error, "--token-file, --ca-file, --telemetry, --proxy, --page-size, "
                                "--timeout and --retries are for --ufm");
    return true;
}

static void read_schedule(CollectRequest *request, GError **error)
{
    bool on_twin = exec_twin_time() != MOMENT_UNKNOWN;
    request->every_s = read_time_s("--every", every, 0, error);
    request->for_s = read_time_s("--for", duration, 0, error);
    if (duration && request->for_s < request->every_s)
        error_set(error, "--for is shorter than --every, so there would be no second snapshot");
    if (every && !duration && on_twin)
        error_set(error, "inside exec, waiting moves the twin's clock and takes no time, so "
                         "--every needs --for");
    request->mads.pace.watch = progress_watch;
}

static void read_mad_access(const Options *options, CollectRequest *request, GError **error)
{
    AccessOptions typed = options->access;
    typed.rate = rate;
    mad_access_open(&request->mads, &typed, error);
    request->tables = tables;
}

static void read_ufm_access(CollectRequest *request, GError **error)
{
    request->mads.pace.rate =
        option_whole("--rate", rate, USUAL_HTTP_RATE, 0, G_USEC_PER_SEC, error);
    if (*error || !token_read(token_path, &request->token, error))
        return;
    if (ca_file) /* libcurl would not say which file it missed */
        g_bytes_unref(file_read(ca_file, error));
    request->ufm = (UfmAccess){
        .url = ufm_url,
        .telemetry_url = telemetry_url,
        .token = request->token,
        .page_size = option_whole("--page-size", page_size, USUAL_PAGE_SIZE, 1, 100000, error),
        .http = {.ca_file = ca_file,
                 .proxy = proxy,
                 .timeout_s = (double)read_time_s("--timeout", timeout, USUAL_TIMEOUT_S, error),
                 .retries = option_whole("--retries", retries, USUAL_RETRIES, 0, 10, error),
                 .backoff_s = 1,
                 .pace = &request->mads.pace}};
    ufm_check_access(&request->ufm, error);
}

bool collect_request_read(const Options *options, CollectRequest *request, GError **error)
{
    if (check_combination(options, error))
        read_schedule(request, error);
    if (!*error && ufm_url)
        read_ufm_access(request, error);
    else if (!*error)
        read_mad_access(options, request, error);
    return !*error;
}

void collect_request_clear(CollectRequest *request)
{
    mad_access_clear(&request->mads);
    g_free(request->token);
}
