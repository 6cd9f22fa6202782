#include "scenarios/outcomes/promises.h"

#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "scenarios/oracle/pattern.h"
#include "scenarios/outcomes/forecast.h"
#include "scenarios/outcomes/technician.h"
#include "twin/hardware/links.h"
#include "twin/traffic/jobs.h"

#include <string.h>

const char *const BROKEN_TYPES[] = {BROKEN_PASS, BROKEN_BANDWIDTH, BROKEN_PROJECTION,
                                    BROKEN_BY_HARM, NULL};

/* Counters that a repair has cleared must run for a day before they count as evidence. */
enum { SOAK_DAYS = 2 };

/* A pass promises this share of the healthy bandwidth, and a figure is held as closely. */
static const double PROMISED_SHARE = 0.95;

G_GNUC_PRINTF(4, 5)
static void note_broken(Promises *promises, const char *type, const char *kind, const char *format,
                        ...)
{
    va_list args;
    va_start(args, format);
    Broken broken = {type, words_keep(kind), words_intern_va(format, args)};
    va_end(args);
    g_array_append_val(promises->broken, broken);
}

static bool judge_pass(Play *play, Promises *promises, GError **error)
{
    const Scenario sound = play_without_faults(&play->scenario);
    g_autoptr(Twin) healthy = scenario_build(&sound, error);
    double healthy_GBps = 0;
    double GBps = 0;
    if (!healthy || !play_sustained_GBps(healthy, DAY_S, &healthy_GBps, error) ||
        !play_sustained_GBps(play->twin, DAY_S, &GBps, error))
        return false;
    if (GBps < PROMISED_SHARE * healthy_GBps)
        note_broken(promises, BROKEN_PASS, "bandwidth",
                    "a plain pass, while the twin's job sustains %.1f%% of its healthy bandwidth",
                    percent_of(GBps, healthy_GBps));
    return true;
}

/* Faults inside hosts, and packets that are sent again, slow a job and are in no model. */
static bool has_unmodelled_fault(const Twin *twin)
{
    FOR_EACH (const Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s) && !planted->kind->for_own_rules &&
            (!planted->kind->found_as || planted->kind->needs & SEEN_TEST_RUN))
            return true;
    return false;
}

/* Whole hosts, or with `any` also single cables. */
static bool has_moved_cables(const Twin *twin, bool any)
{
    FOR_EACH (const Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s) && planted->kind->recables &&
            (any || (planted->kind->target == TARGET_HOST && planted->kind->paired)))
            return true;
    return false;
}

static bool has_hidden_fault(const Play *play)
{
    FOR_EACH (const FaultSign, sign, play->audit.signs)
        if (!sign->found)
            return true;
    return has_unmodelled_fault(play->twin);
}

/* The model leaves such a host out, as the report says, and so is of another job than the twin's.
 */
static bool has_unnamed_gpu_host(const Twin *twin)
{
    const Layout *layout = twin->layout;
    for (NodeId node = 0; node < layout->topology->node_count; node++)
        if (layout->positions[node].tier == 0 && layout->positions[node].rail != NO_RAIL &&
            !layout->topology->nodes[node].name.full)
            return true;
    return false;
}

/* ECMP hashes each pair of adapters, and a report that orders hosts or rails otherwise than the
 * twin's job pairs others. It has had another throw of the same dice. */
static bool is_hashed_otherwise(const Twin *twin)
{
    return state_is_ethernet(twin->state) && twin->state->ecmp &&
           (has_moved_cables(twin, true) ||
            twin->untidy & (UNTIDY_BIT(UNTIDY_HOST_NAMES) | UNTIDY_BIT(UNTIDY_ADAPTER_NUMBERING)));
}

/* A report that has found every fault has no excuse for a job that is larger or faster than the
 * twin's own. One that is still running says nothing of whether a new one could start. */
static void judge_bandwidth(const Play *play, const Planner *planner, Promises *promises)
{
    const JobFabric *fabric = &planner->job_model.fabric;
    if (!planner->modelled || play->scenario.jobs || play->twin->state->job_count == 0 ||
        has_hidden_fault(play) || has_unnamed_gpu_host(play->twin) || fabric->routing_assumed ||
        fabric->tables_computed)
        return;
    /* The order of the ranks matters, above all under static routes, and the report's may not be
     * the twin's.
     */
    const Twin *twin = play->twin;
    if (has_moved_cables(twin, fabric->tables) ||
        (fabric->tables && untidy_has(twin->untidy, UNTIDY_HOST_NAMES)) ||
        is_hashed_otherwise(twin))
        return;
    const Benchmark *said =
        inspection_benchmark_at(play->inspection, inspection_benchmark_count(play->inspection) - 1);
    JobTimeline job = jobs_timeline(play->twin, 0);
    bool waits = job.now.kind == PHASE_WAITING && isnan(job.first_GBps);
    bool runs = job.now.kind == PHASE_RUNNING;
    if (said->model.busbw_GBps > 0 &&
        (waits ||
         (runs && said->gpus >= job.gpus &&
          (said->gpus > job.gpus || job.now.busbw_GBps < PROMISED_SHARE * said->model.busbw_GBps))))
        note_broken(promises, BROKEN_BANDWIDTH, "bandwidth",
                    "the report gives %s %.1f GB/s, and the twin's job gets %.1f on %s",
                    words_count(said->gpus, "GPU"), said->model.busbw_GBps, job.now.busbw_GBps,
                    words_count(job.gpus, "GPU"));
}

static void judge_ranges(const Recovery *recovery, Promises *promises)
{
    const Estimate figures[] = {recovery->before, recovery->after, recovery->gain};
    for (const Estimate *figure = figures; figure < figures + G_N_ELEMENTS(figures); figure++)
        if (figure->GBps < figure->low || figure->GBps > figure->high) {
            note_broken(promises, BROKEN_PROJECTION, "range",
                        "the plan gives %.1f GB/s, with a range of %.1f to %.1f", figure->GBps,
                        figure->low, figure->high);
            return;
        }
}

static bool was_warned_of(const Forecast *forecast, const Twin *twin, const char *rule, Spot spot)
{
    return statements_have(&forecast->caveats, SAYS_UNCHECKED, rule, NO_SPOT) ||
           statements_touch(&forecast->caveats, twin, SAYS_UNCHECKED, rule, spot);
}

static bool is_listed(const Statements *said, const Twin *twin, const Statement *item)
{
    return statements_touch(said, twin, SAYS_FAULTY, item->rule, item->spot) ||
           statements_touch(said, twin, SAYS_SYMPTOM, item->rule, item->spot);
}

typedef struct {
    const Forecast *forecast;
    const Statements *before;
    bool *port_was_seen, *node_was_seen;
    bool something_was_hidden;
} Trial;

/* With no design, the plan says only that its list of what is down may not be whole. */
static bool came_into_sight(const Trial *trial, const Twin *twin, Spot spot)
{
    PortId far = spot.port == NO_ID ? NO_ID : links_peer(twin->state, spot.port);
    if (spot.node == NO_ID && trial->forecast->doubts_devices && !design_is_whole(twin))
        return memchr(trial->node_was_seen, false, twin->state->size.nodes);
    bool was_seen = spot.node == NO_ID ||
                    (spot.port == NO_ID ? trial->node_was_seen[spot.node]
                                        : trial->port_was_seen[spot.port] &&
                                              (far == NO_ID || trial->port_was_seen[far]));
    return !was_seen && trial->forecast->doubts_unseen;
}

static bool was_foreseen(const Trial *trial, const Twin *twin, const char *rule, Spot spot)
{
    return was_warned_of(trial->forecast, twin, rule, spot) || came_into_sight(trial, twin, spot);
}

static bool has_items(const Statements *said, const char *rule)
{
    FOR_EACH (const Statement, item, said->all)
        if (item->saying != SAYS_UNCHECKED && item->rule == rule)
            return true;
    return false;
}

/* Of that fault, or with NULL of any. */
static bool foresaw_sign_that_is_left(const Trial *trial, const Play *play, const Planted *of)
{
    FOR_EACH (const FaultSign, sign, play->audit.signs)
        if ((!of || sign->planted == of) &&
            was_foreseen(trial, play->twin, sign->rule,
                         spot_of(play->twin, sign->node, sign->port)))
            return true;
    return false;
}

/* It is part of, or follows from, a fault that is left, of which the plan warned. */
static bool is_foreseen_effect(const Trial *trial, const Play *play, const Statement *item)
{
    const GArray *lists[] = {play->audit.consequences, play->audit.signs};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const FaultSign, effect, lists[i])
            if (effect->rule == item->rule && effect->node == item->spot.node &&
                effect->port == item->spot.port)
                return foresaw_sign_that_is_left(trial, play,
                                                 effect->planted->kind ? effect->planted : NULL);
    return false;
}

/* A lower score must come of items that the plan spoke of, and a higher one of items that it left.
 */
static void judge_score(const Trial *trial, const Play *play, Promises *promises)
{
    const Forecast *forecast = trial->forecast;
    const Score *score = &play->inspection->score;
    unsigned lost = score->out_of - score->total;
    unsigned projected = forecast->score.out_of - forecast->score.total;
    if (lost == projected)
        return;
    promises->plan = PLAN_WARNED;
    const Statements *extra = lost > projected ? &play->audit.said : &forecast->projected;
    const Statements *other = lost > projected ? &forecast->projected : &play->audit.said;
    FOR_EACH (const Statement, item, extra->all) {
        if (item->saying != SAYS_FAULTY || is_listed(other, play->twin, item) ||
            is_listed(&play->inherited, play->twin, item) ||
            was_foreseen(trial, play->twin, item->rule, item->spot) ||
            is_foreseen_effect(trial, play, item) ||
            (lost < projected && has_items(trial->before, item->rule)) ||
            (item->of_a_run && forecast->doubts_runs))
            continue;
        note_broken(promises, BROKEN_PROJECTION, item->rule,
                    "the plan projects %s, and the twin then scores %s, %s %s at %s",
                    phrase_points(&forecast->score), phrase_points(score),
                    lost > projected ? "with" : "without", item->rule, item->label);
        return;
    }
}

static void judge_recovery(const Trial *trial, const Play *play, double GBps, Promises *promises)
{
    const Forecast *forecast = trial->forecast;
    const Estimate *range = &forecast->recovery.after;
    double low = range->GBps > 0 ? forecast->GBps * range->low / range->GBps : forecast->GBps;
    double high = range->GBps > 0 ? forecast->GBps * range->high / range->GBps : forecast->GBps;
    bool falls_short = GBps < PROMISED_SHARE * low;
    if (!falls_short && !(PROMISED_SHARE * GBps > high))
        return;
    promises->plan = PLAN_WARNED;
    if (forecast->doubts_hashing)
        return;
    if (falls_short ? !foresaw_sign_that_is_left(trial, play, NULL) &&
                          !(forecast->doubts_runs && has_unmodelled_fault(play->twin))
                    : !trial->something_was_hidden)
        note_broken(promises, BROKEN_PROJECTION, "bandwidth",
                    "the plan projects %.1f GB/s, and the twin's job then sustains %.1f",
                    forecast->GBps, GBps);
}

static void note_what_is_seen(Trial *trial, const Twin *twin)
{
    const TwinState *state = twin->state;
    for (PortId port = 0; port < state->size.ports; port++) {
        PortId far = links_peer(state, port);
        trial->port_was_seen[port] = far != NO_ID && state_owner(state, port)->reachable &&
                                     state_owner(state, far)->reachable;
    }
    for (NodeId node = 0; node < state->size.nodes; node++) {
        trial->node_was_seen[node] = state_node(state, node)->reachable;
        trial->something_was_hidden |= !trial->node_was_seen[node] && !design_is_whole(twin);
    }
}

static bool carry_out(Play *play, const Forecast *forecast, Promises *promises, GError **error)
{
    const TwinState *state = play->twin->state;
    g_autofree bool *ports = g_new(bool, state->size.ports);
    g_autofree bool *nodes = g_new(bool, state->size.nodes);
    g_auto(Statements) before = play->audit.said;
    play->audit.said = (Statements){0};
    Trial trial = {forecast, &before, ports, nodes, .something_was_hidden = has_hidden_fault(play)};
    note_what_is_seen(&trial, play->twin);
    const char *harm = technician_work(play->twin, forecast->work);
    if (harm)
        note_broken(promises, BROKEN_BY_HARM, "steps", "the plan does harm: %s", harm);
    promises->plan = PLAN_BORNE_OUT;
    jobs_renew_all(play->twin);
    double GBps = 0;
    if (!play_revisit(play, SOAK_DAYS, error) ||
        !play_sustained_GBps(play->twin, DAY_S, &GBps, error))
        return false;
    judge_score(&trial, play, promises);
    if (!play->scenario.jobs && state->job_count > 0 && !has_unnamed_gpu_host(play->twin))
        judge_recovery(&trial, play, GBps, promises);
    return true;
}

bool promises_judge(Play *play, Promises *promises, GError **error)
{
    *promises = (Promises){g_array_new(FALSE, FALSE, sizeof(Broken)), PLAN_EMPTY};
    inspection_estimate(play->inspection);
    g_auto(Forecast) forecast = {0};
    {
        g_auto(Projector) projector = {.inspection = play->inspection};
        const Planner *planner = projector_planner(&projector, error);
        if (!planner)
            return false;
        judge_bandwidth(play, planner, promises);
        Planner for_the_job = *planner; /* the twin's is an all-reduce, across racks too */
        for_the_job.collective = ALL_REDUCE;
        forecast = forecast_make(play, &for_the_job);
    }
    judge_ranges(&forecast.recovery, promises);
    return (play->inspection->score.result != RESULT_PASS || judge_pass(play, promises, error)) &&
           (forecast.work->len == 0 || carry_out(play, &forecast, promises, error));
}

void promises_clear(Promises *promises)
{
    g_clear_pointer(&promises->broken, g_array_unref);
}
