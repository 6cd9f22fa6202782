#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"

enum { LAST_LANE = 1 << (LANES - 1) };

static bool aim(const Twin *twin, TwinEvent *event)
{
    return state_port(twin->state, event->targets[0])->best_width == LANES;
}

static void strike(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->dead_lanes |= LAST_LANE;
}

static void repair(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->dead_lanes &= ~LAST_LANE;
    counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_HALF_WIDTH = {
    .name = "half-width",
    .summary = "One lane loses contact, and the link retrains at 2x",
    .found_as = "reduced-width",
    .target = TARGET_LINK,
    .repaired_by = BY_LINK_WORK,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim,
    .strike = strike,
    .repair = repair,
};
