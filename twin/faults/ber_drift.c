#include "twin/faults/fault.h"
#include "twin/hardware/lanes.h"

static void set_penalty(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    if (event->repairs)
        port->penalty_db = (Ramp){0};
    else
        ramp_start(&port->penalty_db, state->now_s,
                   lanes_penalty_for(state, port, event->arguments[0], state->load),
                   (int64_t)event->arguments[1], ALL_LANES);
}

const FaultKind FAULT_BER_DRIFT = {
    .name = "ber-drift",
    .summary = "A receiver's eye closes, and its raw error ratio climbs",
    .found_as = "high-ber",
    .needs = SEEN_BER,
    .target = TARGET_LINK,
    .parameters = {{"ber", PARAMETER_NUMBER, 4e-5, 1e-12, 1e-2,
                    .help = "the raw error ratio that it reaches; the counters' mean lags behind"},
                   {"over", PARAMETER_DURATION, 5 * DAY_S, 0, 3650 * DAY_S,
                    .help = "how long that takes"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_SOURCE_REACHABLE,
    /* The loosest limit is 1e-5. */
    .range = {.days = 3, "ber", 4e-5, 2e-4, .more = ", over: 1d"},
    .apply = set_penalty,
};
