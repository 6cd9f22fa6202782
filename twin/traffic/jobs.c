/* The life of jobs: they start, are blocked, die, and start again with a new plan. */
#include "twin/traffic/jobs.h"
#include "twin/telemetry/gpus.h"

#include "models/base/each.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "models/nccl/availability.h"
#include "models/nccl/supply.h"
#include "twin/hardware/queue.h"
#include "twin/sm/manager.h"
#include "twin/traffic/digest.h"
#include "twin/traffic/flows.h"
#include "twin/traffic/impairments.h"

/* Both are assumed: from a job's death until its scheduler has it running again, and how long a job
 * takes to heat its adapters. */
enum { RESTART_S = 5 * MINUTE_S, WARM_S = 10 * MINUTE_S };

static const double PATIENCE_S = RETRIES * RETRY_S;

static void job_free_parts(gpointer data)
{
    RunningJob *job = data;
    job_clear(&job->plan);
    g_array_unref(job->uses);
    g_clear_pointer(&job->phases, g_array_unref);
    g_clear_pointer(&job->order.hosts, g_array_unref);
}

void jobs_free(TwinJobs *jobs)
{
    g_array_unref(jobs->all);
    snapshot_unref(jobs->fabric);
    g_free(jobs);
}

static TwinJobs *jobs_new(const Twin *twin)
{
    TwinJobs *jobs = g_new(TwinJobs, 1);
    *jobs =
        (TwinJobs){g_array_new(FALSE, FALSE, sizeof(RunningJob)), twin_snapshot_for_jobs(twin), 0};
    g_array_set_clear_func(jobs->all, job_free_parts);
    return jobs;
}

unsigned jobs_submit(Twin *twin, const JobOrder *order)
{
    TwinState *state = twin->state;
    twin->jobs = twin->jobs ? twin->jobs : jobs_new(twin);
    g_assert(state->job_count < state->size.jobs);
    RunningJob job = {.order = *order,
                      .clock = state_job(state, state->job_count),
                      .starts_s = order->at_s,
                      .renews_s = NEVER,
                      .uses = g_array_new(FALSE, FALSE, sizeof(PortUse)),
                      .awaited = NO_ID,
                      .why = "its time has not come",
                      .accounted_s = (double)order->at_s,
                      .timeline = {order->name, order->collective, ALGORITHM_ANY,
                                   .bytes = order->bytes, .first_GBps = NAN, .last_GBps = NAN}};
    job.order.hosts = order->hosts ? g_array_copy(order->hosts) : NULL;
    job.order.benchmark = NULL;
    if (order->benchmark) {
        job.plan = *order->benchmark;
        job.plan.nodes = g_memdup2(job.plan.nodes, job.plan.node_count * sizeof(JobNode));
        job.phases = g_array_new(FALSE, FALSE, sizeof(Phase));
    }
    *job.clock = (TwinJobClock){.runs_from_s = INFINITY};
    g_array_append_val(twin->jobs->all, job);
    queue_hasten(state, timer_of(state, TIMER_JOBS), order->at_s);
    return state->job_count++;
}

void jobs_end_all(Twin *twin)
{
    TwinState *state = twin->state;
    FOR_EACH (RunningJob, job, or_empty(twin->jobs ? twin->jobs->all : NULL))
        if (job->order.until_s == NEVER || job->order.until_s > state->now_s)
            job->order.until_s = state->now_s;
    queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
}

void jobs_renew_all(Twin *twin)
{
    FOR_EACH (RunningJob, job, or_empty(twin->jobs ? twin->jobs->all : NULL))
        job->renews_s =
            job->state == JOB_STARTED && !job->phases ? twin->state->now_s : job->renews_s;
    queue_set(twin->state, timer_of(twin->state, TIMER_JOBS), twin->state->now_s);
}

static RunningJob *job_at(const Twin *twin, unsigned index)
{
    return &g_array_index(twin->jobs->all, RunningJob, index);
}

void jobs_feel_drop(Twin *twin, PortId port)
{
    FOR_EACH_FLOW (flow, twin->state, state_port(twin->state, port))
        running_job_feel(twin, job_at(twin, flow->job), port, flow->vital);
}

void jobs_feel_return(Twin *twin, PortId port)
{
    const TwinPort *self = state_port(twin->state, port);
    double now_s = (double)twin->state->now_s;
    FOR_EACH_FLOW (flow, twin->state, self) {
        RunningJob *job = job_at(twin, flow->job);
        if (!flow->vital || job->waits == 0)
            continue;
        job->waits--;
        running_job_retry(job, (double)self->down_s, now_s);
        running_job_set_clock(job, now_s);
    }
}

JobTimeline jobs_timeline(const Twin *twin, unsigned index)
{
    return running_job_timeline(twin, job_at(twin, index));
}

static bool is_benchmark(const RunningJob *job)
{
    return job->phases != NULL;
}

static bool has_started(const RunningJob *job)
{
    return job->state == JOB_STARTED || job->state == JOB_BLOCKED;
}

static void stop(RunningJob *job, JobState state)
{
    job->state = state;
    job->renews_s = NEVER;
    g_array_set_size(job->uses, 0);
}

/* Ends the job if its time or its retries have run out. True if it has a use for the fabric now. */
static bool settle(const Twin *twin, RunningJob *job)
{
    int64_t now_s = twin->state->now_s;
    double gives_up_s = job->blocked_s + PATIENCE_S;
    if (job->state == JOB_BLOCKED && gives_up_s <= (double)now_s) {
        running_job_account(twin, job, gives_up_s);
        stop(job, is_benchmark(job) ? JOB_OVER : JOB_QUEUED);
        job->timeline.deaths++;
        job->starts_s = (int64_t)gives_up_s + RESTART_S;
    }
    running_job_account(twin, job, (double)now_s);
    if (job->state != JOB_OVER && job->order.until_s != NEVER && job->order.until_s <= now_s) {
        stop(job, JOB_OVER);
        job->awaited = NO_ID;
        job->why = "its time is up";
    }
    if (job->state == JOB_STARTED && job->renews_s != NEVER && job->renews_s <= now_s)
        stop(job, JOB_QUEUED);
    FOR_EACH (const PortUse, use, job->uses) {
        const TwinPort *port = state_port(twin->state, use->port);
        PortId far = twin->jobs->fabric->topology->ports[use->port].peer;
        if (port->bounced && use->port < far)
            running_job_feel(twin, job, use->port, false);
    }
    return has_started(job) || (job->state == JOB_QUEUED && job->starts_s <= now_s);
}

/* The plan that a scheduler would make now. It has no nodes, and `why` says why, if there is none.
 */
static Job schedule(const Twin *twin, const RunningJob *job, const char **why)
{
    const Snapshot *fabric = twin->jobs->fabric;
    g_autoptr(GArray) available = job_available_hosts(fabric, twin->layout, job->partition, NULL);
    const GArray *hosts = job->order.hosts ? job->order.hosts : available;
    g_autofree bool *can = g_new0(bool, twin->layout->host_count + 1);
    FOR_EACH_VALUE (uint32_t, host, available)
        can[host] = true;
    bool managed = manager_was_found(twin->state) || twin->state->subnet.tables_by_sets;
    *why = !managed         ? "no subnet manager runs"
           : hosts->len < 2 ? "fewer than two hosts can take part"
                            : NULL;
    FOR_EACH_VALUE (uint32_t, host, hosts)
        if (!*why && !can[host])
            *why = words_intern("%s cannot take part", twin->layout->hosts[host].name);
    const char *outcast = *why ? NULL : twin_imex_outcast(twin, hosts);
    if (outcast)
        *why = words_intern("IMEX does not join %s to the rest of its rack", outcast);
    twin_settle_racks(twin);
    return *why ? (Job){0}
                : job_on_hosts(fabric, twin->layout, hosts, hosts->len, job->order.gpus_per_node);
}

static void start(const Twin *twin, RunningJob *job, Network *network)
{
    const char *why = NULL;
    job->partition = job->order.partition ? job->order.partition
                                          : job_partition(twin->jobs->fabric, twin->layout);
    if (!is_benchmark(job)) {
        job_clear(&job->plan);
        job->plan = schedule(twin, job, &why);
    }
    if (!why) {
        Predictor predictor = flows_predictor(twin, job, job->order.settings, network);
        job->chosen = predictor_at(&predictor, job->order.bytes);
        job->timeline.gpus = job_ranks(&job->plan);
        job->timeline.algorithm = job->chosen.algorithm;
        why = isinf(job->chosen.time_s) ? supply_limit(&predictor, &job->chosen) : NULL;
    }
    job->awaited = NO_ID;
    job->why = why;
    job->starts_s = twin->state->now_s;
    job->state = !why ? JOB_STARTED : is_benchmark(job) ? JOB_OVER : JOB_QUEUED;
}

static double plan_gbps(const Job *plan)
{
    double gbps = 0;
    for (const JobNode *node = plan->nodes; node < plan->nodes + plan->node_count; node++)
        for (unsigned i = 0; i < node->adapter_count; i++)
            gbps += node->gbps[i];
    return gbps;
}

/* No real job runs for ever. One whose plan is out of date gives way to the next at midnight. */
static void plan_renewal(const Twin *twin, RunningJob *job)
{
    const char *why = NULL;
    g_auto(Job) fresh = schedule(twin, job, &why);
    bool differs = !why && plan_gbps(&fresh) != plan_gbps(&job->plan);
    job->renews_s = differs ? (twin->state->now_s / DAY_S + 1) * DAY_S : NEVER;
}

/* Each connection counts its own retries, so the link that has been out longest decides. */
static void follow_links(const Twin *twin, RunningJob *job, const char *stopped)
{
    double now_s = (double)twin->state->now_s;
    bool was_blocked = job->state == JOB_BLOCKED;
    PortId lost = NO_ID;
    double since_s = was_blocked && job->awaited == NO_ID ? job->blocked_s : now_s;
    job->waits = 0;
    FOR_EACH (const PortUse, use, job->uses) {
        const TwinPort *port = state_port(twin->state, use->port);
        job->waits += use->flow.vital && port->drop != DROP_NONE && use->port < port->cable;
        if (use->flow.vital && !port->active && (lost == NO_ID || (double)port->down_s < since_s)) {
            lost = use->port;
            since_s = (double)port->down_s;
        }
    }
    if (was_blocked && (!stopped || since_s != job->blocked_s))
        running_job_retry(job, job->blocked_s, now_s);
    job->state = stopped ? JOB_BLOCKED : JOB_STARTED;
    if (stopped) {
        job->blocked_s = since_s;
        job->awaited = lost;
        job->why = stopped;
    }
}

static bool is_warm(const Twin *twin)
{
    bool warm = false;
    FOR_EACH (const RunningJob, job, twin->jobs->all)
        warm |= has_started(job) && job->starts_s + WARM_S <= twin->state->now_s;
    return warm && impair_has_hot_adapters(twin->state);
}

/* A digest of the fabric as it is, and of the jobs' states. */
static uint64_t situation(const Twin *twin, uint64_t fabric)
{
    uint64_t key = noise_key(fabric, is_warm(twin));
    FOR_EACH (const RunningJob, job, twin->jobs->all)
        key = noise_key(key, job->state << 1 | (job->starts_s <= twin->state->now_s));
    return key;
}

static bool solve_on_fabric(Twin *twin, GError **error)
{
    TwinState *state = twin->state;
    GArray *all = twin->jobs->all;
    twin_read_for_jobs(twin, twin->jobs->fabric);
    g_autoptr(Tables) tables = manager_routes_statically(state) ? manager_tables(twin) : NULL;
    g_autoptr(Network) network = network_new(twin->jobs->fabric, twin->layout, SPEED_NDR);
    network_follow_tables(network, tables);
    network_hash_flows(network, state->ecmp);
    impair_network(state, is_warm(twin), network);
    FOR_EACH (RunningJob, job, all) {
        if (job->state == JOB_QUEUED && job->starts_s <= state->now_s)
            start(twin, job, network);
        else if (has_started(job) && !is_benchmark(job))
            plan_renewal(twin, job);
    }
    g_autofree const char **stopped = g_new0(const char *, all->len);
    if (!flows_lay(twin, network, is_warm(twin), stopped, error))
        return false;
    for (unsigned i = 0; i < all->len; i++)
        if (has_started(&g_array_index(all, RunningJob, i)))
            follow_links(twin, &g_array_index(all, RunningJob, i), stopped[i]);
    return true;
}

static void await_next_change(const Twin *twin, const RunningJob *job, bool heats)
{
    TwinState *state = twin->state;
    const int64_t times_s[] = {
        job->state == JOB_OVER ? NEVER : job->order.until_s,
        job->state == JOB_QUEUED ? job->starts_s : NEVER,
        job->state == JOB_BLOCKED
            ? MAX((int64_t)ceil(job->blocked_s + PATIENCE_S), state->now_s + 1)
            : NEVER,
        job->renews_s, has_started(job) && heats ? job->starts_s + WARM_S : NEVER};
    for (size_t i = 0; i < G_N_ELEMENTS(times_s); i++)
        if (times_s[i] > state->now_s)
            queue_hasten(state, timer_of(state, TIMER_JOBS), times_s[i]);
}

bool jobs_solve(Twin *twin, GError **error)
{
    TwinState *state = twin->state;
    bool live = false;
    GArray *all = twin->jobs ? twin->jobs->all : NULL;
    FOR_EACH (RunningJob, job, or_empty(all))
        live |= settle(twin, job);
    for (PortId port = 0; port < state->size.ports; port++)
        state_port(state, port)->bounced = false;
    /* Most faults change nothing that a job depends on. A real manager may rewrite tables unseen.
     */
    uint64_t fabric = all ? digest_of_fabric(state) : 0;
    bool known =
        !all || (twin->jobs->solved == situation(twin, fabric) && !state->subnet.tables_by_sets);
    bool solved = known || ((!live || solve_on_fabric(twin, error)) && flows_publish(twin, error));
    if (!known)
        twin->jobs->solved = situation(twin, fabric);
    queue_cancel(state, timer_of(state, TIMER_JOBS));
    bool heats = impair_has_hot_adapters(state);
    FOR_EACH (RunningJob, job, or_empty(all)) {
        running_job_set_clock(job, (double)state->now_s);
        await_next_change(twin, job, heats);
    }
    return solved;
}
