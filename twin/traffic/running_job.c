#include "twin/traffic/running_job.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

static const char *why_it_stands(const Twin *twin, const RunningJob *job)
{
    if (job->awaited == NO_ID)
        return job->why;
    const Topology *topology = twin->as_built->topology;
    PortId far = topology->ports[job->awaited].peer;
    const Position *positions = twin->layout->positions;
    bool far_is_lower = far != NO_ID && positions[topology->ports[far].node].tier <
                                            positions[topology->ports[job->awaited].node].tier;
    return words_intern("the link of %s is down",
                        topology_port_label(topology, far_is_lower ? far : job->awaited));
}

static PhaseKind standing_kind(const RunningJob *job)
{
    return job->state == JOB_OVER     ? PHASE_ENDED
           : job->state == JOB_QUEUED ? PHASE_WAITING
                                      : PHASE_STALLED;
}

static void add_phase(RunningJob *job, Phase phase)
{
    phase.from_s -= (double)job->order.at_s;
    phase.to_s -= (double)job->order.at_s;
    GArray *phases = job->phases;
    Phase *last = phases->len ? &g_array_index(phases, Phase, phases->len - 1) : NULL;
    if (last && last->kind == phase.kind &&
        (phase.kind == PHASE_RUNNING ? fabs(last->busbw_GBps / phase.busbw_GBps - 1) < 1e-6
                                     : last->limit == phase.limit))
        last->to_s = phase.to_s;
    else
        g_array_append_val(phases, phase);
}

static void add_running(const RunningJob *job, double span_s, JobTimeline *timeline)
{
    timeline->ran_s += span_s;
    timeline->operations += span_s * job->order.share / job->time_s;
    timeline->bus_GB += span_s * job->busbw_GBps;
    timeline->last_GBps = job->busbw_GBps;
    if (isnan(timeline->first_GBps))
        timeline->first_GBps = job->busbw_GBps;
}

void running_job_account(const Twin *twin, RunningJob *job, double now_s)
{
    double runs_from_s = MIN(job->clock->runs_from_s, now_s);
    if (job->phases && runs_from_s > job->accounted_s)
        add_phase(job, (Phase){standing_kind(job), job->accounted_s, runs_from_s, 0,
                               why_it_stands(twin, job)});
    job->accounted_s = MAX(job->accounted_s, now_s);
    if (runs_from_s == now_s)
        return;
    if (job->phases)
        add_phase(job, (Phase){PHASE_RUNNING, runs_from_s, now_s, job->busbw_GBps, job->limit});
    add_running(job, now_s - runs_from_s, &job->timeline);
    job->clock->ran_s += now_s - runs_from_s;
    job->clock->runs_from_s = now_s;
}

void running_job_set_clock(RunningJob *job, double now_s)
{
    job->clock->runs_from_s =
        job->state == JOB_STARTED && job->waits == 0 ? MAX(job->resumes_s, now_s) : INFINITY;
}

void running_job_retry(RunningJob *job, double since_s, double now_s)
{
    double retries = (double)((int64_t)((now_s - since_s) / RETRY_S) + 1);
    job->resumes_s = MAX(job->resumes_s, since_s + retries * RETRY_S);
}

void running_job_feel(const Twin *twin, RunningJob *job, PortId port, bool waits)
{
    double now_s = (double)twin->state->now_s;
    job->timeline.drops++;
    if (job->state != JOB_STARTED)
        return;
    running_job_account(twin, job, now_s);
    job->awaited = port;
    job->waits += waits;
    running_job_retry(job, now_s, now_s);
    running_job_set_clock(job, now_s);
}

/* Only a benchmark's account is brought up to now, so that looking changes no counter of a
 * scheduler's job. */
JobTimeline running_job_timeline(const Twin *twin, RunningJob *job)
{
    int64_t now_s = twin->state->now_s;
    if (job->phases)
        running_job_account(twin, job, (double)now_s);
    JobTimeline timeline = job->timeline;
    bool runs = job->clock->runs_from_s <= (double)now_s;
    if (runs)
        add_running(job, (double)now_s - job->clock->runs_from_s, &timeline);
    timeline.now = runs ? (Phase){PHASE_RUNNING, .busbw_GBps = job->busbw_GBps, .limit = job->limit}
                        : (Phase){standing_kind(job), .limit = why_it_stands(twin, job)};
    int64_t end_s = job->order.until_s == NEVER ? now_s : MIN(now_s, job->order.until_s);
    timeline.span_s = (double)MAX(end_s - job->order.at_s, 0);
    timeline.phases = job->phases;
    return timeline;
}
