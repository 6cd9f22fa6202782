#include "cli/commands/test/test.h"

#include "cli/common/bounds.h"
#include "cli/common/replacing.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "replay/io/json.h"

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
static bool choose_mutants(GArray *mutants, const Rules *rules, GError **error)
{
    g_autoptr(Rules) shipped = rules_load(NULL, error);
    if (!shipped || !excuse_mutants(mutants, rules->sha256 == shipped->sha256, error))
        return false;
    if (own_values)
        mutants_drop_those_of(mutants, shipped);
    return mutants->len > 0 ||
           error_set(error, "--own-values leaves nothing to mutate: no threshold, severity, "
                            "deduction or pass line differs from the shipped rules");
}

typedef struct {
    const Options *options;
    GError **error;
} ResultPrinter;

/* A failure is shown at once. When nobody can read it, the rest is run only for a file's sake. */
static bool tell(const TestResult *result, void *context)
{
    const ResultPrinter *printer = context;
    Page page = output_start();
    result_text(&page, result, printer->options);
    return output_page(&page, printer->error) || junit_path || update;
}

static bool conclude(const Runner *runner, const Options *options, GError **error)
{
    if (options->json) {
        g_autoptr(json_t) report = results_json(runner, options);
        json_object_set_new(report, "coverage", coverage_json(runner));
        json_object_set_new(report, "mutations", mutate ? mutation_json(runner) : json_null());
        return output_json(report, error);
    }
    Page page = output_start();
    results_summary(&page, runner);
    if (coverage)
        coverage_text(&page, runner);
    if (mutate)
        mutation_text(&page, runner);
    return output_page(&page, error);
}

static int test_expectations(const TestRun *run, GError **error)
{
    const Options *options = run->options;
    g_autoptr(GArray) mutants = mutate ? mutants_of(run->rules) : NULL;
    g_auto(Runner) runner = {.suite = run->suite,
                             .rules = run->rules,
                             .jobs = run->jobs,
                             .timeout_s = run->timeout_s,
                             .update = update,
                             .mutants = mutants,
                             .tell = options->json ? NULL : tell,
                             .context = &(ResultPrinter){options, error}};
    if ((mutate && !choose_mutants(mutants, run->rules, error)) || !runner_run(&runner, error))
        return EXIT_BAD_INPUT;
    /* Each is written even if the other cannot be. */
    bool printed = conclude(&runner, options, error);
    if ((junit_path && !results_write_junit(&runner, options, junit_path, error)) || !printed)
        return EXIT_BAD_INPUT;
    bool weak =
        (coverage && !coverage_is_full(&runner)) || (mutate && mutation_survivors(&runner) > 0);
    return runner.failures || weak ? EXIT_NOT_MET : EXIT_DONE;
}

static int run(const Options *options, GError **error)
{
    if (!check_options(error) || !output_may_write(options, junit_path, OUTPUT_JUNIT, error) ||
        !output_may_write(options, markdown_path, OUTPUT_MARKDOWN, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Rules) rules = rules_load(options->rules, error);
    if (rules && rules_omission_words(rules))
        output_error(rules_omission_words(rules));
    g_autoptr(GArray) suite =
        rules ? suite_find(options->source.files.paths, filter, against != NULL, error) : NULL;
    if (!suite)
        return EXIT_BAD_INPUT;
    const TestRun test = {options, suite, rules, jobs, timeout_s};
    if (!against)
        return test_expectations(&test, error);
    g_autoptr(Rules) old = rules_load(against, error);
    return old ? test_against(&test, old, markdown_path, error) : EXIT_BAD_INPUT;
}

const Command COMMAND_TEST = {
    .name = "test",
    .arguments = "PATH...",
    .summary = "Run scenarios against their expectations, or see what other rules would change",
    .takes = TAKES_RULES | TAKES_JSON | TAKES_FORCE,
    .own_options = OPTIONS,
    .run = run,
};
