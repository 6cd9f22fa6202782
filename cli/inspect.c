#include "cli/reporting.h"

#include "cli/earlier.h"
#include "cli/inputs.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/papers/mapping.h"

static gboolean live;
static char *fail_on;
static char *mapping_path;
static char *earlier;

static const GOptionEntry OPTIONS[] = {
    {"live", 0, 0, G_OPTION_ARG_NONE, &live, "Read the attached fabric, changing nothing", NULL},
    {"fail-on", 0, 0, G_OPTION_ARG_STRING, &fail_on,
     "Exit 1 on a finding this severe or worse: high, medium or low", "SEVERITY"},
    {"write-mapping", 0, 0, G_OPTION_ARG_FILENAME, &mapping_path,
     "Write which planned device was taken for which, for editing", "FILE"},
    {"since", 0, 0, G_OPTION_ARG_FILENAME, &earlier,
     "Say what was fixed since an earlier source, or its report.json", "EARLIER"},
    G_OPTION_ENTRY_NULL};

static bool has_finding(const Inspection *inspection, int severity)
{
    const Finding *worst = inspection->findings->len ? inspection->findings->pdata[0] : NULL;
    return worst && (int)worst->rule->severity <= severity;
}

/* Also for a design that was set aside: editing the mapping is how to make it fit. */
static bool write_mapping(const Evidence *evidence, GError **error)
{
    if (!evidence->papers.design)
        return error_set(error, "--write-mapping needs a design to map");
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    Comparison *comparison = comparison_new(&evidence->papers, evidence->latest, problems);
    g_autoptr(GString) sheet = g_string_new(NULL);
    mapping_write(comparison->match, sheet);
    comparison_free(comparison);
    return file_write(mapping_path, sheet, error);
}

static int run(const Options *options, GError **error)
{
    int severity = fail_on ? words_index(fail_on, SEVERITY_NAMES) : -1;
    if (fail_on && severity < 0)
        return error_set(error, "--fail-on cannot be '%s': %s", fail_on,
                         words_suggest(fail_on, SEVERITY_NAMES));
    Options others = *options;
    others.source.files.mapping = NULL; /* which may be brought up to date */
    if (!output_spares_inputs(&others, mapping_path, error))
        return EXIT_BAD_INPUT;
    SourceRequest request = options->source;
    request.live = live;
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    g_autoptr(Source) source = rules ? source_open(&request, error) : NULL;
    g_autoptr(Inspection) inspection = source ? reporting_inspect(source, rules, error) : NULL;
    g_autoptr(Since) since =
        inspection && earlier ? earlier_compare(earlier, options, inspection, error) : NULL;
    g_auto(Prospects) prospects = {.inspection = inspection};
    if (!inspection || (earlier && !since) ||
        (mapping_path && !write_mapping(source->evidence, error)) ||
        !reporting_print(options, source, &prospects, NULL, error))
        return EXIT_BAD_INPUT;
    return has_finding(inspection, severity) ? EXIT_NOT_MET : EXIT_DONE;
}

const Command COMMAND_INSPECT = {
    .name = "inspect",
    .arguments = "SOURCE...",
    .summary = "Find what is wrong with a fabric, and score it",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
