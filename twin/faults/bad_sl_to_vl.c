#include "models/fabric/wire.h"
#include "twin/faults/fault.h"

static void toggle_lane(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->sl_to_vl ^= (uint64_t)VL_MANAGEMENT << 60;
}

const FaultKind FAULT_BAD_SL_TO_VL = {
    .name = "bad-sl-to-vl",
    .summary = "A device maps SL 0 to VL 15, which drops it",
    .applies = ON_INFINIBAND,
    .found_as = "sl-to-vl",
    .needs = SEEN_SL_TO_VL,
    .target = TARGET_DEVICE,
    .adds_up = true,
    .repaired_by = BY_MANAGER_SETTINGS,
    .shows_if = IF_REACHABLE,
    .apply = toggle_lane,
};
