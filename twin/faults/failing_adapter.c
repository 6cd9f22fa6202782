#include "twin/faults/fault.h"

/* A fault of links, since that is what a job's log names. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    if (state_owner(twin->state, event->targets[0])->kind != NODE_ADAPTER)
        event->targets[0] = twin->as_built->topology->ports[event->targets[0]].peer;
    return twin->layout->positions[state_port(twin->state, event->targets[0])->node].rail !=
               NO_RAIL &&
           state_owner(twin->state, event->targets[0])->kind == NODE_ADAPTER;
}

static void set_failing(TwinState *state, const TwinEvent *event)
{
    state_owner(state, event->targets[0])->host.failed_sends = event->repairs ? 0 : 1;
}

const FaultKind FAULT_FAILING_ADAPTER = {
    .name = "failing-adapter",
    .summary = "An adapter's link is sound, and every job's transfers through it end in an error",
    .found_as = "tool-alarm",
    .needs = SEEN_TEST_RUN,
    .target = TARGET_LINK,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_LIVE_LINK | IF_IN_A_JOB,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = set_failing,
};
