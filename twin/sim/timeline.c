/* The twin in time. SimGrid's clock runs in a child process and changes the shared state; at each
 * day's end it stands still while this process takes telemetry. */
#include "twin/twin.h"

#include "models/flow/child.h"
#include "models/flow/engine.h"
#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/links.h"
#include "twin/sm/manager.h"

typedef struct {
    Twin *twin;
    int64_t from_s;
    int64_t until_s;
    Evidence *evidence;
    Child *child;
} Advance;

static void apply_due_events(TwinState *state, bool lanes_changed)
{
    uint32_t first = state->next_event;
    for (; state->next_event < state->event_count; state->next_event++) {
        const TwinEvent *event = state_event(state, state->next_event);
        if (event->at_s > state->now_s)
            break;
        fault_apply(state, event);
    }
    if (state->next_event > first || lanes_changed) {
        links_train(state);
        /* Lanes wore out at some time in the step that has passed, so the manager has had time. */
        (state->next_event > first ? manager_notice : manager_notice_at_once)(state);
    }
}

static int64_t next_event_s(const TwinState *state)
{
    int64_t sweep_s = state->subnet.sweep_s == NEVER ? INT64_MAX : state->subnet.sweep_s;
    return state->next_event < state->event_count
               ? MIN(state_event(state, state->next_event)->at_s, sweep_s)
               : sweep_s;
}

/* The engine's clock starts at zero for each advance, which keeps it exact. */
static int64_t step(int64_t elapsed_s, void *context)
{
    Advance *advance = context;
    TwinState *state = advance->twin->state;
    int64_t now_s = advance->from_s + elapsed_s;
    bool ends = now_s == advance->until_s;
    bool samples = advance->evidence && elapsed_s > 0 && now_s % DAY_S == 0 && !ends;
    state_lock(state);
    /* Whole days are counted whether or not anyone looks, so that looking changes no sum. */
    counters_advance(state, now_s, ends || now_s % DAY_S == 0 || next_event_s(state) <= now_s);
    apply_due_events(state, links_watch(state));
    manager_sweep_if_due(advance->twin);
    state_unlock(state);
    if (samples)
        child_report(advance->child, (double)now_s);
    int64_t next_step_s = (now_s / PHYSICS_STEP_S + 1) * PHYSICS_STEP_S;
    return ends ? -1
                : MIN(MIN(next_step_s, next_event_s(state)), advance->until_s) - advance->from_s;
}

static void run_clock(Child *child, void *context)
{
    Advance *advance = context;
    advance->child = child;
    engine_run_clock(step, advance);
}

/* Evidence falls back on the last day that had a kind of reading. So a day is read whole if it is
 * the last, or if the next may lack something. */
static void take_telemetry(double now_s, void *context)
{
    Advance *advance = context;
    int64_t change_s = MIN(next_event_s(advance->twin->state), advance->until_s);
    bool whole =
        change_s <= (int64_t)now_s + DAY_S || evidence_needs_every_reading(advance->evidence);
    g_autoptr(Snapshot) snapshot =
        whole ? twin_telemetry(advance->twin) : twin_telemetry_for_history(advance->twin);
    (whole ? evidence_add : evidence_add_past)(advance->evidence, snapshot);
}

bool twin_advance(Twin *twin, int64_t duration_s, Evidence *evidence, GError **error)
{
    int64_t now_s = twin->state->now_s;
    Advance advance = {twin, now_s, now_s + duration_s, evidence, NULL};
    return child_run(run_clock, take_telemetry, &advance, error);
}
