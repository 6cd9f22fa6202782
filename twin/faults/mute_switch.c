#include "twin/faults/fault.h"

static void set_mute(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->mute = !event->repairs;
    state->wiring_epoch++;
}

const FaultKind FAULT_MUTE_SWITCH = {
    .name = "mute-switch",
    .summary = "A switch carries data, and answers no management request",
    .found_as = "unreadable",
    .needs = SEEN_SILENCES,
    .target = TARGET_SWITCH,
    .silences = true,
    .repaired_by = BY_RESTORING_SWITCH,
    .shows_if = IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_mute,
};
