#include "scenarios/suite/runner.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/scenario/json_fields.h"
#include "scenarios/scenario/report.h"
#include "scenarios/suite/update.h"
#include "scenarios/suite/workers.h"

static size_t band_slots(const Runner *runner)
{
    return (size_t)runner->rules->rules->len * BAND_SLOTS;
}

/* In the job's process, whose copy of the runner is its own. */
static void note_checkpoint(const CheckpointInspection *inspected, void *context)
{
    Runner *runner = context;
    for (unsigned i = 0; i < runner->rules->rules->len; i++) {
        const Rule *rule = &g_array_index(runner->rules->rules, Rule, i);
        const Finding *finding = inspection_finding(inspected->inspection, rule->check);
        for (unsigned number = 0; finding && number <= rule->case_count; number++) {
            int band = rule_band(number ? &rule->cases[number - 1] : rule,
                                 finding_count_in(finding, number), finding->population);
            if (band >= 0)
                runner->reached[i * BAND_SLOTS + number * MOST_BANDS + band] = true;
        }
    }
    runner->judged[SECTION_SCORING] = true;
    if (runner->mutants)
        mutants_try_scoring(runner->mutants, inspected);
}

static void note_gates(const Commissioned *commissioned, void *context)
{
    Runner *runner = context;
    runner->judged[SECTION_GATES] = true;
    if (runner->mutants)
        mutants_try_gates(runner->mutants, commissioned);
}

static void note_covenants(const SourceRequest *request, const Source *source, void *context)
{
    Runner *runner = context;
    runner->judged[SECTION_COVENANTS] = true;
    if (runner->mutants)
        mutants_try_covenants(runner->mutants, request, source);
}

static const CheckpointVisitor NOTE_ALL = {note_checkpoint, note_gates, note_covenants};

/* With `replaced`, rewrites what was not met, and then leaves the earlier outcomes there. */
static GArray *check_scenario(Runner *runner, const char *path, GArray **replaced, GError **error)
{
    SourceRequest request = {.files.paths = (char *[]){(char *)path, NULL},
                             .seed = SEED_AS_WRITTEN};
    g_autoptr(Source) source = source_open_scenario(&request, error);
    if (!source)
        return NULL;
    g_autoptr(Inspection) inspection = inspect(source->evidence, runner->rules);
    g_auto(Projector) projector = {.inspection = inspection};
    g_autoptr(GArray) outcomes =
        checkpoints_inspect(&request, source, inspection, &projector, &NOTE_ALL, runner, error);
    bool updated = false;
    if (!outcomes ||
        (replaced && !update_expectations(source->scenario, inspection, outcomes, &updated, error)))
        return NULL;
    if (updated) {
        *replaced = g_steal_pointer(&outcomes);
        return check_scenario(runner, path, NULL, error);
    }
    if (outcomes->len > 0)
        return g_steal_pointer(&outcomes);
    error_at(error, path, 0, "expects nothing, so it cannot fail; --update writes what comes out");
    return NULL;
}

static json_t *indices_json(const bool *flags, size_t count)
{
    json_t *indices = json_array();
    for (size_t i = 0; i < count; i++)
        if (flags[i])
            json_array_append_new(indices, json_integer((json_int_t)i));
    return indices;
}

static void set_indices(bool *flags, const json_t *indices)
{
    FOR_EACH_JSON (index, indices)
        flags[json_integer_value(index)] = true;
}

static json_t *noticed_json(const GArray *mutants)
{
    json_t *indices = json_array();
    for (unsigned i = 0; i < length_of(mutants); i++)
        if (mutant_at(mutants, i)->noticed)
            json_array_append_new(indices, json_integer(i));
    return indices;
}

static json_t *work(unsigned index, void *context, GError **error)
{
    Runner *runner = context;
    int64_t began_us = g_get_monotonic_time();
    g_autoptr(GArray) updated = NULL;
    g_autoptr(GArray) outcomes = check_scenario(runner, suite_at(runner->suite, index)->path,
                                                runner->update ? &updated : NULL, error);
    return outcomes ? json_pack("{so so* sf so so so}", "expect", outcomes_json(outcomes),
                                "updated", updated ? outcomes_json(updated) : NULL, "seconds",
                                (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC,
                                "reached", indices_json(runner->reached, band_slots(runner)),
                                "judged", indices_json(runner->judged, SECTION_COUNT), "noticed",
                                noticed_json(runner->mutants))
                    : NULL;
}

static bool done(unsigned index, json_t *returned, const char *failure, void *context)
{
    Runner *runner = context;
    const json_t *updated = json_object_get(returned, "updated");
    TestResult result = {.entry = suite_at(runner->suite, index),
                         .error = failure,
                         .outcomes = outcomes_from_json(json_object_get(returned, "expect")),
                         .updated = updated ? outcomes_from_json(updated) : NULL,
                         .seconds = json_real_value(json_object_get(returned, "seconds"))};
    g_array_append_val(runner->results, result);
    if (test_passed(&result)) {
        set_indices(runner->reached, json_object_get(returned, "reached"));
        set_indices(runner->judged, json_object_get(returned, "judged"));
        const json_t *noticed = json_object_get(returned, "noticed");
        FOR_EACH_JSON (mutant, noticed)
            mutant_at(runner->mutants, json_integer_value(mutant))->noticed = true;
    } else {
        runner->failures++;
    }
    return !runner->tell || runner->tell(&result, runner->context);
}

static void result_clear(gpointer result)
{
    g_array_unref(((TestResult *)result)->outcomes);
    g_clear_pointer(&((TestResult *)result)->updated, g_array_unref);
}

bool runner_run(Runner *runner, GError **error)
{
    runner->results = g_array_new(FALSE, FALSE, sizeof(TestResult));
    g_array_set_clear_func(runner->results, result_clear);
    runner->reached = g_new0(bool, band_slots(runner) + 1);
    return workers_run(
        &(Workers){runner->suite->len, runner->jobs, runner->timeout_s, work, done, runner}, error);
}

void runner_clear(Runner *runner)
{
    g_clear_pointer(&runner->results, g_array_unref);
    g_free(runner->reached);
}
