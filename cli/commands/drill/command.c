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

static bool list_course(GError **error)
{
    Page page = output_start();
    page_paragraph(&page, 0, INK_BOLD, "The course");
    for (const EmbeddedFile *file = COURSE; file->name; file++) {
        g_autoptr(Drill) drill = drill_new(file->name, SEED_AS_WRITTEN, "", NULL);
        g_autoptr(Scenario) scenario = drill_scenario(drill, NULL);
        page_paragraph(&page, 2, INK_PLAIN, "%s: %s%s", file->name, scenario->drill.title,
                       scenario->drill.files_only ? " (files only)" : "");
    }
    page_newline(&page);
    page_paragraph(&page, 0, INK_PLAIN,
                   "Begin with 'ibtwin drill start 1', or try 'ibtwin drill start random'.");
    return output_page(&page, error);
}

/* Whoever took the error for a refusal would do it a second time. */
static bool fail_after(const char *deed, GError **error)
{
    g_prefix_error(error, "%s, but ", deed);
    return false;
}

static bool start(const Options *options, const char *name, GError **error)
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
    Page page = output_start();
    page_paragraph(&page, 0, INK_BOLD, "%s (seed %" G_GUINT64_FORMAT ")",
                   solution->scenario->drill.title, seed);
    page_paragraph(&page, 0, INK_PLAIN, "%s", solution->scenario->drill.briefing);
    page_newline(&page);
    page_write(&page, INK_PLAIN, "  cd %s && cat briefing.md", words_for_shell(drill->folder));
    page_newline(&page);
    return output_page(&page, error) ||
           fail_after(words_intern("the drill is ready in %s", drill->folder), error);
}

static const char *answer_path(const Drill *drill)
{
    return words_intern("%s/" DRILL_ANSWER_FILE, drill->folder);
}

static bool show_status(const Drill *drill, const Solution *solution, const char *remark,
                        GError **error)
{
    Page page = output_start();
    page_paragraph(&page, 0, INK_BOLD, "%s, for %s: %s", solution->scenario->drill.title,
                   drill->trainee,
                   drill->submitted ? "handed in; see 'ibtwin drill debrief'" : "open");
    FOR_EACH (const Hint, hint, drill->hints)
        page_bullet(&page, 2,
                    words_intern("%s (%u marks)", hint_words(hint, solution), hint_cost(hint)));
    if (remark)
        page_paragraph(&page, 0, INK_PLAIN, "%s", remark);
    return output_page(&page, error);
}

static bool give_hint(Drill *drill, const Solution *solution, GError **error)
{
    g_autoptr(TextFile) answer = text_file_open_yaml(answer_path(drill), NULL);
    g_autoptr(GPtrArray) reported = answer_rules(answer);
    if (!hint_take(drill, solution, reported))
        return show_status(drill, solution, "There are no more hints.", error);
    return drill_save(drill, error) &&
           (show_status(drill, solution, NULL, error) ||
            fail_after("the hint is taken, and 'ibtwin drill status' shows it", error));
}

static int debrief(const Options *given, Drill *drill, const Solution *solution, GError **error)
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
    Options options = *given;
    options.all = all;
    if (debrief_print(&options, drill, solution, grade, error))
        return grade->marks >= PASS_MARK ? EXIT_DONE : EXIT_NOT_MET;
    if (answer)
        fail_after("the answer is in, and 'ibtwin drill debrief' shows its marks", error);
    return EXIT_BAD_INPUT;
}

typedef enum { LIST, START, STATUS, HINT, SUBMIT, DEBRIEF, RESULTS } Action;
static const char *const ACTIONS[] = {"list",   "start",   "status",  "hint",
                                      "submit", "debrief", "results", NULL};

static int go_on(const Options *options, Action action, const char *folder, GError **error)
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
        return debrief(options, drill, solution, error);
    return (action == HINT ? give_hint(drill, solution, error)
                           : show_status(drill, solution, NULL, error))
               ? EXIT_DONE
               : EXIT_BAD_INPUT;
}

static int run(const Options *options, GError **error)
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
    if (action == RESULTS && !output_may_write(options, options->output, OUTPUT_MARKS, error))
        return EXIT_BAD_INPUT;
    if (action == RESULTS)
        return subject ? results_print(words + 1, options->output, error)
                       : error_set(error, "name the drills' folders");
    if (subject && (words[2] || action == LIST))
        return error_set(error, "'%s' is one word too many", words[action == LIST ? 1 : 2]);
    if (action == START && !subject)
        return error_set(error,
                         "name a case: its number in 'ibtwin drill list', 'random', or a scenario");
    if (action == LIST || action == START)
        return (action == LIST ? list_course(error) : start(options, subject, error))
                   ? EXIT_DONE
                   : EXIT_BAD_INPUT;
    return go_on(options, action, subject ? subject : ".", error);
}

const Command COMMAND_DRILL = {
    .name = "drill",
    .arguments = "list | start CASE | status|hint|submit|debrief [FOLDER] | results FOLDER...",
    .summary = "Train inspectors on hidden faults",
    .takes = TAKES_SEED | TAKES_JSON | TAKES_PAGE | TAKES_OUTPUT,
    .own_options = OPTIONS,
    .run = run,
};
