/* The order of the tests on a twin, and the snapshots between them. */
#include "scenarios/commissioning/commissioning.h"

#include "scenarios/commissioning/under_test.h"
#include "twin/hardware/counters.h"
#include "twin/sm/manager.h"
#include "twin/telemetry/gpus.h"
#include "twin/traffic/impairments.h"
#include "twin/traffic/jobs.h"

/* The cold check is long enough to know an error ratio at any speed from EDR up. */
enum { COLD_S = 2 * HOUR_S, SOAK_PARTS = 4, INCAST_S = 10 * MINUTE_S };

/* All that the tests take from the gates' limits. */
typedef struct {
    double soak_s, holdover_s, loop_s;
} TestLengths;

static TestLengths lengths_under(const Rules *rules)
{
    return (TestLengths){rules->gates.soak_s, rules->gates.holdover_s, rules->gates.timed_run_s};
}

static bool advance_and_snapshot(Twin *twin, double duration_s, Evidence *evidence, GError **error)
{
    if (!twin_advance(twin, (int64_t)ceil(duration_s), NULL, error))
        return false;
    g_autoptr(Snapshot) snapshot = twin_telemetry(twin);
    evidence_add(evidence, snapshot);
    return true;
}

static bool soak(Twin *twin, double soak_s, Evidence *evidence, GError **error)
{
    TwinState *state = twin->state;
    for (NodeId node = 0; node < state->size.nodes; node++)
        counters_clear_node(state, node);
    jobs_end_all(twin);
    twin_set_load(twin, 0, false);
    bool well = advance_and_snapshot(twin, COLD_S, evidence, error);
    twin_set_load(twin, 1, true);
    for (unsigned part = 0; well && part < SOAK_PARTS; part++)
        well = advance_and_snapshot(twin, soak_s / SOAK_PARTS, evidence, error);
    twin_set_load(twin, 1, false);
    return well;
}

static bool run_host_tests(TwinUnderTest *under_test, TestLengths lengths, GError **error)
{
    perftest_run_pairs(under_test);
    twin_read_gpus(under_test->twin, under_test->job_model.platform, under_test->evidence->probes);
    hosts_read_clocks(under_test, lengths.holdover_s);
    /* On Ethernet the second class is lossy, and its drops must not count against the incast. */
    bool lossy = state_is_ethernet(under_test->twin->state);
    if (lossy)
        perftest_run_incasts(under_test, PART_QOS);
    if (lossy && !advance_and_snapshot(under_test->twin, INCAST_S, under_test->evidence, error))
        return false;
    perftest_run_incasts(under_test, PART_VICTIM);
    if (!lossy)
        perftest_run_incasts(under_test, PART_QOS);
    return advance_and_snapshot(under_test->twin, INCAST_S, under_test->evidence, error) &&
           collectives_run(under_test, (int64_t)ceil(lengths.loop_s), error) &&
           advance_and_snapshot(under_test->twin, 0, under_test->evidence, error);
}

static bool commission(Twin *twin, const Rules *rules, Evidence *evidence, GError **error)
{
    TestLengths lengths = lengths_under(rules);
    if (!soak(twin, lengths.soak_s, evidence, error) || !twin_advance(twin, MINUTE_S, NULL, error))
        return false;
    manager_program_tables(twin);
    g_autoptr(Snapshot) fabric = scenario_collect(twin, error);
    if (!fabric)
        return false;
    evidence_add(evidence, fabric);
    Snapshot *held =
        snapshot_ref(evidence->latest); /* the survey outlasts its turn as the latest */
    Survey *survey = survey_new(evidence, rules);
    g_autoptr(Match) match = match_new(survey->topology, twin->as_built->topology);
    match_by_guid(match);
    match_by_name(match);
    TwinUnderTest under_test = {.twin = twin, .evidence = evidence, .match = match};
    job_model_open(&under_test.job_model, survey, ROUTES_AS_FOUND);
    if (!under_test.job_model.why_not)
        impair_network(twin->state, false, under_test.job_model.fabric.network);
    bool well = under_test.job_model.why_not || run_host_tests(&under_test, lengths, error);
    job_model_clear(&under_test.job_model);
    survey_free(survey);
    snapshot_unref(held);
    return well;
}

/* A cabling plan alone makes a twin too, but tests of that would prove nothing. */
static bool is_tested(const Source *source)
{
    return source->twin && source->scenario->invents_papers;
}

Source *commissioning_open(const SourceRequest *request, const Rules *rules, GPtrArray *logbook,
                           GError **error)
{
    SourceRequest tapped = *request;
    tapped.tap = logbook_add;
    tapped.tap_context = logbook;
    g_autoptr(Source) source = source_open(&tapped, error);
    if (source && is_tested(source) && !commission(source->twin, rules, source->evidence, error))
        return NULL;
    return g_steal_pointer(&source);
}

bool commissioning_holds_for(const Source *source, const Rules *rules, const Rules *other)
{
    TestLengths ran = lengths_under(rules);
    TestLengths asked = lengths_under(other);
    return !is_tested(source) || (ran.soak_s == asked.soak_s &&
                                  ran.holdover_s == asked.holdover_s && ran.loop_s == asked.loop_s);
}
