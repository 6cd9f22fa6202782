#include "twin/faults/fault.h"

static bool aim(const Twin *twin, TwinEvent *event G_GNUC_UNUSED)
{
    return twin->state->subnet.configured != ROUTING_MINHOP;
}

static void set_roots(TwinState *state, const TwinEvent *event)
{
    state->subnet.roots_wrong = !event->repairs;
}

const FaultKind FAULT_ROUTING_FALLBACK = {
    .name = "routing-fallback",
    .summary = "The root GUID file names no switch that is there, and routing falls back to minhop",
    .applies = ON_INFINIBAND,
    .found_as = "routing-fallback",
    .needs = SEEN_MANAGER_FILES,
    .target = TARGET_SITE,
    .repaired_by = BY_MANAGER_SETTINGS,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = set_roots,
};
