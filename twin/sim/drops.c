/* In each physics step a link drops as often as its rate has earned, so that a scenario can sit
 * just under a rule's limit. The times are random: those of a Poisson process with that count.
 *
 * A drop is kept apart from the port's lasting state, and nothing is routed or solved again for it.
 * That is what makes a storm of millions cheap. */
#include "twin/sim/drops.h"

#include "models/base/noise.h"
#include "twin/hardware/errors.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/queue.h"
#include "twin/mad/managers.h"
#include "twin/traffic/jobs.h"

/* Assumed: how long a link takes to train. */
enum { LEAST_TRAINING_S = 5, MOST_TRAINING_S = 12, LONGEST_DROP_S = MOST_TRAINING_S + SWEEP_S };
static const double MEAN_DROP_S = (LEAST_TRAINING_S + MOST_TRAINING_S) / 2.0 + SWEEP_S;

/* Keeps a count that should be whole from falling just short. */
static const double ROUNDING = 1e-6;

enum { DROP_STREAM = 0x64726f70 };

static double draw(const TwinState *state, PortId id)
{
    uint64_t number = (uint64_t)id << 32 | state_port(state, id)->drops.draws++;
    return noise_unit(noise_key(state->seed ^ DROP_STREAM, number));
}

/* The first of so many times, in what the drops themselves leave of the step. */
static void await_drop(TwinState *state, PortId id)
{
    const TwinDrops *drops = &state_port(state, id)->drops;
    double room_s = (double)(drops->until_s - state->now_s - 1 - LONGEST_DROP_S);
    if (drops->left == 0 || room_s < 0) {
        queue_cancel(state, timer_of_link(state, id));
        return;
    }
    double free_s = fmax(room_s - (drops->left - 1) * (MEAN_DROP_S + 1), 0);
    double share = 1 - exp(log(draw(state, id)) / drops->left);
    queue_set(state, timer_of_link(state, id), state->now_s + 1 + (int64_t)(free_s * share));
}

bool drops_plan(TwinState *state, PortId id)
{
    TwinPort *port = state_port(state, id);
    TwinDrops *drops = &port->drops;
    bool keeps = port->width && port->module != NO_ID && id < port->cable;
    double per_s = keeps ? fmin(errors_drops_per_s(state, port), 1.0 / (LONGEST_DROP_S + 1)) : 0;
    if (per_s == 0 && drops->per_s == 0)
        return keeps && !state_port(state, port->cable)->steady;
    if (per_s != drops->per_s || state->now_s >= drops->until_s) {
        double earned = drops->per_s * (double)(state->now_s - drops->from_s);
        drops->owed = per_s > 0 ? drops->owed + earned : 0;
        drops->per_s = per_s;
        drops->from_s = state->now_s;
        drops->until_s = (state->now_s / PHYSICS_STEP_S + 1) * PHYSICS_STEP_S;
        drops->left = (uint32_t)fmax(
            drops->owed + per_s * (double)(drops->until_s - state->now_s) + ROUNDING, 0);
        if (port->drop == DROP_NONE)
            await_drop(state, id);
    }
    return true;
}

static void enter(TwinState *state, TwinPort *port, DropPhase phase)
{
    TwinPort *far = state_port(state, port->cable);
    port->drop = far->drop = phase;
    if (phase == DROP_NONE)
        return;
    manager_log_trap(state, port->node);
    manager_log_trap(state, far->node);
}

static void go_down(Twin *twin, PortId id)
{
    TwinState *state = twin->state;
    TwinPort *port = state_port(state, id);
    TwinPort *far = state_port(state, port->cable);
    port->drops.left--;
    port->drops.owed--;
    port->counters.link_downed++;
    far->counters.link_downed++;
    port->down_s = far->down_s = state->now_s;
    state->dropped_links++;
    enter(state, port, DROP_POLLING);
    jobs_feel_drop(twin, id);
    int64_t training_s =
        LEAST_TRAINING_S + (int64_t)(draw(state, id) * (MOST_TRAINING_S - LEAST_TRAINING_S + 1));
    queue_set(state, timer_of_link(state, id), state->now_s + training_s);
}

/* With no master, the link stays in Initialize, and that is a lasting change. */
static void end_drop(Twin *twin, PortId id)
{
    TwinState *state = twin->state;
    TwinPort *port = state_port(state, id);
    state->dropped_links--;
    enter(state, port, DROP_NONE);
    if (port->active && manager_brings_links_up(state)) {
        manager_log(state, LOG_SUBNET_UP, 0);
        jobs_feel_return(twin, id);
    } else if (port->active) {
        TwinPort *far = state_port(state, port->cable);
        port->active = far->active = false;
        state_node(state, port->node)->as_switch.ports_changed = true;
        state_node(state, far->node)->as_switch.ports_changed = true;
        manager_notice(state);
        queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
    }
    await_drop(state, id);
}

void drops_step(Twin *twin, PortId id)
{
    TwinState *state = twin->state;
    TwinPort *port = state_port(state, id);
    if (port->drop == DROP_INITIALIZE) {
        end_drop(twin, id);
    } else if (port->drop == DROP_POLLING) {
        enter(state, port, DROP_INITIALIZE);
        queue_set(state, timer_of_link(state, id), state->now_s + SWEEP_S);
    } else if (port->drops.left > 0 && port->width) {
        go_down(twin, id);
    } else {
        queue_cancel(state, timer_of_link(state, id));
    }
}
