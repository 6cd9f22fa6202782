#include "twin/sim/counters.h"
#include "twin/faults/fault.h"

static void strike(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->drops_per_day = (float)event->arguments[0];
}

static void repair(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->drops_per_day = 0;
    counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_FLAPPING = {
    .name = "flapping",
    .summary = "A loose contact drops the link again and again",
    .found_as = "flapping",
    .target = TARGET_LINK,
    .parameters = {{"per_day", PARAMETER_NUMBER, 3, 0, 4000, .help = "how often it drops"}},
    .strike = strike,
    .repair = repair,
};
