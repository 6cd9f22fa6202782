#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"

static void set_power(TwinState *state, const TwinEvent *event)
{
    TwinNode *node = state_node(state, event->targets[0]);
    node->off = !event->repairs;
    if (event->repairs) {
        node->booted_s = state->now_s;
        counters_clear_node(state, event->targets[0]);
    }
}

const FaultKind FAULT_DEAD_SWITCH = {
    .name = "dead-switch",
    .summary = "A switch loses power",
    .found_as = "missing-switch",
    .needs = SEEN_WIRING,
    .target = TARGET_SWITCH,
    .silences = true,
    .repaired_by = BY_RESTORING_SWITCH,
    .shows_if = IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_power,
};
