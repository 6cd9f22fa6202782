#include "cli/common/reporting.h"

#include "cli/common/earlier.h"
#include "cli/common/replacing.h"
#include "cli/common/values.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/site/mapping.h"

static char **only;
static char *fail_on;
static char *mapping_path;
static char *earlier;

static const GOptionEntry OPTIONS[] = {
    {"only", 0, 0, G_OPTION_ARG_STRING_ARRAY, &only,
     "Look at these alone, and give no verdict on the whole", "LAYER-OR-RULE,..."},
    {"fail-on", 0, 0, G_OPTION_ARG_STRING, &fail_on,
     "Exit 1 on an incomplete or failing verdict, or on a finding this severe or worse: high, "
     "medium or low",
     "SEVERITY"},
    {"write-mapping", 0, 0, G_OPTION_ARG_FILENAME, &mapping_path,
     "Write which planned device was taken for which, for editing", "FILE"},
    {"since", 0, 0, G_OPTION_ARG_FILENAME, &earlier,
     "Say what was fixed since an earlier source, or its report.json", "EARLIER"},
    G_OPTION_ENTRY_NULL};

/* Evidence that is lacking would otherwise pass for a fabric without findings. */
static bool fails_on(const Inspection *inspection, int severity)
{
    Result result = inspection->score.result;
    if (result == RESULT_INCOMPLETE || result == RESULT_FAIL ||
        (inspection->scope && scope_is_incomplete(inspection->scope, inspection->checked)))
        return true;
    const Finding *worst = inspection->findings->len ? inspection->findings->pdata[0] : NULL;
    return worst && (int)finding_severity(worst) <= severity;
}

/* Also for a design that was set aside: editing the mapping is how to make it fit. */
static bool write_mapping(const Options *options, const Evidence *evidence, GError **error)
{
    if (!evidence->papers.design)
        return error_set(error, "--write-mapping needs a design to map");
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    Comparison *comparison = comparison_new(&evidence->papers, evidence->latest, problems);
    g_autoptr(GString) sheet = g_string_new(NULL);
    mapping_write(comparison->match, sheet);
    comparison_free(comparison);
    /* It is written for editing, so another that is there may hold a person's work. */
    if (!options->force && file_would_be_replaced(mapping_path) &&
        !output_is_input(options, mapping_path) && !file_holds(mapping_path, sheet))
        return file_refuse_to_replace(mapping_path, error);
    return file_write(mapping_path, sheet, error);
}

static int run(const Options *options, Output *output, GError **error)
{
    int severity = option_choice("--fail-on", fail_on, SEVERITY_NAMES, -1, error);
    if (*error)
        return EXIT_BAD_INPUT;
    if (only && earlier)
        return error_set(error, "--since judges the whole fabric, so it cannot go with --only");
    Options others = *options;
    others.source.files.mapping = NULL; /* which may be brought up to date */
    if (!output_spares_inputs(&others, mapping_path, error))
        return EXIT_BAD_INPUT;
    SourceRequest request = options->source;
    g_auto(MadAccess) mads = {0};
    g_autoptr(Rules) rules = mad_access_serve(&mads, &options->access, &request, error)
                                 ? rules_load(options->rules, error)
                                 : NULL;
    g_autoptr(InspectionScope) scope = rules && only ? scope_parse(only, rules, error) : NULL;
    g_autoptr(Source) source = *error ? NULL : source_open(&request, error);
    g_autoptr(Inspection) inspection =
        source ? reporting_inspect(source, rules, scope, error) : NULL;
    g_autoptr(Since) since =
        inspection && earlier ? earlier_compare(earlier, options, inspection, error) : NULL;
    g_auto(Projector) projector = {.inspection = inspection};
    if (!inspection || (earlier && !since) ||
        (mapping_path && !write_mapping(options, source->evidence, error)) ||
        !reporting_deliver(options, source, &projector, NULL, output, error))
        return EXIT_BAD_INPUT;
    return fail_on && fails_on(inspection, severity) ? EXIT_NOT_MET : EXIT_DONE;
}

const Command COMMAND_INSPECT = {
    .name = "inspect",
    .arguments = "SOURCE...",
    .summary = "Find what is wrong with a fabric, and score it",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE | TAKES_LIVE |
             TAKES_ACCESS,
    .own_options = OPTIONS,
    .run = run,
};
