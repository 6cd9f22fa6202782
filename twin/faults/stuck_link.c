/* Ports that the subnet manager has not finished setting up. */
#include "twin/faults/fault.h"
#include "twin/hardware/links.h"

static void set_stuck(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->stuck = !event->repairs;
    links_bounce(state, event->targets[0]);
}

const FaultKind FAULT_STUCK_LINK = {
    .name = "stuck-link",
    .summary = "A link trains, and the subnet manager leaves it in Initialize",
    .applies = ON_INFINIBAND,
    .found_as = "link-not-active",
    .needs = SEEN_PORT_STATES,
    .target = TARGET_LINK,
    .repaired_by = BY_MANAGER_SETTINGS | BY_LINK_WORK,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_stuck,
};

/* The event remembers the port, and its LID. */
static bool aim_at_address(const Twin *twin, TwinEvent *event)
{
    PortId port = layout_adapter_port(twin->layout, event->targets[0]);
    event->arguments[0] = port;
    event->arguments[1] = snapshot_lid(twin->as_built, port);
    return port != NO_ID && state_node(twin->state, event->targets[0])->port_count == 1;
}

static void set_lid(TwinState *state, const TwinEvent *event)
{
    PortId port = (PortId)event->arguments[0];
    unsigned lid = (unsigned)event->arguments[1];
    state_port(state, port)->lid = event->repairs ? lid : 0;
    state_port(state, port)->unaddressed = !event->repairs;
    state->node_of_lid[lid] = event->repairs ? event->targets[0] : NO_ID;
    links_bounce(state, port);
}

const FaultKind FAULT_NO_LID = {
    .name = "no-lid",
    .summary = "An adapter gets no LID, and so its link stays in Initialize",
    .applies = ON_INFINIBAND,
    .found_as = "no-lid",
    .needs = SEEN_WIRING,
    .target = TARGET_ADAPTER,
    .silences = true,
    .repaired_by = BY_MANAGER_SETTINGS,
    .shows_if = IF_REACHABLE,
    .range = {.weight = DRAWN_SELDOM, .widespread = 0.2},
    .aim = aim_at_address,
    .apply = set_lid,
};
