#include "twin/faults/fault.h"

static bool aim(const Twin *twin, TwinEvent *event)
{
    return state_port(twin->state, event->targets[0])->best_speed > SPEED_SDR;
}

static void set_speed(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->lost_generations = !event->repairs;
}

const FaultKind FAULT_REDUCED_SPEED = {
    .name = "reduced-speed",
    .summary = "A port has its best speed disabled, and the link trains a generation lower",
    .found_as = "reduced-speed",
    .needs = SEEN_SPEEDS,
    .target = TARGET_LINK,
    .repaired_by = BY_LINK_WORK | BY_PORT_SETTINGS,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim,
    .apply = set_speed,
};
