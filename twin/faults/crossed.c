#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/links.h"

/* A slip of the hand: another cable of the same kind, on the same tier. */
static bool is_alike(const Twin *twin, PortId port, PortId other)
{
    const Topology *topology = twin->as_built->topology;
    const Position *positions = twin->layout->positions;
    return topology_is_cabled(topology, other) && topology->ports[other].peer != port &&
           positions[topology->ports[other].node].tier ==
               positions[topology->ports[port].node].tier &&
           positions[topology_neighbour(topology, other)].tier ==
               positions[topology_neighbour(topology, port)].tier;
}

static bool aim(const Twin *twin, TwinEvent *event)
{
    return select_partner(twin, event, twin->state->size.ports, is_alike) &&
           twin->as_built->topology->ports[event->targets[0]].peer != event->targets[1];
}

static void swap(TwinState *state, const TwinEvent *event)
{
    links_swap(state, event->targets[0], event->targets[1]);
}

const FaultKind FAULT_CROSSED = {
    .name = "crossed",
    .summary = "Two cables are in each other's ports",
    .found_as = "miswired",
    .target = TARGET_LINK,
    .paired = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim,
    .strike = swap,
    .repair = swap,
};
