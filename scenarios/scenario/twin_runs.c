#include "scenarios/scenario/twin_runs.h"

#include "models/base/words.h"
#include "twin/traffic/impairments.h"

enum { SMALLEST_BYTES = 8, SIZE_FACTOR = 4 };

static int compare_days(gconstpointer a, gconstpointer b)
{
    return (int)(*(const int64_t *)a - *(const int64_t *)b);
}

GArray *twin_runs_read(Yaml list, const TwinSpan *span)
{
    GArray *days = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) entries = yaml_list(list);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Yaml, yaml, entries) {
        int64_t at_s = expectations_read_when(yaml, span).elapsed_s;
        int64_t day = at_s / DAY_S;
        if (at_s % DAY_S != 0)
            yaml_fail(yaml, "a benchmark runs a whole number of days after the start");
        if (g_hash_table_add(seen, GINT_TO_POINTER((int)day)))
            g_array_append_val(days, day);
    }
    g_array_sort(days, compare_days);
    return days;
}

/* NULL if the job cannot run. */
static Measurement *run_on(const TwinState *state, const JobModel *job_model)
{
    if (job_model->why_not || job_model->fabric.hosts->len < 2)
        return NULL;
    g_auto(Job) job = job_fabric_first_nodes(&job_model->fabric, job_model->fabric.hosts->len,
                                             job_model->gpus_per_node);
    impair_network(state, false, job_model->fabric.network);
    Predictor predictor = supply_predictor(job_model->platform, USUAL_SETTINGS, ALL_REDUCE, &job,
                                           job_model->fabric.network);
    impair_predictor(state, job_model->survey->topology, &job, &predictor);
    g_autoptr(Measurement) run = measurement_new();
    run->taken = job_model->survey->snapshot->taken;
    run->path = words_intern("the twin's simulated run of %s", moment_date(run->taken));
    run->collective = ALL_REDUCE;
    run->ranks = predictor_ranks(&predictor);
    run->gpus_per_node = job_model->gpus_per_node;
    for (uint64_t bytes = SMALLEST_BYTES; bytes <= BENCHMARK_BYTES; bytes *= SIZE_FACTOR) {
        double time_s = predictor_at(&predictor, (double)bytes).time_s;
        if (!measured_time_is_possible(time_s))
            return NULL;
        g_array_append_val(run->rows, ((MeasuredRow){bytes, {time_s, time_s}, {0, 0}}));
    }
    return g_steal_pointer(&run);
}

static void benchmark(const Scenario *scenario, const Twin *twin, Snapshot *now, Evidence *evidence)
{
    g_autoptr(Evidence) seen = evidence_new();
    seen->papers.site.platform = scenario->site.platform;
    evidence_add(seen, now);
    Survey *survey = survey_new(seen, NULL);
    JobModel job_model;
    job_model_open(&job_model, survey, ROUTES_AS_FOUND);
    g_autoptr(Measurement) run = run_on(twin->state, &job_model);
    if (run)
        evidence_add_measurement(evidence, run);
    evidence_note(
        evidence, "%s",
        run ? "The twin's benchmarks are simulated: no hardware ran them."
            : words_intern("The twin could not run its benchmark of %s.", moment_date(now->taken)));
    job_model_clear(&job_model);
    survey_free(survey);
}

bool twin_runs_advance(const Scenario *scenario, Twin *twin, bool daily, Evidence *evidence,
                       GError **error)
{
    Evidence *telemetry = daily ? evidence : NULL;
    int64_t now_s = 0;
    for (unsigned i = 0; i < length_of(scenario->benchmark_days); i++) {
        int64_t at_s = g_array_index(scenario->benchmark_days, int64_t, i) * DAY_S;
        if (at_s > scenario->duration_s)
            break;
        if (!twin_advance(twin, at_s - now_s, telemetry, error))
            return false;
        now_s = at_s;
        g_autoptr(Snapshot) now = twin_telemetry(twin);
        benchmark(scenario, twin, now, evidence);
        if (now_s == scenario->duration_s)
            return true;
        if (daily && now_s > 0) /* an advance takes none at its own end */
            evidence_add(evidence, now);
    }
    return twin_advance(twin, scenario->duration_s - now_s, telemetry, error);
}
