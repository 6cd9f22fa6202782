#include "twin/faults/fault.h"

static void set_rate(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->drops_per_day =
        event->repairs ? 0 : (float)event->arguments[0];
}

const FaultKind FAULT_FLAPPING = {
    .name = "flapping",
    .summary = "A loose contact drops the link again and again",
    .found_as = "flapping",
    .target = TARGET_LINK,
    .parameters = {{"per_day", PARAMETER_NUMBER, 3, 0, 4000, .help = "how often it drops"}},
    .repaired_by = BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE | IF_COUNTERS_INTACT,
    /* The limit is 4 drops. */
    .range = {.days = 2, "per_day", 5, 40},
    .apply = set_rate,
};
