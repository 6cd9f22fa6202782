/* The twin in time: each timer of the queue goes off in turn. Nothing here depends on where the
 * clock stops, so one long advance and many short ones give the same state. */
#include "twin/twin.h"

#include "models/base/each.h"
#include "twin/faults/fault.h"
#include "twin/hardware/errors.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/queue.h"
#include "twin/sim/drops.h"
#include "twin/sm/manager.h"
#include "twin/traffic/jobs.h"

static void strike(const Twin *twin, uint32_t index)
{
    TwinState *state = twin->state;
    const TwinEvent *event = state_event(state, index);
    int64_t next_s = state->now_s + event->every_s;
    if (event->every_s && (event->last_s == NEVER || next_s < event->last_s))
        queue_set(state, timer_of_event(index), next_s);
    else
        queue_cancel(state, timer_of_event(index));
    fault_apply(state, event);
    if (event->repairs)
        fault_restore_others(twin, event);
    queue_set(state, timer_of(state, TIMER_TRAIN), state->now_s);
}

/* Nearly all ports are steady, and are looked at only when links have trained. */
static void update_every_port(Twin *twin, double warming_c)
{
    TwinState *state = twin->state;
    state->retrained = false;
    g_array_set_size(twin->unsteady, 0);
    for (PortId port = 0; port < state->size.ports; port++)
        errors_update(state, state_port(state, port), warming_c);
    for (PortId port = 0; port < state->size.ports; port++)
        if (drops_plan(state, port) || !state_port(state, port)->steady)
            g_array_append_val(twin->unsteady, port);
}

static void update_unsteady_ports(Twin *twin, double warming_c)
{
    TwinState *state = twin->state;
    bool retrains = false;
    bool slows = false;
    FOR_EACH_VALUE (PortId, id, twin->unsteady) {
        TwinPort *port = state_port(state, id);
        retrains |= !port->steady && links_watch(state, port, warming_c);
        slows |= !port->steady && errors_update(state, port, warming_c);
    }
    if (retrains) {
        links_train(state);
        /* Lanes wore out at some time in the step that has passed, so the manager has had time. */
        manager_notice_at_once(state);
        return;
    }
    FOR_EACH_VALUE (PortId, id, twin->unsteady)
        drops_plan(state, id);
    if (slows)
        queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
}

static void update_lanes(Twin *twin)
{
    TwinState *state = twin->state;
    int64_t step_s = state->now_s < state->settled_s ? HEAT_STEP_S : PHYSICS_STEP_S;
    queue_set(state, timer_of(state, TIMER_LANES), (state->now_s / step_s + 1) * step_s);
    double warming_c = lanes_warming_c(state, lanes_step_middle_s(state));
    (state->retrained ? update_every_port : update_unsteady_ports)(twin, warming_c);
}

static bool go_off(Twin *twin, Timer timer, GError **error)
{
    TwinState *state = twin->state;
    if (timer >= timer_of_link(state, 0)) {
        drops_step(twin, timer - timer_of_link(state, 0));
    } else if (timer < state->size.events) {
        strike(twin, timer);
    } else if (timer == timer_of(state, TIMER_TRAIN)) {
        queue_cancel(state, timer);
        links_train(state);
        manager_notice(state);
    } else if (timer == timer_of(state, TIMER_SWEEP)) {
        manager_sweep_if_due(twin);
    } else if (timer == timer_of(state, TIMER_REROUTE)) {
        manager_reroute(twin);
    } else if (timer == timer_of(state, TIMER_LANES)) {
        update_lanes(twin);
    } else {
        return jobs_solve(twin, error);
    }
    return true;
}

static bool run_until(Twin *twin, int64_t until_s, GError **error)
{
    TwinState *state = twin->state;
    bool well = true;
    state_lock(state);
    for (Timer timer = 0; well && queue_next(state, until_s, &timer);)
        well = go_off(twin, timer, error);
    state->now_s = well ? until_s : state->now_s;
    state_unlock(state);
    return well;
}

/* Evidence falls back on the last day that had a kind of reading. So a day is read whole if it is
 * the last, or if the next may lack something. */
static void take_telemetry(Twin *twin, int64_t until_s, Evidence *evidence)
{
    const TwinState *state = twin->state;
    int64_t change_s = until_s;
    for (uint32_t event = 0; event < state->event_count; event++)
        change_s = MIN(change_s, queue_due_s(state, timer_of_event(event)));
    bool whole = change_s <= state->now_s + DAY_S || evidence_needs_every_reading(evidence);
    g_autoptr(Snapshot) snapshot = whole ? twin_telemetry(twin) : twin_telemetry_for_history(twin);
    (whole ? evidence_add : evidence_add_past)(evidence, snapshot);
}

bool twin_advance(Twin *twin, int64_t duration_s, Evidence *evidence, GError **error)
{
    int64_t until_s = twin->state->now_s + duration_s;
    for (int64_t day_s = (twin->state->now_s / DAY_S + 1) * DAY_S; evidence && day_s < until_s;
         day_s += DAY_S) {
        if (!run_until(twin, day_s, error))
            return false;
        take_telemetry(twin, until_s, evidence);
    }
    return run_until(twin, until_s, error);
}

void twin_set_load(Twin *twin, double load, bool flooded)
{
    twin->state->load = (float)load;
    twin->state->flooded = flooded;
    queue_set(twin->state, timer_of(twin->state, TIMER_TRAIN), twin->state->now_s);
}
