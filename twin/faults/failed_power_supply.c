#include "twin/faults/fault.h"

static void set_failed(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->failed_power_supplies = !event->repairs;
}

const FaultKind FAULT_FAILED_POWER_SUPPLY = {
    .name = "failed-power-supply",
    .summary = "One of a switch's two power supplies fails",
    .found_as = "failed-power-supply",
    .needs = SEEN_CHASSIS,
    .target = TARGET_SWITCH,
    .repaired_by = BY_NEW_POWER_SUPPLY,
    .shows_if = IF_REACHABLE,
    .apply = set_failed,
};
