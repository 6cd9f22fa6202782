#include "twin/hardware/lanes.h"
#include "twin/sim/counters.h"
#include "twin/faults/fault.h"
#include "twin/faults/select.h"

static void strike(TwinState *state, const TwinEvent *event)
{
    ramp_start(&state_port(state, event->targets[0])->attenuation_db, state->now_s,
               event->arguments[0], (int64_t)event->arguments[1], ALL_LANES);
}

static void repair(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->attenuation_db = (Ramp){0};
    counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_RX_POWER_DRIFT = {
    .name = "rx-power-drift",
    .summary = "An optic receives a little less light each day",
    .found_as = "rx-power-drift",
    .target = TARGET_RECEIVER,
    .parameters = {{"loss_db", PARAMETER_NUMBER, 2.5, 0, 30,
                    .help = "the light that is lost in the end"},
                   {"over", PARAMETER_DURATION, 30 * DAY_S, 0, 3650 * DAY_S,
                    .help = "how long that takes"}},
    .aim = select_optical,
    .strike = strike,
    .repair = repair,
};
