#include "twin/faults/fault.h"

/* `bench --slow` sets the first argument for a link that is at 2x already, to leave it one lane. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    unsigned width = state_port(twin->state, event->targets[0])->best_width;
    return width == USUAL_WIDTH || (event->arguments[0] > 0 && width > 1);
}

static void set_last_lane(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    unsigned last = 1U << (event->arguments[0] > 0 ? 1 : port->best_width - 1);
    port->dead_lanes = event->repairs ? port->dead_lanes & ~last : port->dead_lanes | last;
}

const FaultKind FAULT_HALF_WIDTH = {
    .name = "half-width",
    .summary = "One lane loses contact, and the link retrains at 2x",
    .found_as = "reduced-width",
    .needs = SEEN_WIRING,
    .target = TARGET_LINK,
    .repaired_by = BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim,
    .apply = set_last_lane,
};
