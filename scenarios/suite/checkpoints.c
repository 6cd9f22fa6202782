#include "scenarios/suite/checkpoints.h"

#include "inspector/gates/judge.h"
#include "inspector/repair/selection.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/commissioning/commissioning.h"
#include "scenarios/outcomes/promises.h"
#include "scenarios/source/covenants.h"

/* The model takes longer than the checks, so it runs only where it is asked about. */
static GArray *check(const Expectations *expectations, Inspection *inspection, const Source *source,
                     GError **error)
{
    if (expectations->bandwidth_count > 0 && !inspection->measured &&
        !inspection_benchmark(inspection, error))
        return NULL;
    g_auto(Statements) inherited = {0};
    if (expectations->planted_ports && source &&
        !play_inherited(source->scenario, inspection->survey->rules, &inherited, error))
        return NULL;
    return expectations_check(expectations, inspection, source ? source->twin : NULL, &inherited);
}

static GArray *check_after_repairs(const CheckpointInspection *inspected, GError **error)
{
    const Planner *planner = projector_planner(inspected->projector, error);
    if (!planner)
        return NULL;
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    if (!selection_add_names(planner, inspected->checkpoint->key, steps, &cause)) {
        error_at(error, inspected->source->scenario->path, inspected->checkpoint->line, "%s",
                 error_words(cause));
        return NULL;
    }
    Inspection *after = projector_after(inspected->projector, steps);
    if (inspected->expectations->bandwidth_count > 0 && !after->measured)
        inspection_estimate(after);
    return check(inspected->expectations, after, NULL, error);
}

GArray *checkpoint_check(const CheckpointInspection *inspected, GError **error)
{
    const Checkpoint *checkpoint = inspected->checkpoint;
    GArray *outcomes =
        checkpoint && checkpoint->is_repair
            ? check_after_repairs(inspected, error)
            : check(inspected->expectations, inspected->inspection, inspected->source, error);
    for (unsigned i = 0; checkpoint && outcomes && i < outcomes->len; i++) {
        Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        const char *section = checkpoint->is_repair ? "after" : "at";
        outcome->what = words_intern("%s %s: %s", section, checkpoint->key, outcome->what);
        if (outcome->keys)
            outcome->keys = words_intern("%s\n%s\n%s", section, checkpoint->key, outcome->keys);
    }
    return outcomes;
}

void checkpoint_check_gates(const Commissioned *commissioned, GArray *outcomes)
{
    const Source *source = commissioned->source;
    g_autoptr(Acceptance) acceptance =
        acceptance_judge(source->evidence, commissioned->logbook, commissioned->rules, GATE_COUNT);
    expectations_check_gates(&source->scenario->expectations, acceptance, outcomes);
}

typedef struct {
    GArray *outcomes;
    const CheckpointVisitor *visit;
    void *context;
} CheckpointRun;

static bool check_and_visit(const CheckpointRun *run, const CheckpointInspection *inspected,
                            GError **error)
{
    g_autoptr(GArray) outcomes = checkpoint_check(inspected, error);
    if (!outcomes)
        return false;
    g_array_append_vals(run->outcomes, outcomes->data, outcomes->len);
    if (run->visit)
        run->visit->inspection(inspected, run->context);
    return true;
}

/* Played again from the start, so that the visit leaves no trace in later evidence. */
static bool check_earlier(const CheckpointRun *run, const SourceRequest *whole,
                          const Checkpoint *checkpoint, const Rules *rules, GError **error)
{
    SourceRequest request = {
        .files = whole->files, .seed = whole->seed, .until = &checkpoint->when};
    g_autoptr(Source) source = source_open_scenario(&request, error);
    if (!source)
        return false;
    g_autoptr(Inspection) inspection = inspect(source->evidence, rules);
    return check_and_visit(
        run,
        &(CheckpointInspection){checkpoint, &checkpoint->expectations, source, inspection, NULL},
        error);
}

static bool check_gates(const CheckpointRun *run, const SourceRequest *request,
                        const Expectations *expectations, const Rules *rules, GError **error)
{
    bool stated = false;
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        stated |= expectations->gates[gate] != UNSTATED;
    if (!stated)
        return true;
    g_autoptr(GPtrArray) logbook = logbook_new();
    g_autoptr(Source) source = commissioning_open(request, rules, logbook, error);
    if (!source)
        return false;
    const Commissioned commissioned = {request, rules, source, logbook};
    checkpoint_check_gates(&commissioned, run->outcomes);
    if (run->visit)
        run->visit->gates(&commissioned, run->context);
    return true;
}

/* On a twin of its own, since the repairs would change the one that the report is of. */
static bool check_promises(const Scenario *scenario, const Rules *rules, GArray *outcomes,
                           GError **error)
{
    if (!scenario->expectations.promises_kept)
        return true;
    g_auto(Play) play = {0};
    g_auto(Promises) promises = {0};
    if (!play_open(&play, scenario, rules, error) || !promises_judge(&play, &promises, error))
        return false;
    FOR_EACH (const Broken, broken, promises.broken)
        g_array_append_val(outcomes, ((Outcome){broken->type, "none", .actual = broken->detail}));
    if (promises.broken->len == 0)
        g_array_append_val(outcomes, ((Outcome){"promises", "kept", "kept", .met = true}));
    return true;
}

GArray *checkpoints_inspect(const SourceRequest *request, const Source *source,
                            Inspection *inspection, Projector *projector,
                            const CheckpointVisitor *visit, void *context, GError **error)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    const CheckpointRun run = {outcomes, visit, context};
    const Expectations *whole = &source->scenario->expectations;
    const Rules *rules = inspection->survey->rules;
    bool well = expectations_name_known_rules(whole, rules, error) &&
                check_and_visit(
                    &run, &(CheckpointInspection){NULL, whole, source, inspection, NULL}, error) &&
                check_gates(&run, request, whole, rules, error);
    for (unsigned i = 0; well && i < length_of(whole->checkpoints); i++) {
        const Checkpoint *checkpoint = checkpoint_at(whole, i);
        well = checkpoint->is_repair
                   ? check_and_visit(&run,
                                     &(CheckpointInspection){checkpoint, &checkpoint->expectations,
                                                             source, inspection, projector},
                                     error)
                   : check_earlier(&run, request, checkpoint, rules, error);
    }
    well = well && check_promises(source->scenario, rules, outcomes, error);
    well = well && covenants_check(request, source, rules, outcomes, error);
    if (well && visit && whole->covenants)
        visit->covenants(request, source, context);
    return well && rules_ran_well(rules, error) ? g_steal_pointer(&outcomes) : NULL;
}
