#include "twin/faults/fault.h"

static void set_absent(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->off = !event->repairs;
}

const FaultKind FAULT_MISSING_SWITCH = {
    .name = "missing-switch",
    .summary = "A switch is out of its rack, and its cables hang loose",
    .found_as = "missing-switch",
    .needs = SEEN_WIRING,
    .target = TARGET_SWITCH,
    .silences = true,
    .repaired_by = BY_RESTORING_SWITCH,
    .shows_if = IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_absent,
};
