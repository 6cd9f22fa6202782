/* An instructor's table of results. Each answer is marked again from what was handed in. */
#include "cli/commands/drill/drill.h"

#include "models/base/words.h"
#include "replay/io/table.h"

enum { COLUMNS = 15, COURSE_COLUMN = COLUMNS - 1 };

typedef struct {
    const char *cells[COLUMNS]; /* the first is the trainee */
    const char *shipped;        /* the name of its case, if that is of the course */
    bool passed;
} Attempt;

Grade *grade_submitted(const Drill *drill, const Solution *solution, GError **error)
{
    g_autoptr(TextFile) answer =
        text_file_new(DRILL_ANSWER_FILE, drill->submitted, strlen(drill->submitted), error);
    return answer ? grade_answer(answer, drill, solution, error) : NULL;
}

static const char *figure(guint64 number)
{
    return words_intern("%" G_GUINT64_FORMAT, number);
}

static bool add_attempt(const char *folder, GArray *attempts, GError **error)
{
    g_autoptr(Drill) drill = drill_load(folder, error);
    g_autoptr(Solution) solution = drill ? solution_of(drill, error) : NULL;
    g_autoptr(Grade) grade =
        solution && drill->submitted ? grade_submitted(drill, solution, error) : NULL;
    if (!solution || (drill->submitted && !grade))
        return false;
    Attempt attempt = {{drill->trainee, drill->folder, solution->scenario->name,
                        figure(solution->scenario->seed), "open", figure(drill->hints->len)},
                       embedded_text(COURSE, drill->path) ? drill->path : NULL,
                       grade && grade->marks >= PASS_MARK};
    if (grade) {
        const char *marks[] = {figure(grade->marks),
                               figure(grade->found),
                               figure(grade->missed),
                               figure(grade->invented),
                               figure(grade->missed_ports),
                               figure(grade->wrong_ports),
                               figure(grade->wrong_severities),
                               grade->right_verdict ? "right" : "wrong"};
        attempt.cells[4] = attempt.passed ? "passed" : "failed";
        memcpy(attempt.cells + COURSE_COLUMN - G_N_ELEMENTS(marks), marks, sizeof marks);
    }
    g_array_append_val(attempts, attempt);
    return true;
}

static bool has_passed_course(const GArray *attempts, const char *trainee)
{
    for (const EmbeddedFile *file = COURSE; file->name; file++) {
        bool passed = false;
        FOR_EACH (const Attempt, attempt, attempts)
            passed |= attempt->passed && attempt->cells[0] == trainee &&
                      g_strcmp0(attempt->shipped, file->name) == 0;
        if (!passed)
            return false;
    }
    return true;
}

bool results_write(char *const *folders, GString *sheet, GError **error)
{
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    for (; *folders; folders++)
        if (!add_attempt(*folders, attempts, error))
            return false;

    CSV_APPEND(sheet, "trainee", "folder", "case", "seed", "result", "hints", "marks", "found",
               "missed", "invented", "missed_ports", "wrong_ports", "wrong_severities", "verdict",
               "course");
    FOR_EACH (Attempt, attempt, attempts) {
        attempt->cells[COURSE_COLUMN] =
            has_passed_course(attempts, attempt->cells[0]) ? "passed" : "not passed";
        csv_append_row(sheet, attempt->cells, COLUMNS);
    }
    return true;
}
