/* Each scenario's result: as text, as JSON and as JUnit XML. */
#include "cli/commands/test/test.h"

#include "inspector/report/inspection/json_parts.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/scenario/report.h"

enum { ROWS_SHOWN = 12, JUNIT_COLUMNS = 120 };

static const char *reproduction(const TestResult *result, const Options *options)
{
    const char *path = result->entry->path;
    return words_intern("ibtwin run %s%s%s%s", *path == '-' ? "./" : "", words_for_shell(path),
                        options->rules ? " --rules " : "",
                        options->rules ? words_for_shell(options->rules) : "");
}

static void failure_text(Page *page, const TestResult *result, const Options *options)
{
    if (result->error)
        page_paragraph(page, 2, INK_PLAIN, "%s", result->error);
    else
        outcomes_table(page, result->outcomes, options->all ? G_MAXUINT : ROWS_SHOWN);
    page_write(page, INK_DIM, "  To reproduce: %s", reproduction(result, options));
    page_newline(page);
}

void result_text(Page *page, const TestResult *result, const Options *options)
{
    if (result->updated)
        page_paragraph(page, 0, INK_WARN, "UPDATED %s", result->entry->path);
    if (result->updated && result->updated->len > 0)
        outcomes_table(page, result->updated, options->all ? G_MAXUINT : ROWS_SHOWN);
    if (test_passed(result)) {
        if (options->all)
            page_paragraph(page, 0, INK_GOOD, "ok %s", result->entry->name);
        return;
    }
    page_paragraph(page, 0, INK_BAD, "FAIL %s", result->entry->name);
    failure_text(page, result, options);
    page_newline(page);
}

void results_summary(Page *page, const Runner *runner)
{
    unsigned count = runner->results->len;
    page_paragraph(page, 0, runner->failures ? INK_BAD : INK_GOOD, "%s: %s passed, %s failed",
                   words_count(count, "scenario"), words_number(count - runner->failures),
                   words_number(runner->failures));
    page_paragraph(page, 0, INK_DIM, "Rules: %s (SHA-256 %.12s)", runner->rules->name,
                   runner->rules->sha256);
}

json_t *results_json(const Runner *runner, const Options *options)
{
    json_t *scenarios = json_array();
    FOR_EACH (const TestResult, result, runner->results)
        json_array_append_new(
            scenarios,
            json_pack("{so so sb sb so so so}", "name", json_text(result->entry->name), "path",
                      json_text(result->entry->path), "passed", test_passed(result), "updated",
                      result->updated != NULL, "error", json_text(result->error), "expect",
                      result->error ? json_null() : outcomes_json(result->outcomes), "reproduce",
                      json_text(reproduction(result, options))));
    return json_pack("{si so si si so}", "schema", JSON_SCHEMA, "rules",
                     rules_json(runner->rules->name, runner->rules->sha256), "passed",
                     runner->results->len - runner->failures, "failed", runner->failures,
                     "scenarios", scenarios);
}

/* XML cannot hold control characters even as entities. */
static const char *xml(const char *text)
{
    g_autofree char *printable = words_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    return words_keep(escaped);
}

static void junit_case(GString *out, const TestResult *result, const Options *options)
{
    g_string_append_printf(
        out, "    <testcase classname=\"ibtwin\" name=\"%s\" file=\"%s\" time=\"%.3f\"",
        xml(result->entry->name), xml(result->entry->path), result->seconds);
    if (test_passed(result)) {
        g_string_append(out, "/>\n");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    failure_text(&(Page){.out = text, .width = JUNIT_COLUMNS}, result, options);
    g_autofree char *body = g_markup_escape_text(text->str, -1);
    const char *tag = result->error ? "error" : "failure";
    g_string_append_printf(out, ">\n      <%s message=\"%s\">\n%s      </%s>\n    </testcase>\n",
                           tag, xml(result->error ? result->error : "expectations not met"), body,
                           tag);
}

bool results_write_junit(const Runner *runner, const Options *options, const char *path,
                         GError **error)
{
    unsigned errors = 0;
    double seconds = 0;
    FOR_EACH (const TestResult, result, runner->results) {
        errors += result->error != NULL;
        seconds += result->seconds;
    }
    g_autoptr(GString) out =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(
        out,
        "  <testsuite name=\"ibtwin\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n"
        "    <properties>\n      <property name=\"rules\" value=\"%s\"/>\n"
        "      <property name=\"rules_sha256\" value=\"%s\"/>\n    </properties>\n",
        runner->results->len, runner->failures - errors, errors, seconds, xml(runner->rules->name),
        runner->rules->sha256);
    FOR_EACH (const TestResult, result, runner->results)
        junit_case(out, result, options);
    g_string_append(out, "  </testsuite>\n</testsuites>\n");
    return file_write(path, out, error);
}
