#include "twin/faults/fault.h"

/* mlxlink is run on adapters, so it is that end of a host's link which is hit. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    if (state_owner(twin->state, event->targets[0])->kind != NODE_ADAPTER)
        event->targets[0] = twin->as_built->topology->ports[event->targets[0]].peer;
    return state_owner(twin->state, event->targets[0])->kind == NODE_ADAPTER;
}

static void set_verdict(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->poor_signal = !event->repairs;
}

const FaultKind FAULT_POOR_SIGNAL = {
    .name = "poor-signal",
    .summary = "An adapter's firmware finds its signal poor, before any counter shows that",
    .applies = ON_INFINIBAND,
    .found_as = "tool-alarm",
    .needs = SEEN_LINK_STATUS | SEEN_WIRING,
    .target = TARGET_LINK,
    .repaired_by = BY_CLEANING | BY_LINK_WORK,
    .shows_if = IF_LIVE_LINK | IF_SOURCE_REACHABLE,
    .aim = aim,
    .apply = set_verdict,
};
