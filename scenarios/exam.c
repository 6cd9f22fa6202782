#include "scenarios/exam.h"

#include "inspector/plan/selection.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/commissioning/commissioning.h"
#include "scenarios/covenants.h"

/* The model takes longer than the checks, so it runs only where it is asked about. */
static GArray *check(const Expectations *expectations, Inspection *inspection, const Twin *twin,
                     GError **error)
{
    if (expectations->bandwidth_count > 0 && !inspection->measured &&
        !inspection_benchmark(inspection, error))
        return NULL;
    return expectations_check(expectations, inspection, twin);
}

static GArray *check_after_repairs(const Sitting *sitting, GError **error)
{
    const Planner *planner = prospects_planner(sitting->prospects, error);
    if (!planner)
        return NULL;
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    if (!selection_add_names(planner, sitting->checkpoint->key, steps, &cause)) {
        error_at(error, sitting->source->scenario->path, sitting->checkpoint->line, "%s",
                 error_words(cause));
        return NULL;
    }
    return check(sitting->expectations, prospects_after(sitting->prospects, steps), NULL, error);
}

GArray *sitting_check(const Sitting *sitting, GError **error)
{
    const Checkpoint *checkpoint = sitting->checkpoint;
    GArray *outcomes =
        checkpoint && checkpoint->is_repair
            ? check_after_repairs(sitting, error)
            : check(sitting->expectations, sitting->inspection, sitting->source->twin, error);
    for (unsigned i = 0; checkpoint && outcomes && i < outcomes->len; i++) {
        Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        const char *section = checkpoint->is_repair ? "after" : "at";
        outcome->what = words_intern("%s %s: %s", section, checkpoint->key, outcome->what);
        if (outcome->keys)
            outcome->keys = words_intern("%s\n%s\n%s", section, checkpoint->key, outcome->keys);
    }
    return outcomes;
}

typedef struct {
    GArray *outcomes;
    SittingVisit visit;
    void *context;
} Exam;

static bool sit(const Exam *exam, const Sitting *sitting, GError **error)
{
    g_autoptr(GArray) outcomes = sitting_check(sitting, error);
    if (!outcomes)
        return false;
    g_array_append_vals(exam->outcomes, outcomes->data, outcomes->len);
    if (exam->visit)
        exam->visit(sitting, exam->context);
    return true;
}

/* Played again from the start, so that the visit leaves no trace in later evidence. */
static bool sit_earlier(const Exam *exam, const SourceRequest *whole, const Checkpoint *checkpoint,
                        const Rules *rules, GError **error)
{
    SourceRequest request = {
        .files = whole->files, .seed = whole->seed, .until = &checkpoint->when};
    g_autoptr(Source) source = source_open_scenario(&request, error);
    if (!source)
        return false;
    g_autoptr(Inspection) inspection = inspect(source->evidence, rules);
    return sit(exam, &(Sitting){checkpoint, &checkpoint->expectations, source, inspection, NULL},
               error);
}

static bool sit_gates(const Exam *exam, const SourceRequest *request,
                      const Expectations *expectations, const Rules *rules, GError **error)
{
    bool stated = false;
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        stated |= expectations->gates[gate] != UNSTATED;
    if (!stated)
        return true;
    g_autoptr(GPtrArray) logbook = logbook_new();
    g_autoptr(Source) source = commissioning_open(request, rules, logbook, error);
    g_autoptr(Acceptance) acceptance =
        source ? acceptance_judge(source->evidence, logbook, rules, GATE_COUNT) : NULL;
    if (acceptance)
        expectations_check_gates(expectations, acceptance, exam->outcomes);
    return acceptance != NULL;
}

GArray *exam_take(const SourceRequest *request, const Source *source, Inspection *inspection,
                  Prospects *prospects, SittingVisit visit, void *context, GError **error)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    const Exam exam = {outcomes, visit, context};
    const Expectations *whole = &source->scenario->expectations;
    bool well = sit(&exam, &(Sitting){NULL, whole, source, inspection, NULL}, error) &&
                sit_gates(&exam, request, whole, inspection->survey->rules, error);
    for (unsigned i = 0; well && i < length_of(whole->checkpoints); i++) {
        const Checkpoint *checkpoint = checkpoint_at(whole, i);
        well = checkpoint->is_repair
                   ? sit(&exam,
                         &(Sitting){checkpoint, &checkpoint->expectations, source, inspection,
                                    prospects},
                         error)
                   : sit_earlier(&exam, request, checkpoint, inspection->survey->rules, error);
    }
    well = well && covenants_check(request, source, inspection->survey->rules, outcomes, error);
    return well ? g_steal_pointer(&outcomes) : NULL;
}
