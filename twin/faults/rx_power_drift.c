#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"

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
    .repaired_by = BY_CLEANING | BY_LINK_WORK,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    /* The limit is 1 dB, over 7 days. */
    .range = {.days = 9, "loss_db", 2.3, 2.7, .to_the_end = true},
    .aim = select_optical,
    .strike = strike,
    .repair = repair,
};
