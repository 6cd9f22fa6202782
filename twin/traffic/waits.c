#include "twin/traffic/waits.h"

#include "models/nccl/channels.h"
#include "models/routing/back_pressure.h"
#include "twin/traffic/impairments.h"

/* Links that are this near to the fullest are bottlenecks too. */
static const double AS_FULL = 0.98;

double *waits_loads(const Twin *twin, const Network *network)
{
    double *loads = g_new0(double, twin->state->size.ports);
    FOR_EACH (const RunningJob, job, twin->jobs->all)
        FOR_EACH (const PortUse, use, job->uses)
            if (use->flow.xmit_words > 0 && network_capacity(network, use->port) > 0)
                loads[use->port] += use->flow.xmit_words * WORD_BYTES / job->order.share /
                                    network_capacity(network, use->port);
    return loads;
}

/* Chunks from several senders collide at a link that is this full, though it has room for them all.
 * On the packet engine, the adapters of a tree then wait for about this share of the time. */
static const double NEARLY_FULL = 0.85;
static const double COLLIDING_SHARE = 0.02;

/* With congestion control they wait only until the senders have slowed down. */
static const double CONTROLLED_SHARE = 0.01;

static bool has_collisions(const TwinState *state, const RunningJob *job)
{
    Algorithm algorithm = job->chosen.algorithm;
    return !state->queues.control.on && !state_is_ethernet(state) &&
           (algorithm == ALGORITHM_TREE || algorithm == ALGORITHM_NVLS_TREE ||
            algorithm == ALGORITHM_SEND);
}

bool waits_are_possible(const Twin *twin, const RunningJob *job, double share)
{
    return share > 0 || has_collisions(twin->state, job);
}

static GArray *legs_of(const RunningJob *job, Network *network)
{
    GArray *legs = g_array_new(FALSE, FALSE, sizeof(Leg));
    network_log_legs(network, legs);
    Channels laid = channels_lay(&job->plan, network, &job->order.platform, &job->order.settings,
                                 job->order.collective, job->chosen.algorithm);
    channels_clear(&laid);
    network_log_legs(network, NULL);
    return legs;
}

/* A full port is sending, and does not wait. One that is short of credits waits itself, and marks
 * no packets, so congestion control does not help the ports behind it. */
void waits_add(const Twin *twin, RunningJob *job, Network *network, const double *loads, bool warm,
               double share)
{
    const TwinState *state = twin->state;
    g_autofree bool *roots = g_new0(bool, state->size.ports);
    double fullest = 0;
    bool any_starved = false;
    FOR_EACH (const PortUse, use, job->uses)
        fullest = use->flow.xmit_words > 0 ? fmax(fullest, loads[use->port]) : fullest;
    if (share == 0 && fullest < NEARLY_FULL)
        return;
    share = share > 0 ? share : COLLIDING_SHARE;
    FOR_EACH (PortUse, use, job->uses) {
        if (use->flow.xmit_words == 0 || loads[use->port] < AS_FULL * fullest)
            continue;
        bool starved = impairment_starves(impairment_of(state, state_port(state, use->port), warm));
        use->flow.xmit_wait = starved ? job->order.share * share / WAIT_TICK_S : 0;
        any_starved |= starved;
        roots[use->port] = true;
    }
    /* An Ethernet switch's pool holds all that NCCL's windows let it be sent, so a full link alone
     * pauses nothing. */
    if (state_is_ethernet(state) && !any_starved)
        return;
    if (state->queues.control.on && !any_starved)
        share = fmin(share, CONTROLLED_SHARE);
    g_autoptr(GArray) legs = legs_of(job, network);
    g_autofree bool *waits = back_pressure(network, twin->jobs->fabric, legs, roots);
    FOR_EACH (PortUse, use, job->uses)
        if (waits[use->port] && !roots[use->port] && use->flow.xmit_words > 0)
            use->flow.xmit_wait = job->order.share * share / WAIT_TICK_S;
}
