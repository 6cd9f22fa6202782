#include "twin/faults/fault.h"

/* The event remembers the code to go back to. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    event->arguments[0] = state_port(twin->state, event->targets[0])->best_fec;
    return event->arguments[0] != FEC_NONE;
}

static void set_fec(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    Fec usual = (Fec)event->arguments[0];
    port->best_fec = event->repairs ? usual : usual > FEC_RS544 ? FEC_RS544 : FEC_NONE;
}

const FaultKind FAULT_WRONG_FEC = {
    .name = "wrong-fec",
    .summary = "A port is forced to a code without retransmission, or at EDR to none",
    .applies = ON_INFINIBAND,
    .found_as = "wrong-fec",
    .needs = SEEN_FEC,
    .target = TARGET_LINK,
    .repaired_by = BY_PORT_SETTINGS,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim,
    .apply = set_fec,
};
