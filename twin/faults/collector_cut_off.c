#include "twin/faults/fault.h"

/* The tools stay on that host, as a script that is run there would. */
static void shut_port(TwinState *state, const TwinEvent *event)
{
    state_port(state, state->management_port)->disabled = !event->repairs;
    state->management_fixed = !event->repairs;
}

const FaultKind FAULT_COLLECTOR_CUT_OFF = {
    .name = "collector-cut-off",
    .summary = "The port of the host on which the tools run is disabled",
    .applies = ON_INFINIBAND,
    .found_as = "dark",
    .needs = SEEN_WIRING,
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM / 2},
    .apply = shut_port,
};
