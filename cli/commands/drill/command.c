#include "cli/commands/drill/drill.h"

#include "cli/common/replacing.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/drill/clues.h"

static char *trainee;
static gboolean all;

static const GOptionEntry OPTIONS[] = {
    {"trainee", 0, 0, G_OPTION_ARG_STRING, &trainee, "Whose drill it is; your user name by default",
     "NAME"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Show the clue for every item in a debrief", NULL},
    G_OPTION_ENTRY_NULL};

static void list_course(Page *page)
{
    page_paragraph(page, 0, INK_BOLD, "The course");
    for (const EmbeddedFile *file = COURSE; file->name; file++) {
        g_autoptr(Drill) drill = drill_new(file->name, SEED_AS_WRITTEN, "", NULL);
        g_autoptr(Scenario) scenario = drill_scenario(drill, NULL);
        page_paragraph(page, 2, INK_PLAIN, "%s: %s%s", file->name, scenario->drill.title,
                       scenario->drill.files_only ? " (files only)" : "");
    }
    page_newline(page);
    page_paragraph(page, 0, INK_PLAIN,
                   "Begin with 'ibtwin drill start 1', or try 'ibtwin drill start random'.");
}

static bool start(const Options *options, const char *name, Output *output, GError **error)
{
    g_autoptr(Drill) drill =
        drill_new(name, options->source.seed, trainee ? trainee : g_get_user_name(), error);
    g_autoptr(Solution) solution = drill ? solution_of(drill, error) : NULL;
    if (!solution)
        return false;
    guint64 seed = solution->scenario->seed;
    drill->folder = options->output ? words_keep(options->output)
                    : embedded_text(COURSE, drill->path)
                        ? drill->path
                        : words_intern("drill-%" G_GUINT64_FORMAT, seed);
    if (!drill_lay_out(drill, solution, error))
        return false;
    output->done = words_intern("the drill is ready in %s", drill->folder);
    Page *page = &output->page;
    page_paragraph(page, 0, INK_BOLD, "%s (seed %" G_GUINT64_FORMAT ")",
                   solution->scenario->drill.title, seed);
    page_paragraph(page, 0, INK_PLAIN, "%s", solution->scenario->drill.briefing);
    page_newline(page);
    page_write(page, INK_PLAIN, "  cd %s && cat briefing.md", words_for_shell(drill->folder));
    page_newline(page);
    return true;
}

static const char *answer_path(const Drill *drill)
{
    return words_intern("%s/" DRILL_ANSWER_FILE, drill->folder);
}

static void show_status(Page *page, const Drill *drill, const Solution *solution)
{
    page_paragraph(page, 0, INK_BOLD, "%s, for %s: %s", solution->scenario->drill.title,
                   drill->trainee,
                   drill->submitted ? "handed in; see 'ibtwin drill debrief'" : "open");
    FOR_EACH (const Hint, hint, drill->hints)
        page_bullet(page, 2,
                    words_intern("%s (%u marks)", hint_words(hint, solution), hint_cost(hint)));
}

static bool give_hint(Drill *drill, const Solution *solution, Output *output, GError **error)
{
    g_autoptr(TextFile) answer = text_file_open_yaml(answer_path(drill), NULL);
    g_autoptr(GPtrArray) reported = answer_rules(answer);
    bool taken = hint_take(drill, solution, reported);
    if (taken && !drill_save(drill, error))
        return false;
    show_status(&output->page, drill, solution);
    if (taken)
        output->done = "the hint is taken, and 'ibtwin drill status' shows it";
    else
        page_paragraph(&output->page, 0, INK_PLAIN, "There are no more hints.");
    return true;
}

static int debrief(const Options *given, Drill *drill, const Solution *solution, Output *output,
                   GError **error)
{
    g_autoptr(TextFile) answer =
        drill->submitted ? NULL : text_file_open_yaml(answer_path(drill), error);
    g_autoptr(Grade) grade = drill->submitted ? grade_submitted(drill, solution, error)
                             : answer         ? grade_answer(answer, drill, solution, error)
                                              : NULL;
    if (grade && answer)
        drill->submitted = words_keep(answer->text);
    if (!grade || (answer && !drill_save(drill, error)))
        return EXIT_BAD_INPUT;
    if (answer)
        output->done = "the answer is in, and 'ibtwin drill debrief' shows its marks";
    Options options = *given;
    options.all = all;
    debrief_deliver(&options, drill, solution, grade, output, error);
    return grade->marks >= PASS_MARK ? EXIT_DONE : EXIT_NOT_MET;
}

typedef enum { LIST, START, STATUS, HINT, SUBMIT, DEBRIEF, RESULTS } Action;
static const char *const ACTIONS[] = {"list",   "start",   "status",  "hint",
                                      "submit", "debrief", "results", NULL};

static int resume(const Options *options, Action action, const char *folder, Output *output,
                  GError **error)
{
    g_autoptr(Drill) drill = drill_load(folder, error);
    if (drill && drill->submitted && (action == HINT || action == SUBMIT))
        return error_at(error, folder, 0,
                        "the answer is in, and only the first counts; see 'ibtwin drill debrief'");
    if (drill && !drill->submitted && action == DEBRIEF)
        return error_at(error, folder, 0, "the debrief comes after 'ibtwin drill submit'");
    g_autoptr(Solution) solution = drill ? solution_of(drill, error) : NULL;
    if (!solution)
        return EXIT_BAD_INPUT;
    if (action == SUBMIT || action == DEBRIEF)
        return debrief(options, drill, solution, output, error);
    if (action == HINT)
        give_hint(drill, solution, output, error);
    else
        show_status(&output->page, drill, solution);
    return EXIT_DONE;
}

static int tabulate(const Options *options, char *const *folders, Output *output, GError **error)
{
    if (!output_may_write(options, options->output, OUTPUT_MARKS, error))
        return EXIT_BAD_INPUT;
    if (!*folders)
        return error_set(error, "name the drills' folders");
    g_autoptr(GString) sheet = g_string_new(NULL);
    if (results_write(folders, options->output ? sheet : output->page.out, error) &&
        options->output)
        file_write(options->output, sheet, error);
    return EXIT_DONE;
}

static int run(const Options *options, Output *output, GError **error)
{
    char **words = options->source.files.paths;
    int action = words ? words_index(words[0], ACTIONS) : drill_is_folder(".") ? STATUS : LIST;
    const char *subject = words ? words[1] : NULL;
    if (action < 0)
        return error_set(error, "a drill cannot '%s': %s", words[0],
                         words_suggest(words[0], ACTIONS));
    if ((options->json || output_wants_doc(options)) && action != SUBMIT && action != DEBRIEF)
        return error_set(error, "--%s goes with 'submit' and 'debrief'",
                         options->json   ? "json"
                         : options->html ? "html"
                                         : "markdown");
    if (action == RESULTS)
        return tabulate(options, words + 1, output, error);
    if (subject && (words[2] || action == LIST))
        return error_set(error, "'%s' is one word too many", words[action == LIST ? 1 : 2]);
    if (action == START && !subject)
        return error_set(error,
                         "name a case: its number in 'ibtwin drill list', 'random', or a scenario");
    if (action == LIST)
        list_course(&output->page);
    else if (action == START)
        start(options, subject, output, error);
    else
        return resume(options, action, subject ? subject : ".", output, error);
    return EXIT_DONE;
}

const Command COMMAND_DRILL = {
    .name = "drill",
    .arguments = "list | start CASE | status|hint|submit|debrief [FOLDER] | results FOLDER...",
    .summary = "Train inspectors on hidden faults",
    .takes = TAKES_SEED | TAKES_JSON | TAKES_PAGE | TAKES_OUTPUT,
    .own_options = OPTIONS,
    .run = run,
};
