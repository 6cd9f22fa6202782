#include "twin/traffic/flows.h"

#include "models/base/each.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/nccl/availability.h"
#include "models/nccl/supply.h"
#include "twin/hardware/counters.h"
#include "twin/traffic/impairments.h"
#include "twin/traffic/waits.h"

/* Less than this over another time is rounding. */
static const double NOTICEABLE = 1.002;

typedef struct {
    Channels laid;
    Predictor predictor;
    Prediction alone;
} Pace;

Predictor flows_predictor(const Twin *twin, const RunningJob *job, Settings settings,
                          Network *network)
{
    Predictor predictor = supply_predictor(&job->order.platform, settings, job->order.collective,
                                           &job->plan, network);
    impair_predictor(twin->state, network_topology(network), &job->plan, &predictor);
    return predictor;
}

/* A link that is not Active has no capacity, so laying the flows finds that obstacle. */
static const char *barred_host(const Snapshot *fabric, const RunningJob *job)
{
    for (const JobNode *node = job->plan.nodes; node < job->plan.nodes + job->plan.node_count;
         node++)
        for (unsigned i = 0; i < 2 * node->adapter_count; i++) {
            PortId port = job_node_port(node, i / 2, i % 2);
            Obstacle obstacle = topology_is_cabled(fabric->topology, port)
                                    ? job_obstacle_at(fabric, port, job->partition)
                                    : OBSTACLE_COUNT;
            if (obstacle != OBSTACLE_COUNT && obstacle != OBSTACLE_NOT_ACTIVE)
                return words_intern("%s has %s", node->name, OBSTACLE_WORDS[obstacle]);
        }
    return NULL;
}

static const char *pace_alone(const Twin *twin, const RunningJob *job, Network *network, Pace *pace)
{
    const char *barred = barred_host(twin->jobs->fabric, job);
    if (barred)
        return barred;
    Settings settings = job->order.settings;
    settings.algorithm = job->chosen.algorithm;
    settings.protocol = job->chosen.protocol;
    pace->predictor = flows_predictor(twin, job, settings, network);
    pace->alone = predictor_at(&pace->predictor, job->timeline.bytes);
    if (isinf(pace->alone.time_s))
        return supply_limit(&pace->predictor, &pace->alone);
    pace->laid = channels_lay(&job->plan, network, &job->order.platform, &settings,
                              job->order.collective, settings.algorithm);
    return NULL;
}

/* The share of its time that a job loses to a bottleneck in the fabric. */
static double waiting_share(const RunningJob *job, const Pace *pace)
{
    const Predictor *real = &pace->predictor;
    Predictor unblocked = predictor_healthy(real);
    bool by_fabric = job->time_s > NOTICEABLE * pace->alone.time_s ||
                     (pace->alone.bound == BOUND_FABRIC &&
                      !real->supplies[pace->alone.algorithm].short_of_adapters);
    double free_s = predictor_at(&unblocked, job->timeline.bytes).time_s + real->straggle_s;
    return by_fabric && job->time_s > NOTICEABLE * free_s ? 1 - free_s / job->time_s : 0;
}

static void use_ports(RunningJob *job, const Pace *pace, const Network *network)
{
    const Topology *topology = network_topology(network);
    g_autofree double *sent = g_new0(double, topology->port_count);
    double share = job->order.share;
    network_add_sent(network, pace->laid.traffic,
                     share * job->timeline.bytes / CHANNELS_BYTES / job->time_s, sent);
    bool reroutes = network_is_adaptive(network) || network_is_hashed(network);
    g_array_set_size(job->uses, 0);
    for (PortId port = 0; port < topology->port_count; port++) {
        PortId peer = topology->ports[port].peer;
        if (peer == NO_ID || sent[port] + sent[peer] == 0)
            continue;
        PortUse use = {port,
                       {.xmit_words = sent[port] / WORD_BYTES,
                        .rcv_words = sent[peer] / WORD_BYTES,
                        .vital = !reroutes || !topology_is_trunk(topology, port)}};
        g_array_append_val(job->uses, use);
    }
}

/* `waiting` is by job, and NaN for one that has no flows. */
static void add_waits(const Twin *twin, Network *network, bool warm, const double *waiting)
{
    g_autofree double *loads = NULL;
    for (unsigned i = 0; i < twin->jobs->all->len; i++) {
        RunningJob *job = &g_array_index(twin->jobs->all, RunningJob, i);
        if (isnan(waiting[i]) || !waits_are_possible(twin, job, waiting[i]))
            continue;
        loads = loads ? loads : waits_loads(twin, network);
        waits_add(twin, job, network, loads, warm, waiting[i]);
    }
}

/* Jobs are taken to communicate at the same moments, which is the worst case. */
bool flows_lay(const Twin *twin, Network *network, bool warm, const char **stopped, GError **error)
{
    GArray *all = twin->jobs->all;
    g_autofree Pace *paces = g_new0(Pace, all->len);
    g_autofree const Traffic **sets = g_new(const Traffic *, all->len);
    g_autofree double *times_s = g_new0(double, all->len);
    g_autofree double *waiting = g_new0(double, all->len);
    size_t count = 0;
    for (unsigned i = 0; i < all->len; i++) {
        const RunningJob *job = &g_array_index(all, RunningJob, i);
        if (job->state == JOB_STARTED || job->state == JOB_BLOCKED)
            stopped[i] = pace_alone(twin, job, network, &paces[i]);
        if (paces[i].laid.traffic) {
            sets[count] = paces[i].laid.traffic;
            times_s[count++] = paces[i].alone.time_s * CHANNELS_BYTES / job->timeline.bytes;
        }
    }
    bool shared = traffic_share(sets, count, times_s, error);
    for (unsigned i = all->len; i-- > 0;) {
        RunningJob *job = &g_array_index(all, RunningJob, i);
        Pace *pace = &paces[i];
        waiting[i] = NAN;
        if (!pace->laid.traffic)
            continue;
        job->time_s = times_s[--count] * job->timeline.bytes / CHANNELS_BYTES;
        job->busbw_GBps = supply_busbw_GBps(&pace->predictor, job->timeline.bytes, job->time_s);
        job->limit = job->time_s > NOTICEABLE * pace->alone.time_s
                         ? "links that it shares with another job"
                         : supply_limit(&pace->predictor, &pace->alone);
        use_ports(job, pace, network);
        waiting[i] = waiting_share(job, pace);
        channels_clear(&pace->laid);
    }
    add_waits(twin, network, warm, waiting);
    return shared;
}

bool flows_publish(const Twin *twin, GError **error)
{
    TwinState *state = twin->state;
    counters_settle_traffic(state);
    for (PortId port = 0; port < state->size.ports; port++)
        state_port(state, port)->first_flow = 0;
    uint32_t count = 0;
    for (unsigned i = 0; i < twin->jobs->all->len; i++)
        FOR_EACH (const PortUse, use, g_array_index(twin->jobs->all, RunningJob, i).uses) {
            if (count == state->size.flows)
                return error_set(error, "more than %d jobs share the twin's links",
                                 MOST_SHARING_JOBS);
            TwinPort *port = state_port(state, use->port);
            TwinFlow *flow = state_flow(state, ++count);
            *flow = use->flow;
            flow->job = i;
            flow->next = port->first_flow;
            port->first_flow = count;
        }
    return true;
}
