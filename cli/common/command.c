#include "cli/common/command.h"

#include "cli/common/replacing.h"
#include "models/base/error.h"
#include "models/base/words.h"

typedef struct {
    unsigned group; /* TAKES_ bits, or ~0U for every command */
    GOptionEntry entry;
} SharedOption;

static Options given = {.source.seed = SEED_AS_WRITTEN};

/* In the order of --help. */
static const SharedOption SHARED_OPTIONS[] = {
    {TAKES_PAPERS,
     {"design", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.source.files.designs,
      "The design to compare with; may be repeated", "FILE"}},
    {TAKES_PAPERS,
     {"schedule", 0, 0, G_OPTION_ARG_FILENAME, &given.source.files.schedule,
      "The collateral schedule", "FILE"}},
    {TAKES_PAPERS,
     {"site", 0, 0, G_OPTION_ARG_FILENAME, &given.source.files.site,
      "The site file: claims, licence and takeover package", "FILE"}},
    {TAKES_PAPERS,
     {"mapping", 0, 0, G_OPTION_ARG_FILENAME, &given.source.files.mapping,
      "Which planned device is which, as --write-mapping writes it", "FILE"}},
    {TAKES_PAPERS,
     {"columns", 0, 0, G_OPTION_ARG_FILENAME, &given.source.files.columns,
      "What an unusual cabling sheet calls its columns", "FILE"}},
    {TAKES_PAPERS,
     {"platform", 0, 0, G_OPTION_ARG_FILENAME, &given.source.files.platform,
      "The kind of server: a preset's name, a platform file or a calibration", "NAME"}},
    {TAKES_SEED,
     {"seed", 0, 0, G_OPTION_ARG_INT64, &given.source.seed, "Replace the scenario's seed", "N"}},
    {TAKES_RULES,
     {"rules", 0, 0, G_OPTION_ARG_FILENAME, &given.rules,
      "Score by these rules instead of the shipped ones", "FILE"}},
    {TAKES_RULES,
     {"all", 0, 0, G_OPTION_ARG_NONE, &given.all, "List every item of each finding", NULL}},
    {TAKES_JSON, {"json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print one JSON object", NULL}},
    {TAKES_PAGE,
     {"html", 0, 0, G_OPTION_ARG_FILENAME, &given.html,
      "Also write the report as one self-contained page", "FILE"}},
    {TAKES_PAGE,
     {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &given.markdown, "Also write the report as Markdown",
      "FILE"}},
    {TAKES_OUTPUT,
     {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Where to write", "PATH"}},
    {TAKES_FORCE | TAKES_PAGE,
     {"force", 0, 0, G_OPTION_ARG_NONE, &given.force,
      "Replace other evidence, or a file that ibtwin did not write", NULL}},
    {~0U,
     {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.source.files.paths, NULL,
      NULL}},
    {TAKES_LIVE,
     {"live", 0, 0, G_OPTION_ARG_NONE, &given.access.live,
      "Read the attached fabric, changing nothing", NULL}},
    {TAKES_LIVE,
     {"rate", 0, 0, G_OPTION_ARG_STRING, &given.access.rate,
      "The most MADs a second (1000); 0 for no limit", "N"}},
    {TAKES_ACCESS,
     {"ca", 'C', 0, G_OPTION_ARG_STRING, &given.access.ca, "The local adapter, such as mlx5_0",
      "NAME"}},
    {TAKES_ACCESS, {"port", 'P', 0, G_OPTION_ARG_STRING, &given.access.port, "Its port", "N"}},
    {TAKES_ACCESS,
     {"keys", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.access.key_paths,
      "One M_Key, or OpenSM's guid2mkey or neighbors; may be repeated", "FILE"}},
    {TAKES_ACCESS,
     {"vendor-keys", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.access.vendor_key_paths,
      "One vendor key, or guid2vskey", "FILE"}},
};

static void add_options(GOptionContext *context, const Command *command)
{
    if (command->own_options)
        g_option_context_add_main_entries(context, command->own_options, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SHARED_OPTIONS); i++)
        if (SHARED_OPTIONS[i].group == ~0U || (SHARED_OPTIONS[i].group & command->takes))
            g_option_context_add_main_entries(
                context, (GOptionEntry[]){SHARED_OPTIONS[i].entry, G_OPTION_ENTRY_NULL}, NULL);
}

static bool parse(const Command *command, char **arguments, GError **error)
{
    g_autoptr(GStrvBuilder) before_dashes = g_strv_builder_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        if (g_regex_match_simple("^-j[0-9]+$", *arguments, G_REGEX_RAW, 0)) /* as make takes it */
            g_strv_builder_add_many(before_dashes, "-j", *arguments + 2, NULL);
        else
            g_strv_builder_add(before_dashes, *arguments);
    given.after_dashes = *arguments && arguments[1] ? arguments + 1 : NULL;
    g_auto(GStrv) own = g_strv_builder_end(before_dashes);

    g_set_prgname(words_intern("ibtwin %s", command->name));
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    add_options(context, command);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &own, &cause))
        return error_set(error, "%s; see 'ibtwin %s --help'", cause->message, command->name);
    if (given.after_dashes && !strstr(command->arguments, "--"))
        return error_set(error, "'ibtwin %s' takes nothing after '--'", command->name);
    return output_may_write(&given, given.html, OUTPUT_HTML, error) &&
           output_may_write(&given, given.markdown, OUTPUT_MARKDOWN, error);
}

static void options_clear(void)
{
    source_paths_clear(&given.source.files);
    access_options_clear(&given.access);
    g_free(given.rules);
    g_free(given.output);
    g_free(given.html);
    g_free(given.markdown);
}

int command_main(const Command *command, char **arguments)
{
    g_autoptr(GError) error = NULL;

    g_auto(Output) output = output_new();
    int status =
        parse(command, arguments, &error) ? command->run(&given, &output, &error) : EXIT_BAD_INPUT;
    options_clear();
    if (!error && output_print(&output, &error))
        return status;
    if (output.done)
        g_prefix_error(&error, "%s, but ", output.done);
    output_error(error->message);
    return EXIT_BAD_INPUT;
}
