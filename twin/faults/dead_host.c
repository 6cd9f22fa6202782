#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"

/* One event for each of its adapters. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    const Host *host = &twin->layout->hosts[event->targets[0]];
    event->targets[0] = event->part < twin->layout->rails
                            ? layout_adapter_port(twin->layout, host->adapters[event->part])
                            : NO_ID;
    return event->targets[0] != NO_ID;
}

static void set_power(TwinState *state, const TwinEvent *event)
{
    NodeId adapter = state_port(state, event->targets[0])->node;
    state_node(state, adapter)->off = !event->repairs;
    if (event->repairs) {
        state_node(state, adapter)->booted_s = state->now_s;
        counters_clear_node(state, adapter);
    }
}

const FaultKind FAULT_DEAD_HOST = {
    .name = "dead-host",
    .summary = "A host loses power, and all its links go dark",
    .found_as = "dark",
    .needs = SEEN_WIRING,
    .target = TARGET_HOST,
    .parts = MAX_RAILS,
    .repaired_by = BY_LINK_WORK,
    .shows_if = IF_CABLED | IF_A_NEIGHBOUR_ANSWERS,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = set_power,
};
