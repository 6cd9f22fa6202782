#include "twin/faults/fault.h"

/* Releases are numbered 31.2010, 31.2012 and so on; an adapter's 28.37, 28.39. */
enum { RELEASE_STEP = 2 };

static void set_release(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->firmware[1] +=
        event->repairs ? RELEASE_STEP : -RELEASE_STEP;
}

const FaultKind FAULT_FIRMWARE_DRIFT = {
    .name = "firmware-drift",
    .summary = "A switch runs the firmware release before the fleet's",
    .found_as = "firmware-drift",
    .needs = SEEN_FIRMWARE,
    .target = TARGET_SWITCH,
    .repaired_by = BY_FIRMWARE,
    .shows_if = IF_REACHABLE,
    .range = {.widespread = 0.25},
    .apply = set_release,
};

const FaultKind FAULT_ADAPTER_FIRMWARE_DRIFT = {
    .name = "adapter-firmware-drift",
    .summary = "An adapter runs the firmware release before the fleet's",
    .found_as = "adapter-firmware-drift",
    .needs = SEEN_ADAPTER_FIRMWARE,
    .target = TARGET_ADAPTER,
    .repaired_by = BY_FIRMWARE,
    .shows_if = IF_REACHABLE,
    .range = {.widespread = 0.25},
    .apply = set_release,
};
