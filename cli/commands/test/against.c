#include "cli/commands/test/test.h"

#include "replay/io/json.h"
#include "scenarios/suite/against/against.h"

static bool print_report(const json_t *report, const Options *options, GError **error)
{
    if (options->json)
        return output_json(report, error);
    Page page = output_start();
    against_text(&page, report, options->all);
    return output_page(&page, error);
}

/* That results move is what an edit to the rules is for, so it is no failure. */
int test_against(const TestRun *run, const Rules *old, const char *markdown_path, GError **error)
{
    g_autoptr(RulesDiff) diff = rules_diff_new(old, run->rules);
    g_autoptr(json_t) report = against_compare(run->suite, diff, run->jobs, run->timeout_s, error);
    if (!report)
        return EXIT_BAD_INPUT;
    /* Each is written even if the other cannot be. */
    bool printed = print_report(report, run->options, error);
    g_autoptr(GString) markdown =
        markdown_path ? against_markdown(report, run->options->all) : NULL;
    if ((markdown && !file_write(markdown_path, markdown, error)) || !printed)
        return EXIT_BAD_INPUT;
    return against_count(report, "failed") > 0 ? EXIT_NOT_MET : EXIT_DONE;
}
