#include "scenarios/outcomes/play.h"

#include "twin/traffic/jobs.h"

Scenario play_without_faults(const Scenario *scenario)
{
    Scenario healthy = *scenario;
    healthy.faults = (GArray *)or_empty(NULL);
    healthy.wear = 0;
    return healthy;
}

bool play_inherited(const Scenario *scenario, const Rules *rules, Statements *said, GError **error)
{
    *said = statements_new();
    if (!scenario->recorded)
        return true;
    const Scenario healthy = play_without_faults(scenario);
    g_autoptr(Twin) twin = scenario_build(&healthy, error);
    g_autoptr(Evidence) evidence = evidence_new();
    if (!twin || !scenario_play(&healthy, twin, evidence, error))
        return false;
    g_autoptr(Inspection) inspection = inspect(evidence, rules);
    statements_clear(said);
    *said = statements_of(twin, inspection);
    return true;
}

static bool visit(Play *play, GError **error)
{
    if (!scenario_play(&play->scenario, play->twin, play->evidence, error))
        return false;
    play->inspection = inspect(play->evidence, play->rules);
    play->audit = ledger_audit(play->twin, play->inspection, &play->inherited);
    return true;
}

bool play_open(Play *play, const Scenario *scenario, const Rules *rules, GError **error)
{
    *play = (Play){*scenario, rules, scenario_build(scenario, error), .evidence = evidence_new()};
    return play->twin && play_inherited(scenario, rules, &play->inherited, error) &&
           visit(play, error);
}

static void forget_inspection(Play *play)
{
    audit_clear(&play->audit);
    g_clear_pointer(&play->inspection, inspection_free);
}

void play_clear(Play *play)
{
    forget_inspection(play);
    statements_clear(&play->inherited);
    g_clear_pointer(&play->evidence, evidence_free);
    g_clear_pointer(&play->twin, twin_free);
}

bool play_revisit(Play *play, unsigned days, GError **error)
{
    forget_inspection(play);
    if (path_is_files(play->scenario.path_taken)) {
        evidence_free(play->evidence);
        play->evidence = evidence_new();
    }
    g_ptr_array_set_size(play->evidence->measurements, 0);
    g_array_set_size(play->evidence->probes, 0);
    int64_t day = play->twin->state->now_s / DAY_S + days;
    g_autoptr(GArray) test_days = g_array_new(FALSE, FALSE, sizeof day);
    if (!(play->twin->unseen & SEEN_TEST_RUN))
        g_array_append_val(test_days, day);
    play->scenario.duration_s = day * DAY_S;
    play->scenario.benchmark_days = test_days;
    bool visited = visit(play, error);
    play->scenario.benchmark_days = NULL;
    return visited;
}

bool play_sustained_GBps(Twin *twin, int64_t duration_s, double *GBps, GError **error)
{
    bool has_job = twin->state->job_count > 0;
    double before_GB = has_job ? jobs_timeline(twin, 0).bus_GB : 0;
    bool advanced = twin_advance(twin, duration_s, NULL, error);
    *GBps = has_job ? (jobs_timeline(twin, 0).bus_GB - before_GB) / (double)duration_s : 0;
    return advanced;
}
