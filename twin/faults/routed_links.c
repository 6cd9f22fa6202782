/* Settings on which the two ends of an Ethernet link, or the switches on a path, must agree or
 * differ. */
#include "twin/faults/fault.h"

#include "models/fabric/graph.h"
#include "twin/hardware/ethernet.h"

static bool aim_at_trunk(const Twin *twin, TwinEvent *event)
{
    return topology_is_trunk(twin->as_built->topology, event->targets[0]);
}

static void set_session(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    port->stuck = !event->repairs;
    if (event->repairs || port->cable == NO_ID)
        return;
    port->active = state_port(state, port->cable)->active = false;
}

const FaultKind FAULT_SESSION_DOWN = {
    .name = "session-down",
    .summary = "A link between switches is up, and its BGP session is not",
    .applies = ON_ETHERNET,
    .found_as = "session-down",
    .needs = SEEN_PORT_STATES,
    .target = TARGET_LINK,
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim_at_trunk,
    .apply = set_session,
};

/* These two remember in the event what to go back to. */
static bool aim_at_mtu(const Twin *twin, TwinEvent *event)
{
    event->arguments[1] = state_ethernet(twin->state, event->targets[0])->lossless.frame_bytes;
    return true;
}

static void set_mtu(TwinState *state, const TwinEvent *event)
{
    state_ethernet(state, event->targets[0])->lossless.frame_bytes =
        (uint16_t)event->arguments[event->repairs];
}

const FaultKind FAULT_UNEQUAL_MTU = {
    .name = "unequal-mtu",
    .summary = "One end of a link has a smaller MTU than the other",
    .applies = ON_ETHERNET,
    .found_as = "unequal-mtu",
    .needs = SEEN_MTU,
    .target = TARGET_RECEIVER,
    .parameters = {{"bytes", PARAMETER_NUMBER, 1500, 576, 9216, .help = "its MTU"}},
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .range = {.key = "bytes", 1500, 4000},
    .aim = aim_at_mtu,
    .apply = set_mtu,
};

static bool aim_at_fec(const Twin *twin, TwinEvent *event)
{
    event->arguments[0] = state_port(twin->state, event->targets[0])->best_fec;
    return event->arguments[0] != FEC_NONE;
}

static void set_fec(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->best_fec =
        event->repairs ? (Fec)event->arguments[0] : FEC_NONE;
}

const FaultKind FAULT_UNEQUAL_FEC = {
    .name = "unequal-fec",
    .summary = "One end of a link has FEC off, so the link does not come up",
    .applies = ON_ETHERNET,
    .found_as = "unequal-fec",
    .needs = SEEN_FEC,
    .target = TARGET_LINK,
    .repaired_by = BY_PORT_SETTINGS,
    .repair_clears_link = true,
    .shows_if = IF_CABLED | IF_SOURCE_REACHABLE,
    .aim = aim_at_fec,
    .apply = set_fec,
};

/* A seed matters only where a switch above the leaves has a choice to make. */
static bool aim_at_hash(const Twin *twin, TwinEvent *event G_GNUC_UNUSED)
{
    const Topology *topology = twin->as_built->topology;
    bool chooses = twin->layout->tiers > 2;
    for (PortId port = 1; !chooses && port < topology->port_count; port++)
        chooses = layout_is_uplink(twin->layout, port) &&
                  topology->ports[port].node == topology->ports[port - 1].node &&
                  topology_neighbour(topology, port) == topology_neighbour(topology, port - 1);
    return twin->state->ecmp && chooses;
}

static void set_seeds(TwinState *state, const TwinEvent *event)
{
    for (NodeId id = 0; id < state->size.nodes; id++)
        state_node(state, id)->roce.hash_seed =
            event->repairs ? ethernet_usual_seed(state_node(state, id), id) : 0;
}

const FaultKind FAULT_POLARISED_HASH = {
    .name = "polarised-hash",
    .summary = "Every switch has the same ECMP seed, so each tier repeats the choice of the last",
    .applies = ON_ETHERNET,
    .found_as = "polarised-hash",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_SITE,
    .repaired_by = BY_MANAGER_SETTINGS,
    .aim = aim_at_hash,
    .apply = set_seeds,
};
