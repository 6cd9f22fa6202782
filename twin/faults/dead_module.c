#include "twin/faults/fault.h"

static void set_dead(TwinState *state, const TwinEvent *event)
{
    state_module(state, state_port(state, event->targets[0]))->dead = !event->repairs;
}

const FaultKind FAULT_DEAD_MODULE = {
    .name = "dead-module",
    .summary = "A module dies, and takes every link that it serves with it",
    .found_as = "dark",
    .needs = SEEN_WIRING,
    .target = TARGET_MODULE,
    .repaired_by = BY_OWN_NEW_MODULE,
    .shows_if = IF_CABLED | IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_dead,
};
