#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/links.h"

static bool is_on_another_switch(const Twin *twin, PortId port, PortId other)
{
    return select_is_empty_port(twin, other) &&
           state_port(twin->state, other)->node != state_port(twin->state, port)->node;
}

static bool aim(const Twin *twin, TwinEvent *event)
{
    return select_partner(twin, event, twin->state->size.ports, is_on_another_switch);
}

static void plug(TwinState *state, const TwinEvent *event)
{
    if (event->repairs)
        links_unplug(state, event->targets[0]);
    else
        links_plug(state, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_EXTRA_CABLE = {
    .name = "extra-cable",
    .summary = "A cable that nobody planned joins two switches",
    .found_as = "extra-cable",
    .needs = SEEN_WIRING | SEEN_DESIGN | SEEN_EMPTY_PORTS,
    .target = TARGET_EMPTY_PORT,
    .paired = true,
    .plugs = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim,
    .apply = plug,
};

static bool is_on_the_same_switch(const Twin *twin, PortId port, PortId other)
{
    return select_is_empty_port(twin, other) && !is_on_another_switch(twin, port, other);
}

static bool aim_loopback(const Twin *twin, TwinEvent *event)
{
    return select_partner(twin, event, twin->state->size.ports, is_on_the_same_switch) &&
           is_on_the_same_switch(twin, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_LOOPBACK_CABLE = {
    .name = "loopback-cable",
    .summary = "A cable joins two ports of one switch",
    .found_as = "loopback-cable",
    .needs = SEEN_WIRING,
    .target = TARGET_EMPTY_PORT,
    .paired = true,
    .plugs = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim_loopback,
    .apply = plug,
};
