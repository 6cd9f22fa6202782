#include "cli/common/command.h"

#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"

extern const EmbeddedFile STARTERS[];

static int run(const Options *options, Output *output, GError **error)
{
    static const char *const KINDS[] = {"scenario", "site",        "rules",
                                        "platform", "equivalents", NULL};
    char **words = options->source.files.paths;
    if (!words || words[1])
        return error_set(error,
                         "say what to start: scenario, site, rules, platform or equivalents");
    if (!g_strv_contains(KINDS, words[0]))
        return error_set(error, "cannot start a '%s': %s", words[0],
                         words_suggest(words[0], KINDS));
    const char *text =
        g_str_equal(words[0], "rules") ? rules_shipped_text() : embedded_text(STARTERS, words[0]);
    if (options->output && !options->force && g_file_test(options->output, G_FILE_TEST_EXISTS))
        return error_at(error, options->output, 0,
                        "exists already, and was left as it is; --force replaces it");
    g_autoptr(GString) contents = g_string_new(text);
    if (options->output)
        file_write(options->output, contents, error);
    else
        g_string_append(output->page.out, text);
    return EXIT_DONE;
}

const Command COMMAND_NEW = {
    .name = "new",
    .arguments = "scenario|site|rules|platform|equivalents",
    .summary = "Write a commented starter file",
    .takes = TAKES_OUTPUT | TAKES_FORCE,
    .run = run,
};
