#include "twin/faults/fault.h"

static void set_cut(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->cut = !event->repairs;
}

const FaultKind FAULT_DARK = {
    .name = "dark",
    .summary = "A cable passes no signal",
    .found_as = "dark",
    .needs = SEEN_WIRING,
    .target = TARGET_LINK,
    .repaired_by = BY_LINK_WORK,
    .shows_if = IF_CABLED | IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = 2 * DRAWN_SELDOM, .widespread = 0.1},
    .apply = set_cut,
};
