#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/lanes.h"

static void set_attenuation(TwinState *state, const TwinEvent *event)
{
    Ramp *loss_db = &state_port(state, event->targets[0])->attenuation_db;
    if (event->repairs)
        *loss_db = (Ramp){0};
    else
        ramp_start(loss_db, state->now_s, event->arguments[0], (int64_t)event->arguments[1],
                   ALL_LANES);
}

const FaultKind FAULT_RX_POWER_DRIFT = {
    .name = "rx-power-drift",
    .summary = "An optic receives a little less light each day",
    .found_as = "rx-power-drift",
    .needs = SEEN_LIGHT | SEEN_HISTORY,
    .target = TARGET_RECEIVER,
    .parameters = {{"loss_db", PARAMETER_NUMBER, 2.5, 0, 30,
                    .help = "the light that is lost in the end"},
                   {"over", PARAMETER_DURATION, 30 * DAY_S, 0, 3650 * DAY_S,
                    .help = "how long that takes"}},
    .repaired_by = BY_CLEANING | BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    /* The limit is 1 dB, over 7 days. */
    .range = {.days = 9, "loss_db", 2.3, 2.7, .to_the_end = true},
    .aim = select_optical,
    .apply = set_attenuation,
};
