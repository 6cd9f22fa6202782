#include "twin/sim/counters.h"
#include "twin/faults/fault.h"

static bool aim(const Twin *twin, TwinEvent *event)
{
    return state_port(twin->state, event->targets[0])->best_speed > SPEED_SDR;
}

static void set_speed(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->lost_generations = !event->repairs;
    if (event->repairs)
        counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_REDUCED_SPEED = {
    .name = "reduced-speed",
    .summary = "A port has its best speed disabled, and the link trains a generation lower",
    .found_as = "reduced-speed",
    .target = TARGET_LINK,
    .aim = aim,
    .strike = set_speed,
    .repair = set_speed,
};
