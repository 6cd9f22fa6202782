#include "twin/faults/fault.h"

/* The event remembers the engine to go back to. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    event->arguments[0] = twin->state->subnet.configured;
    return twin->state->subnet.configured != ROUTING_MINHOP && !twin->state->ecmp;
}

static void set_engine(TwinState *state, const TwinEvent *event)
{
    if (state_is_ethernet(state))
        state->ecmp = !event->repairs;
    else
        state->subnet.configured = event->repairs ? (Routing)event->arguments[0] : ROUTING_MINHOP;
}

const FaultKind FAULT_STATIC_ROUTING = {
    .name = "static-routing",
    .summary = "Routes are by minhop, or on Ethernet by ECMP, whatever the papers claim",
    .found_as = "routing-not-as-claimed",
    .needs = SEEN_MANAGER_FILES | SEEN_CLAIMS,
    .target = TARGET_SITE,
    .repaired_by = BY_MANAGER_SETTINGS,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = set_engine,
};
