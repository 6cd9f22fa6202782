#include "twin/faults/fault.h"

/* The damage is done before FEC is added, so the line's error ratios know nothing of it. */
static void set_rate(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->error_rates.rcv_errors_per_s =
        event->repairs ? 0 : (float)(event->arguments[0] / HOUR_S);
}

const FaultKind FAULT_BAD_PACKETS = {
    .name = "bad-packets",
    .summary = "A port receives packets that were damaged inside the sender, over a clean line",
    .found_as = "link-errors",
    .needs = SEEN_COUNTERS,
    .target = TARGET_LINK,
    .parameters = {{"per_hour", PARAMETER_NUMBER, 2000, 0, 1e9, .help = "how many"}},
    .repaired_by = BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_SOURCE_REACHABLE | IF_COUNTERS_INTACT,
    /* The limit is 120 an hour, over up to 13 days. */
    .range = {.key = "per_hour", 3500, 9000, .dilutes = 13},
    .apply = set_rate,
};
