#include "twin/sim/counters.h"
#include "twin/faults/fault.h"

/* The damage is done before FEC is added, so the line's error ratios know nothing of it. */
static void set_rate(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->error_rates.rcv_errors_per_s =
        event->repairs ? 0 : (float)(event->arguments[0] / HOUR_S);
    if (event->repairs)
        counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_BAD_PACKETS = {
    .name = "bad-packets",
    .summary = "A port receives packets that were damaged inside the sender, over a clean line",
    .found_as = "link-errors",
    .target = TARGET_LINK,
    .parameters = {{"per_hour", PARAMETER_NUMBER, 2000, 0, 1e9, .help = "how many"}},
    .strike = set_rate,
    .repair = set_rate,
};
