#include "scenarios/scenario/twin_runs.h"

#include "models/base/words.h"
#include "replay/intake/sources.h"
#include "scenarios/oracle/truth.h"
#include "scenarios/paths/handover.h"
#include "scenarios/paths/hosts.h"
#include "twin/telemetry/gpus.h"
#include "twin/traffic/impairments.h"
#include "twin/untidy/build.h"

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

static Predictor predictor_of(const TwinState *state, const JobModel *job_model, const Job *job)
{
    Predictor predictor = supply_predictor(job_model->platform, USUAL_SETTINGS, ALL_REDUCE, job,
                                           job_model->fabric.network);
    impair_predictor(state, job_model->survey->topology, job, &predictor);
    return predictor;
}

/* NULL if the job cannot run. `warm` is for a job that has heated its adapters. */
static Measurement *run_on(const TwinState *state, const Survey *survey, bool warm)
{
    g_auto(JobModel) job_model;
    job_model_open(&job_model, survey, ROUTES_AS_FOUND);
    if (job_model.why_not || job_model.fabric.hosts->len < 2)
        return NULL;
    g_auto(Job) job = job_fabric_first_nodes(&job_model.fabric, job_model.fabric.hosts->len,
                                             job_model.gpus_per_node);
    impair_network(state, warm, job_model.fabric.network);
    Predictor predictor = predictor_of(state, &job_model, &job);
    g_autoptr(Measurement) run = measurement_new();
    run->taken = survey->snapshot->taken;
    run->path = words_intern("the twin's simulated run of %s", moment_date(run->taken));
    run->collective = ALL_REDUCE;
    run->ranks = predictor_ranks(&predictor);
    run->gpus_per_node = job_model.gpus_per_node;
    for (uint64_t bytes = SMALLEST_BYTES; bytes <= BENCHMARK_BYTES; bytes *= SIZE_FACTOR) {
        double time_s = predictor_at(&predictor, (double)bytes).time_s;
        if (!measured_time_is_possible(time_s))
            return NULL;
        g_array_append_val(run->rows, ((MeasuredRow){bytes, {time_s, time_s}, {0, 0}}));
    }
    return g_steal_pointer(&run);
}

/* A scheduler knows its hosts, whatever their adapters are called. */
static Snapshot *with_plain_names(const Twin *twin, Snapshot *now)
{
    if (!twin->plain)
        return snapshot_ref(now);
    Snapshot *named = snapshot_copy(now);
    for (PortId port = 0; port < named->topology->port_count; port++) {
        NodeId node = named->topology->ports[port].node;
        if (named->topology->nodes[node].kind == NODE_ADAPTER)
            topology_describe(named->topology, node,
                              topology_owner(twin->plain, twin->seen_ports[port])->description);
    }
    return named;
}

/* Each adapter that fails its sends, and that the job would use, leaves its line in the log. */
static bool log_deaths(const Twin *twin, Moment taken, Evidence *evidence)
{
    const TwinState *state = twin->state;
    GString *log = g_string_new(NULL);
    for (PortId port = 0; port < state->size.ports; port++)
        if (state_owner(state, port)->host.failed_sends > 0 && truth_is_in_a_job(twin, port))
            hosts_write_death(twin, state_port(state, port)->node, log);
    g_autoptr(GArray) files = handed_files_new();
    handed_files_add(files, words_intern("the twin's simulated run of %s", moment_date(taken)),
                     log);
    unsigned before = evidence->probes->len;
    sources_read(&(SourcePaths){.handed = files}, evidence, NULL);
    for (unsigned i = before; i < evidence->probes->len; i++)
        g_array_index(evidence->probes, Probe, i).taken = taken;
    return files->len > 0;
}

/* The hosts know their own domains, too. */
static void place_in_racks(const Twin *twin, Layout *layout)
{
    twin_settle_racks(twin);
    for (PortId port = 0; port < layout->topology->port_count; port++) {
        uint32_t seen = layout->positions[layout->topology->ports[port].node].host;
        uint32_t own =
            seen == NO_ID
                ? NO_ID
                : twin->layout->positions[state_port(twin->state, twin->seen_ports[port])->node]
                      .host;
        if (own != NO_ID)
            layout_copy_rack(&layout->hosts[seen], &twin->layout->hosts[own]);
    }
}

static void benchmark(const Scenario *scenario, const Twin *twin, Snapshot *now, Evidence *evidence)
{
    g_autoptr(Evidence) seen = evidence_new();
    g_autoptr(Snapshot) named = with_plain_names(twin, now);
    seen->papers.site.platform = scenario->site.platform;
    seen->papers.site.hosts = twin->plain ? untidy_host_roles() : NULL;
    evidence_add(seen, named);
    Survey *survey = survey_new(seen, NULL);
    if (twin->nvlink_racks)
        place_in_racks(twin, survey->layout);
    bool died = log_deaths(twin, now->taken, evidence);
    g_autoptr(Measurement) run = died ? NULL : run_on(twin->state, survey, false);
    g_autoptr(Measurement) warm =
        run && impair_has_hot_adapters(twin->state) ? run_on(twin->state, survey, true) : NULL;
    if (warm) {
        run->early_s = measurement_last_row(run)->time_s[0];
        run->late_s = measurement_last_row(warm)->time_s[0];
    }
    if (run)
        evidence_add_measurement(evidence, run);
    evidence_note(evidence, "%s",
                  run || died ? "The twin's benchmarks are simulated: no hardware ran them."
                              : words_intern("The twin could not run its benchmark of %s.",
                                             moment_date(now->taken)));
    survey_free(survey);
}

bool twin_runs_advance(const Scenario *scenario, Twin *twin, bool daily, Evidence *evidence,
                       GError **error)
{
    Evidence *telemetry = daily ? evidence : NULL;
    int64_t now_s = twin->state->now_s;
    for (unsigned i = 0; i < length_of(scenario->benchmark_days); i++) {
        int64_t at_s = g_array_index(scenario->benchmark_days, int64_t, i) * DAY_S;
        if (at_s > scenario->duration_s)
            break;
        if (at_s <= now_s && now_s > 0) /* an earlier visit had it */
            continue;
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
