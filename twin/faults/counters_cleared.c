#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"

static void clear(TwinState *state, const TwinEvent *event)
{
    if (!event->repairs)
        counters_clear_node(state, event->targets[0]);
}

const FaultKind FAULT_COUNTERS_CLEARED = {
    .name = "counters-cleared",
    .summary =
        "Somebody clears a device's counters just before the inspection; only time mends that",
    .found_as = "counters-cleared",
    .needs = SEEN_UPTIME | SEEN_BER | SEEN_CLEARINGS,
    .target = TARGET_DEVICE,
    .before_end_s = 2 * HOUR_S,
    .adds_up = true,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_REACHABLE,
    .apply = clear,
};
