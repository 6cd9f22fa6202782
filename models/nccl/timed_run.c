#include "models/nccl/timed_run.h"

#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"
#include "models/routing/compute.h"

/* NCCL_IB_RETRY_CNT. NCCL's manual gives the job's patience as its product with RETRY_S. */
enum { RETRIES = 7 };

/* How long static routes point at a dead trunk before the subnet manager has swept. */
enum { SWEEP_S = 10 };

/* The fabric during one stretch in which it does not change. */
typedef struct {
    Snapshot *snapshot;
    Tables *rerouted; /* NULL while the tables of the start hold */
    Network *network;
} Epoch;

/* A job during that stretch. */
typedef struct {
    Channels laid;
    double healthy_s; /* an operation, on a fabric that never blocks */
    double alone_s;
    double time_s;
    const char *limit;
} Pace;

static void epoch_open(Epoch *epoch, const TimedRun *run, double now_s)
{
    const JobFabric *fabric = run->fabric;
    *epoch = (Epoch){.snapshot = snapshot_copy(fabric->snapshot)};
    bool swept = false;
    for (const Incident *incident = run->incidents; incident < run->incidents + run->incident_count;
         incident++) {
        if (incident->at_s > now_s)
            continue;
        if (incident->down_s == 0) {
            unsigned width = snapshot_link_number(epoch->snapshot, FIELD_WIDTH, incident->port);
            snapshot_set_rate(epoch->snapshot, incident->port,
                              MAX((width ? width : USUAL_WIDTH) / 2, 1), SPEED_UNKNOWN);
        } else if (now_s < incident->at_s + incident->down_s) {
            swept |= now_s >= incident->at_s + SWEEP_S &&
                     topology_is_trunk(fabric->snapshot->topology, incident->port);
            topology_disconnect(epoch->snapshot->topology, incident->port);
        }
    }
    /* One lost trunk is enough to make ftree give way. */
    epoch->rerouted =
        fabric->tables && swept ? tables_compute(epoch->snapshot, ROUTING_MINHOP, false) : NULL;
    epoch->network = network_new(epoch->snapshot, fabric->layout, fabric->speed);
    network_follow_tables(epoch->network, epoch->rerouted ? epoch->rerouted : fabric->tables);
}

static void epoch_clear(Epoch *epoch)
{
    network_free(epoch->network);
    g_clear_pointer(&epoch->rerouted, tables_free);
    snapshot_unref(epoch->snapshot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Epoch, epoch_clear)

static Phase *last_phase(const Loop *loop)
{
    return loop->phases->len ? &g_array_index(loop->phases, Phase, loop->phases->len - 1) : NULL;
}

static bool is_in(const Loop *loop, PhaseKind kind)
{
    return last_phase(loop) && last_phase(loop)->kind == kind;
}

static Pace pace_alone(const Loop *loop, const Epoch *epoch)
{
    const Predictor *start = &loop->predictor;
    if (is_in(loop, PHASE_ENDED) || isinf(loop->chosen.time_s))
        return (Pace){.limit = supply_limit(start, &loop->chosen)};
    Settings settings = start->settings;
    settings.algorithm = loop->chosen.algorithm;
    settings.protocol = loop->chosen.protocol;
    Predictor now =
        supply_predictor(start->platform, settings, start->collective, loop->job, epoch->network);
    Predictor ideal = predictor_ideal(start->platform, settings, start->collective, start->nodes,
                                      start->gpus_per_node);
    now.nvlink_share = start->nvlink_share;
    now.straggle_s = start->straggle_s;
    now.weak_host = start->weak_host;
    now.late_host = start->late_host;
    Prediction prediction = predictor_at(&now, loop->bytes);
    return (Pace){
        channels_lay(loop->job, epoch->network, &settings, start->collective, settings.algorithm),
        predictor_at(&ideal, loop->bytes).time_s, prediction.time_s, prediction.time_s,
        supply_limit(&now, &prediction)};
}

static bool share_fabric(const TimedRun *run, Pace *paces, GError **error)
{
    const Traffic *sets[MOST_LOOPS];
    double times_s[MOST_LOOPS];
    size_t count = 0;
    for (unsigned i = 0; i < run->loop_count; i++)
        if (paces[i].laid.traffic) {
            sets[count] = paces[i].laid.traffic;
            times_s[count++] = paces[i].alone_s * CHANNELS_BYTES / run->loops[i].bytes;
        }
    if (count > 0 && !traffic_share(sets, count, times_s, error))
        return false;
    for (unsigned i = run->loop_count; i-- > 0;)
        if (paces[i].laid.traffic) {
            paces[i].time_s = times_s[--count] * run->loops[i].bytes / CHANNELS_BYTES;
            paces[i].limit = paces[i].time_s > 1.002 * paces[i].alone_s
                                 ? "links that it shares with another job"
                                 : paces[i].limit;
        }
    return true;
}

static void add_phase(Loop *loop, Phase phase)
{
    Phase *last = last_phase(loop);
    if (last && last->kind == phase.kind &&
        (phase.kind != PHASE_STALLED || last->limit == phase.limit) &&
        (phase.kind != PHASE_RUNNING || fabs(last->busbw_GBps / phase.busbw_GBps - 1) < 1e-6))
        last->to_s = phase.to_s;
    else if (phase.to_s > phase.from_s)
        g_array_append_val(loop->phases, phase);
}

static bool uses_link(const Job *job, const Topology *topology, PortId port)
{
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        for (unsigned i = 0; i < node->adapter_count; i++)
            if (node->adapters[i] == port || node->adapters[i] == topology->ports[port].peer)
                return true;
    return false;
}

/* What a job without a path waits for: of its own links the one that went down first, or else the
 * trunk that went down last. */
static const char *outage_of(const TimedRun *run, const Job *job, double now_s)
{
    const Topology *topology = run->fabric->snapshot->topology;
    const Incident *own = NULL;
    const Incident *trunk = NULL;
    for (const Incident *incident = run->incidents; incident < run->incidents + run->incident_count;
         incident++) {
        if (now_s < incident->at_s || now_s >= incident->at_s + incident->down_s)
            continue;
        if (topology_is_trunk(topology, incident->port))
            trunk = trunk && trunk->at_s > incident->at_s ? trunk : incident;
        else if (uses_link(job, topology, incident->port))
            own = own && own->at_s <= incident->at_s ? own : incident;
    }
    return own || trunk ? words_intern("the link of %s is down",
                                       topology_port_label(topology, (own ? own : trunk)->port))
                        : NULL;
}

/* Each connection counts its own retries, so a wait for another link starts afresh. */
static void stall(Loop *loop, double from_s, double to_s, const char *why)
{
    bool goes_on = is_in(loop, PHASE_STALLED) && last_phase(loop)->limit == why;
    double give_up_s = (goes_on ? last_phase(loop)->from_s : from_s) + RETRIES * RETRY_S;
    if (isinf(loop->chosen.time_s) || is_in(loop, PHASE_ENDED))
        give_up_s = from_s;
    else
        add_phase(loop, (Phase){PHASE_STALLED, from_s, MIN(to_s, give_up_s), 0, why});
    if (to_s > give_up_s)
        add_phase(loop, (Phase){PHASE_ENDED, give_up_s, to_s, 0, why});
}

/* A stalled job goes on at its next retry, and not as soon as the link is back. Returns when. */
static double resume(Loop *loop, double from_s, double to_s)
{
    if (!is_in(loop, PHASE_STALLED))
        return from_s;
    Phase *stalled = last_phase(loop);
    stalled->to_s =
        MIN(stalled->from_s + ceil((from_s - stalled->from_s) / RETRY_S - 1e-9) * RETRY_S, to_s);
    return stalled->to_s;
}

/* Back-pressure reaches every adapter of a job that the fabric holds back. */
static void count_waits(TimedRun *run, const Loop *loop, const Pace *pace, double span_s)
{
    bool held = pace->time_s > 1.002 * pace->alone_s ||
                traffic_closed_form(pace->laid.traffic).time_s * loop->bytes / CHANNELS_BYTES >
                    pace->healthy_s;
    for (const JobNode *node = loop->job->nodes;
         held && node < loop->job->nodes + loop->job->node_count; node++)
        for (unsigned i = 0; i < node->adapter_count; i++)
            if (traffic_load(pace->laid.traffic, node->adapters[i]) > 0)
                run->waited_s[node->adapters[i]] += span_s * (1 - pace->healthy_s / pace->time_s);
}

static void advance(TimedRun *run, Loop *loop, const Pace *pace, const Epoch *epoch, double from_s,
                    double to_s)
{
    if (!pace->laid.traffic) {
        const char *outage = outage_of(run, loop->job, from_s);
        stall(loop, from_s, to_s, outage && !isinf(loop->chosen.time_s) ? outage : pace->limit);
        return;
    }
    from_s = resume(loop, from_s, to_s);
    double operations = (to_s - from_s) / pace->time_s;
    if (operations <= 0)
        return;
    add_phase(loop,
              (Phase){PHASE_RUNNING, from_s, to_s,
                      supply_busbw_GBps(&loop->predictor, loop->bytes, pace->time_s), pace->limit});
    loop->operations += operations;
    network_add_sent(epoch->network, pace->laid.traffic, operations * loop->bytes / CHANNELS_BYTES,
                     run->sent_bytes);
    count_waits(run, loop, pace, to_s - from_s);
}

static bool run_epoch(TimedRun *run, double from_s, double to_s, GError **error)
{
    g_auto(Epoch) epoch;
    epoch_open(&epoch, run, from_s);
    Pace paces[MOST_LOOPS] = {0};
    for (unsigned i = 0; i < run->loop_count; i++)
        paces[i] = pace_alone(&run->loops[i], &epoch);
    bool solved = share_fabric(run, paces, error);
    for (unsigned i = 0; i < run->loop_count; i++) {
        if (solved)
            advance(run, &run->loops[i], &paces[i], &epoch, from_s, to_s);
        channels_clear(&paces[i].laid);
    }
    return solved;
}

static double next_change_s(const TimedRun *run, double now_s)
{
    double next_s = run->duration_s;
    for (const Incident *incident = run->incidents; incident < run->incidents + run->incident_count;
         incident++) {
        const double delays_s[] = {0, MIN(SWEEP_S, incident->down_s), incident->down_s};
        for (size_t i = 0; i < G_N_ELEMENTS(delays_s); i++)
            if (incident->at_s + delays_s[i] > now_s)
                next_s = MIN(next_s, incident->at_s + delays_s[i]);
    }
    return next_s;
}

bool timed_run_run(TimedRun *run, GError **error)
{
    uint32_t ports = run->fabric->snapshot->topology->port_count;
    run->sent_bytes = g_new0(double, ports);
    run->waited_s = g_new0(double, ports);
    for (Loop *loop = run->loops; loop < run->loops + run->loop_count; loop++) {
        loop->phases = g_array_new(FALSE, FALSE, sizeof(Phase));
        loop->chosen = predictor_at(&loop->predictor, loop->bytes);
    }
    double now_s = 0;
    while (now_s < run->duration_s) {
        double next_s = next_change_s(run, now_s);
        if (!run_epoch(run, now_s, next_s, error))
            return false;
        now_s = next_s;
    }
    return true;
}

void timed_run_clear(TimedRun *run)
{
    g_clear_pointer(&run->sent_bytes, g_free);
    g_clear_pointer(&run->waited_s, g_free);
    for (unsigned i = 0; i < run->loop_count; i++)
        g_clear_pointer(&run->loops[i].phases, g_array_unref);
}

double loop_drift(const Loop *loop)
{
    double first = NAN;
    double last = NAN;
    FOR_EACH (const Phase, phase, loop->phases) {
        last = phase->kind == PHASE_RUNNING ? phase->busbw_GBps : last;
        first = isnan(first) ? last : first;
    }
    return 1 - last / first;
}
