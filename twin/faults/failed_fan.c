#include "twin/faults/fault.h"

static void set_failed(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->failed_fans =
        event->repairs ? 0 : (uint8_t)event->arguments[0];
}

const FaultKind FAULT_FAILED_FAN = {
    .name = "failed-fan",
    .summary = "Fans fail, and the switch runs a little warmer",
    .found_as = "failed-fan",
    .needs = SEEN_CHASSIS,
    .target = TARGET_SWITCH,
    .parameters = {{"fans", PARAMETER_WHOLE, 1, 1, 6, .help = "how many"}},
    .repaired_by = BY_NEW_FAN,
    .shows_if = IF_REACHABLE,
    .apply = set_failed,
};
