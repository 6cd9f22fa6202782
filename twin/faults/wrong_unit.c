#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/links.h"

static bool is_elsewhere(const Twin *twin, uint32_t host, uint32_t other)
{
    const Host *hosts = twin->layout->hosts;
    return hosts[other].compute && hosts[other].unit != hosts[host].unit;
}

/* Each part is one rail. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    const Layout *layout = twin->layout;
    if (!select_partner(twin, event, layout->host_count, is_elsewhere))
        return false;
    for (size_t i = 0; i < 2; i++)
        event->targets[i] =
            layout_adapter_port(layout, layout->hosts[event->targets[i]].adapters[event->part]);
    return event->targets[0] != NO_ID && event->targets[1] != NO_ID;
}

static void swap(TwinState *state, const TwinEvent *event)
{
    links_swap(state, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_WRONG_UNIT = {
    .name = "wrong-unit",
    .summary = "A host is racked and cabled in the place of one from another unit, and that one in "
               "its place",
    .found_as = "miswired",
    .target = TARGET_HOST,
    .paired = true,
    .parts = MAX_RAILS,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim,
    .strike = swap,
    .repair = swap,
};
