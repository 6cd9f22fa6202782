#include "cli/common/earlier.h"

#include "cli/common/reporting.h"
#include "inspector/reverify/follow.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "replay/io/json.h"

/* The site file and the schedule that the options name are today's, and would rewrite the past.
 * The design is what was financed, so it serves an earlier source that has none. */
static json_t *inspect_source(char *path, const Options *options, const Rules *rules,
                              GError **error)
{
    const SourcePaths *given = &options->source.files;
    SourceRequest request = {
        .files = {.paths = (char *[]){path, NULL}, .platform = given->platform},
        .seed = options->source.seed};
    g_autoptr(Source) source = source_open(&request, error);
    SourcePaths design = {
        .designs = given->designs, .mapping = given->mapping, .columns = given->columns};
    if (!source || (!source->evidence->papers.design && given->designs &&
                    !sources_read(&design, source->evidence, error)))
        return NULL;
    g_autoptr(Inspection) inspection = reporting_inspect(source, rules, NULL, error);
    if (!inspection)
        g_prefix_error(error, "%s: ", path);
    return inspection ? report_json(inspection, source->title) : NULL;
}

static json_t *read_report(const char *path, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, error);
    json_error_t problem;
    json_t *report = file ? json_loadb(file->text, file->length, 0, &problem) : NULL;
    if (file && !report)
        error_at(error, path, MAX(problem.line, 0), "%s",
                 json_error_code(&problem) == json_error_stack_overflow ? JSON_TOO_DEEP
                                                                        : problem.text);
    return report;
}

Since *earlier_compare(char *path, const Options *options, Inspection *later, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_autoptr(json_t) report = g_str_has_suffix(lower, ".json")
                                   ? read_report(path, error)
                                   : inspect_source(path, options, later->survey->rules, error);
    Since *since = report ? since_new(report, later, error) : NULL;
    if (report && !since)
        g_prefix_error(error, "%s: ", path);
    later->since = since;
    return since;
}
