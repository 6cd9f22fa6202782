#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/lanes.h"

/* Far enough past the end of its life that no receiver can lock to it. */
static const double FINAL_WEAR = 1.5;

static void set_wear(TwinState *state, const TwinEvent *event)
{
    Ramp *wear = &state_port(state, event->targets[0])->laser_wear;
    if (event->repairs)
        *wear = (Ramp){0};
    else
        ramp_start(wear, state->now_s, FINAL_WEAR, (int64_t)event->arguments[1],
                   1U << (unsigned)event->arguments[0]);
}

const FaultKind FAULT_DYING_LANE = {
    .name = "dying-lane",
    .summary = "One laser wears out: its bias climbs, then its light fades, and the link retrains "
               "without it",
    .found_as = "weak-lane",
    .needs = SEEN_LIGHT,
    .target = TARGET_LINK,
    .parameters = {{"lane", PARAMETER_WHOLE, LANES - 1, 0, LANES - 1,
                    .help = "which one; without lane 0 there is no link"},
                   {"over", PARAMETER_DURATION, 20 * DAY_S, 0, 3650 * DAY_S,
                    .help = "how long it takes to die"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .repair_clears_link = true,
    .shows_if = IF_CABLED | IF_MODULE_ALIVE | IF_SOURCE_REACHABLE,
    /* It fades by 10 dB; the limit is 3. */
    .range = {.days = 2, .more = ", over: 1d"},
    .aim = select_optical,
    .apply = set_wear,
};
