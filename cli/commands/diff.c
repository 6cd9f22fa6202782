#include "cli/common/command.h"

#include "inspector/diff/compare.h"
#include "inspector/report/diff.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"

static gboolean all;
static gboolean exit_code;

static const GOptionEntry OPTIONS[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every change", NULL},
    {"exit-code", 0, 0, G_OPTION_ARG_NONE, &exit_code, "Exit 1 if anything changed", NULL},
    G_OPTION_ENTRY_NULL};

static Source *open_side(const Options *options, char *path, GError **error)
{
    SourceRequest request = options->source;
    request.files.paths = (char *[]){path, NULL};
    g_autoptr(Source) source = source_open(&request, error);
    if (!source || source->evidence->latest)
        return g_steal_pointer(&source);
    error_at(error, path, 0, "holds no recording of a fabric, only papers");
    return NULL;
}

static void pass_on_notes(Diff *diff, const Source *source, const char *path)
{
    if (source->evidence->simulated)
        words_add_once(diff->notes, words_intern("%s is simulated.", path));
    FOR_EACH_POINTER (const char, note, source->evidence->notes)
        words_add_once(diff->notes, note);
}

static int run(const Options *options, Output *output, GError **error)
{
    char **paths = options->source.files.paths;
    if (!paths || g_strv_length(paths) != 2)
        return error_set(error, "name two sources: the baseline, and the fabric as it is now");
    g_autoptr(Source) before = open_side(options, paths[0], error);
    g_autoptr(Source) after = before ? open_side(options, paths[1], error) : NULL;
    g_autoptr(Diff) diff =
        after ? diff_new(before->evidence->latest, after->evidence->latest, error) : NULL;
    if (!diff)
        return EXIT_BAD_INPUT;
    pass_on_notes(diff, before, paths[0]);
    pass_on_notes(diff, after, paths[1]);
    const char *const titles[] = {paths[0], paths[1]};
    if (options->json)
        output->json = diff_json(diff, titles);
    else
        diff_text(&output->page, diff, titles, all);
    return exit_code && diff->changes->len > 0 ? EXIT_NOT_MET : EXIT_DONE;
}

const Command COMMAND_DIFF = {
    .name = "diff",
    .arguments = "BASELINE SOURCE",
    .summary = "Say what has changed in a fabric since a baseline",
    .takes = TAKES_SEED | TAKES_JSON,
    .own_options = OPTIONS,
    .run = run,
};
