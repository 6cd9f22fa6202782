#include "cli/commands/test/test.h"

#include "cli/common/replacing.h"
#include "cli/common/values.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "replay/io/json.h"
#include "scenarios/suite/against/against.h"

extern const EmbeddedFile STARTERS[];

static char *filter;
static int jobs;
static int timeout_s = 300;
static char *junit_path;
static gboolean update;
static char *against;
static char *markdown_path;
static gboolean coverage;
static gboolean mutate;
static gboolean own_values;
static char *equivalents_path;

static const GOptionEntry OPTIONS[] = {
    {"filter", 'k', 0, G_OPTION_ARG_FILENAME, &filter,
     "Run only the names that contain this, or match it as a glob", "NAME"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs,
     "Processes at once; one for each processor by default", "N"},
    {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout_s, "For each scenario; 300 by default", "SECONDS"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &junit_path, "Write the results as JUnit XML", "FILE"},
    {"update", 0, 0, G_OPTION_ARG_NONE, &update, "Rewrite the expectations that are not met", NULL},
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &against,
     "Show what changes from these rules, or from 'standard'", "FILE"},
    {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &markdown_path,
     "Write those changes for a pull request", "FILE"},
    {"coverage", 0, 0, G_OPTION_ARG_NONE, &coverage,
     "List the rules and bands that no scenario reaches", NULL},
    {"mutate", 0, 0, G_OPTION_ARG_NONE, &mutate,
     "List the changes to the rules that no scenario notices", NULL},
    {"own-values", 0, 0, G_OPTION_ARG_NONE, &own_values,
     "Mutate only the values that differ from the shipped rules", NULL},
    {"equivalents", 0, 0, G_OPTION_ARG_FILENAME, &equivalents_path,
     "The mutations that none need notice", "FILE"},
    G_OPTION_ENTRY_NULL};

static bool check_options(GError **error)
{
    if ((jobs != 0 && !option_is_within("-j", jobs, 1, MOST_JOBS, error)) ||
        !option_is_within("--timeout", timeout_s, 1, LONGEST_TIMEOUT_S, error))
        return false;
    if (against && (update || junit_path || coverage || mutate))
        return error_set(error, "--against checks no expectations, so it cannot go with --update, "
                                "--junit, --coverage or --mutate");
    if (update && mutate)
        return error_set(error, "--update cannot go with --mutate: update first");
    if (markdown_path && !against)
        return error_set(error, "--markdown needs --against");
    if (equivalents_path && !mutate)
        return error_set(error, "--equivalents needs --mutate");
    return !own_values || mutate || error_set(error, "--own-values needs --mutate");
}

/* The shipped list holds only for the shipped rules. */
static bool excuse_mutants(GArray *mutants, bool of_shipped, GError **error)
{
    if (!equivalents_path && !of_shipped)
        return true;
    const char *text = embedded_text(STARTERS, "equivalents");
    g_autoptr(TextFile) file =
        equivalents_path ? text_file_open_yaml(equivalents_path, error)
                         : text_file_new("the shipped equivalents", text, strlen(text), error);
    return file && mutants_excuse(mutants, file, error);
}

/* Excuses come first, so that one list serves with --own-values and without. */
static bool choose_mutants(GArray *mutants, const Rules *rules, const Rules *shipped,
                           GError **error)
{
    if (!excuse_mutants(mutants, rules->sha256 == shipped->sha256, error))
        return false;
    for (RulesSection section = 0; own_values && section < SECTION_COUNT; section++)
        mutants_drop_those_of(mutants, section, shipped);
    return mutants->len > 0 ||
           error_set(error, "--own-values leaves nothing to mutate: no threshold, severity, "
                            "deduction or pass line differs from the shipped rules");
}

/* A suite that has no use for gates, or for covenants, need pin only the limits that its rules
 * change there. Returns the names of those sections. */
static GPtrArray *drop_unused_sections(const Runner *runner, const Rules *shipped)
{
    GPtrArray *names = g_ptr_array_new();
    for (RulesSection section = SECTION_GATES; section < SECTION_COUNT; section++)
        if (!runner->judged[section] &&
            mutants_drop_those_of(runner->mutants, section, shipped) > 0)
            g_ptr_array_add(names, (gpointer)SECTION_NAMES[section]);
    return names;
}

typedef struct {
    const Options *options;
    GError **error;
} ResultPrinter;

/* A failure is shown at once. When nobody can read it, the rest is run only for a file's sake. */
static bool tell(const TestResult *result, void *context)
{
    const ResultPrinter *printer = context;
    g_auto(Output) output = output_new();
    result_text(&output.page, result, printer->options);
    return output_print(&output, printer->error) || junit_path || update;
}

static void summarise(const Runner *runner, const GPtrArray *not_mutated, const Options *options,
                      Output *output)
{
    if (options->json) {
        output->json = results_json(runner, options);
        json_object_set_new(output->json, "coverage", coverage_json(runner));
        json_object_set_new(output->json, "mutations",
                            mutate ? mutation_json(runner->mutants, not_mutated) : json_null());
        return;
    }
    results_summary(&output->page, runner);
    if (coverage)
        coverage_text(&output->page, runner);
    if (mutate)
        mutation_text(&output->page, runner->mutants, not_mutated);
}

static int test_expectations(const Options *options, const GArray *suite, const Rules *rules,
                             Output *output, GError **error)
{
    g_autoptr(Rules) shipped = mutate ? rules_load(NULL, error) : NULL;
    g_autoptr(GArray) mutants = mutate ? mutants_of(rules) : NULL;
    g_auto(Runner) runner = {.suite = suite,
                             .rules = rules,
                             .jobs = jobs,
                             .timeout_s = timeout_s,
                             .update = update,
                             .mutants = mutants,
                             .tell = options->json ? NULL : tell,
                             .context = &(ResultPrinter){options, error}};
    if ((mutate && !(shipped && choose_mutants(mutants, rules, shipped, error))) ||
        !runner_run(&runner, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) not_mutated = mutate ? drop_unused_sections(&runner, shipped) : NULL;
    summarise(&runner, not_mutated, options, output);
    output_print(output, error); /* the file is written even if this fails */
    if (junit_path)
        results_write_junit(&runner, options, junit_path, error);
    bool weak =
        (coverage && !coverage_is_full(&runner)) || (mutate && mutation_survivors(mutants) > 0);
    return runner.failures || weak ? EXIT_NOT_MET : EXIT_DONE;
}

/* That results move is what an edit to the rules is for, so it is no failure. */
static int test_against(const Options *options, const GArray *suite, const Rules *rules,
                        Output *output, GError **error)
{
    g_autoptr(Rules) old = rules_load(against, error);
    g_autoptr(RulesDiff) diff = old ? rules_diff_new(old, rules) : NULL;
    g_autoptr(json_t) report = diff ? against_compare(suite, diff, jobs, timeout_s, error) : NULL;
    if (!report)
        return EXIT_BAD_INPUT;
    if (options->json)
        output->json = json_incref(report);
    else
        against_text(&output->page, report, options->all);
    output_print(output, error); /* the file is written even if this fails */
    g_autoptr(GString) markdown = markdown_path ? against_markdown(report, options->all) : NULL;
    if (markdown)
        file_write(markdown_path, markdown, error);
    return against_count(report, "failed") > 0 ? EXIT_NOT_MET : EXIT_DONE;
}

static int run(const Options *options, Output *output, GError **error)
{
    if (!check_options(error) || !output_may_write(options, junit_path, OUTPUT_JUNIT, error) ||
        !output_may_write(options, markdown_path, OUTPUT_MARKDOWN, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    for (LinkProtocol protocol = 0; rules && protocol <= PROTOCOL_ETHERNET; protocol++)
        if (rules_omission_words(rules, protocol) &&
            (protocol == 0 || rules->omitted[protocol] != rules->omitted[0]))
            output_error(rules_omission_words(rules, protocol));
    g_autoptr(GArray) suite =
        rules ? suite_find(options->source.files.paths, filter, against != NULL, error) : NULL;
    if (!suite)
        return EXIT_BAD_INPUT;
    return (against ? test_against : test_expectations)(options, suite, rules, output, error);
}

const Command COMMAND_TEST = {
    .name = "test",
    .arguments = "PATH...",
    .summary = "Run scenarios against their expectations, or see what other rules would change",
    .takes = TAKES_RULES | TAKES_JSON | TAKES_FORCE,
    .own_options = OPTIONS,
    .run = run,
};
