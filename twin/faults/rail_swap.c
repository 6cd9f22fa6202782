#include "twin/faults/fault.h"
#include "twin/hardware/links.h"

static bool aim(const Twin *twin, TwinEvent *event)
{
    const Layout *layout = twin->layout;
    const Host *host = &layout->hosts[event->targets[0]];
    for (size_t i = 0; i < 2; i++)
        event->targets[i] =
            layout_adapter_port(layout, host->adapters[(size_t)event->arguments[i]]);
    return event->targets[0] != NO_ID && event->targets[1] != NO_ID &&
           event->targets[0] != event->targets[1];
}

static void swap(TwinState *state, const TwinEvent *event)
{
    links_swap(state, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_RAIL_SWAP = {
    .name = "rail-swap",
    .summary = "Two of a host's cables are in each other's adapters",
    .found_as = "miswired",
    .target = TARGET_HOST,
    .parameters = {{"rails", PARAMETER_PAIR, 0, 0, MAX_RAILS - 1, .help = "the two rails"}},
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim,
    .strike = swap,
    .repair = swap,
};
