#include "cli/common/command.h"

#include "inspector/report/monitor/monitor.h"
#include "models/base/error.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"
#include "scenarios/source/covenants.h"

static char *until_text;

static const GOptionEntry OPTIONS[] = {
    {"until", 0, 0, G_OPTION_ARG_STRING, &until_text,
     "The last day to judge; if the evidence ends sooner, the rest is a gap", "DATE"},
    G_OPTION_ENTRY_NULL};

static int run(const Options *options, Output *output, GError **error)
{
    Moment until = until_text ? parse_moment(until_text) : MOMENT_UNKNOWN;
    if (until_text && until == MOMENT_UNKNOWN)
        return error_set(error, "--until needs a date such as 2027-03-31, not '%s'", until_text);
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    SourceRequest first = options->source;
    first.papers_only = true;
    g_autoptr(Source) source = rules ? source_open(&first, error) : NULL;
    g_autoptr(Monitoring) monitoring =
        source ? covenants_monitor(&options->source, source, rules, day_of(until), error) : NULL;
    if (!monitoring || !rules_ran_well(rules, error))
        return EXIT_BAD_INPUT;
    if (output_wants_doc(options) &&
        !output_doc(options, monitor_doc(monitoring, source->title, options->all), error))
        return EXIT_BAD_INPUT;
    if (options->json)
        output->json = monitor_json(monitoring, source->title);
    else
        monitor_text(&output->page, monitoring, source->title, options->all);
    return monitoring_count(monitoring, EPISODE_BREACH) > 0 ? EXIT_NOT_MET : EXIT_DONE;
}

const Command COMMAND_MONITOR = {
    .name = "monitor",
    .arguments = "SOURCE...",
    .summary = "Hold a fabric's history to the covenants of its loan",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
