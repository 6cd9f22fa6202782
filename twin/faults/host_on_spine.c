#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/links.h"

static bool is_empty_spine_port(const Twin *twin, PortId port G_GNUC_UNUSED, PortId other)
{
    return state_owner(twin->state, other)->tier == 2 && select_is_empty_port(twin, other);
}

static bool is_used_spine_port(const Twin *twin, PortId port, PortId other)
{
    const Topology *topology = twin->as_built->topology;
    return state_owner(twin->state, other)->tier == 2 && topology_is_cabled(topology, other) &&
           topology_neighbour(topology, other) != topology->ports[port].node;
}

/* The cable's end that moves is the one in the leaf. */
static bool aim(const Twin *twin, TwinEvent *event)
{
    const TwinState *state = twin->state;
    if (state_owner(state, event->targets[0])->kind == NODE_ADAPTER)
        event->targets[0] = state_port(state, event->targets[0])->cable;
    return state_owner(state, state_port(state, event->targets[0])->cable)->kind == NODE_ADAPTER &&
           (select_partner(twin, event, state->size.ports, is_empty_spine_port) ||
            select_partner(twin, event, state->size.ports, is_used_spine_port));
}

static void swap(TwinState *state, const TwinEvent *event)
{
    links_swap(state, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_HOST_ON_SPINE = {
    .name = "host-on-spine",
    .summary = "A host's cable is in a spine: in an empty port, or else in an uplink's",
    .found_as = "miswired",
    .target = TARGET_LINK,
    .plugs = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim,
    .strike = swap,
    .repair = swap,
};
