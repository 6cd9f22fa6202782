/* Cables that are in the wrong ports. */
#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/links.h"

/* Swapping them again is the repair. */
static void swap_cables(TwinState *state, const TwinEvent *event)
{
    links_swap(state, event->targets[0], event->targets[1]);
}

static bool aim_rail_swap(const Twin *twin, TwinEvent *event)
{
    const Layout *layout = twin->layout;
    const Host *host = &layout->hosts[event->targets[0]];
    for (size_t i = 0; i < 2; i++)
        event->targets[i] =
            layout_adapter_port(layout, host->adapters[(size_t)event->arguments[i]]);
    return event->targets[0] != NO_ID && event->targets[1] != NO_ID &&
           event->targets[0] != event->targets[1];
}

const FaultKind FAULT_RAIL_SWAP = {
    .name = "rail-swap",
    .summary = "Two of a host's cables are in each other's adapters",
    .found_as = "miswired",
    .needs = SEEN_WIRING,
    .target = TARGET_HOST,
    .parameters = {{"rails", PARAMETER_PAIR, 0, 0, MAX_RAILS - 1, .help = "the two rails"}},
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim_rail_swap,
    .apply = swap_cables,
};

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

static bool aim_crossed(const Twin *twin, TwinEvent *event)
{
    return select_partner(twin, event, twin->state->size.ports, is_alike) &&
           twin->as_built->topology->ports[event->targets[0]].peer != event->targets[1];
}

const FaultKind FAULT_CROSSED = {
    .name = "crossed",
    .summary = "Two cables are in each other's ports",
    .found_as = "miswired",
    .needs = SEEN_WIRING,
    .target = TARGET_LINK,
    .paired = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim_crossed,
    .apply = swap_cables,
};

static bool is_elsewhere(const Twin *twin, uint32_t host, uint32_t other)
{
    const Host *hosts = twin->layout->hosts;
    return hosts[other].compute && hosts[other].unit != hosts[host].unit;
}

/* Each part is one rail. */
static bool aim_wrong_unit(const Twin *twin, TwinEvent *event)
{
    const Layout *layout = twin->layout;
    if (!select_partner(twin, event, layout->host_count, is_elsewhere))
        return false;
    for (size_t i = 0; i < 2; i++)
        event->targets[i] =
            layout_adapter_port(layout, layout->hosts[event->targets[i]].adapters[event->part]);
    return event->targets[0] != NO_ID && event->targets[1] != NO_ID;
}

const FaultKind FAULT_WRONG_UNIT = {
    .name = "wrong-unit",
    .summary = "A host is racked and cabled in the place of one from another unit, and that one in "
               "its place",
    .found_as = "miswired",
    .needs = SEEN_WIRING,
    .target = TARGET_HOST,
    .paired = true,
    .parts = MAX_RAILS,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim_wrong_unit,
    .apply = swap_cables,
};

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
static bool aim_host_on_spine(const Twin *twin, TwinEvent *event)
{
    const TwinState *state = twin->state;
    if (state_owner(state, event->targets[0])->kind == NODE_ADAPTER)
        event->targets[0] = state_port(state, event->targets[0])->cable;
    return state_owner(state, state_port(state, event->targets[0])->cable)->kind == NODE_ADAPTER &&
           (select_partner(twin, event, state->size.ports, is_empty_spine_port) ||
            select_partner(twin, event, state->size.ports, is_used_spine_port));
}

const FaultKind FAULT_HOST_ON_SPINE = {
    .name = "host-on-spine",
    .summary = "A host's cable is in a spine: in an empty port, or else in an uplink's",
    .found_as = "miswired",
    .needs = SEEN_WIRING,
    .target = TARGET_LINK,
    .plugs = true,
    .recables = true,
    .repaired_by = BY_RECABLING,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    .aim = aim_host_on_spine,
    .apply = swap_cables,
};
