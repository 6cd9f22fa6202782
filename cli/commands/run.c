#include "cli/common/reporting.h"

#include "cli/common/replacing.h"
#include "inspector/rules/rules.h"
#include "scenarios/suite/checkpoints.h"

static char *record_path;

static const GOptionEntry OPTIONS[] = {
    {"record", 0, 0, G_OPTION_ARG_FILENAME, &record_path, "Keep the evidence in a trace", "TRACE"},
    G_OPTION_ENTRY_NULL};

static Source *play(const Options *options, GError **error)
{
    SourceRequest request = options->source;
    if (!record_path)
        return source_open_scenario(&request, error);
    g_autoptr(TraceWriter) writer = output_open_trace(options, record_path, error);
    request.tap = trace_writer_add;
    request.tap_context = writer;
    g_autoptr(Source) source = writer ? source_open_scenario(&request, error) : NULL;
    if (!source || !trace_writer_finish(writer, source->evidence, error))
        return NULL;
    source->evidence->tap = NULL;
    return g_steal_pointer(&source);
}

static int run(const Options *options, Output *output, GError **error)
{
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    g_autoptr(Source) source = rules ? play(options, error) : NULL;
    g_autoptr(Inspection) inspection =
        source ? reporting_inspect(source, rules, NULL, error) : NULL;
    if (!inspection)
        return EXIT_BAD_INPUT;
    g_auto(Projector) projector = {.inspection = inspection};
    g_autoptr(GArray) outcomes =
        checkpoints_inspect(&options->source, source, inspection, &projector, NULL, NULL, error);
    if (!outcomes || !reporting_deliver(options, source, &projector, outcomes, output, error))
        return EXIT_BAD_INPUT;
    return outcomes_all_met(outcomes) ? EXIT_DONE : EXIT_NOT_MET;
}

const Command COMMAND_RUN = {
    .name = "run",
    .arguments = "SCENARIO",
    .summary = "Simulate a scenario, inspect its twin, and check what it expects",
    .takes = TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
