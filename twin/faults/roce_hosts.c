/* Faults of an adapter on Ethernet. */
#include "twin/faults/fault.h"

#include "twin/hardware/counters.h"
#include "twin/hardware/ethernet.h"

/* The adapter counts its own stall once. The technician clears the counters after the reset. */
static void set_storm(TwinState *state, const TwinEvent *event)
{
    TwinNode *node = state_node(state, event->targets[0]);
    for (unsigned number = 1; number <= node->port_count; number++) {
        PortId port = state_find_port(state, event->targets[0], number);
        PortId far = state_port(state, port)->cable;
        ethernet_settle(state, port);
        if (far == NO_ID)
            continue;
        state_ethernet(state, far)->stormed &= !event->repairs;
        if (event->repairs && !event->by_itself)
            counters_clear_link(state, port);
        else if (!event->repairs && !node->host.pause_storm)
            ++*ethernet_counter(state, port, FIELD_PAUSE_STORMS);
    }
    node->host.pause_storm = !event->repairs;
}

const FaultKind FAULT_PAUSE_STORM = {
    .name = "pause-storm",
    .summary = "An adapter stops taking packets, and pauses its switch port without end",
    .applies = ON_ETHERNET,
    .found_as = "pause-storm",
    .needs = SEEN_PAUSES,
    .target = TARGET_ADAPTER,
    .repaired_by = BY_RESETTING_ADAPTER,
    .shows_if = IF_IN_A_JOB | IF_COUNTERS_INTACT | IF_REACHABLE,
    .apply = set_storm,
};

/* Each address takes an entry for RoCE v1 and one for v2. */
enum { GIDS_AN_ADDRESS = 2 };

static void set_gid(TwinState *state, const TwinEvent *event)
{
    TwinRoce *roce = &state_node(state, event->targets[0])->roce;
    roce->gid_index = roce->configured_gid_index + (event->repairs ? 0 : GIDS_AN_ADDRESS);
}

const FaultKind FAULT_WRONG_GID_INDEX = {
    .name = "wrong-gid-index",
    .summary = "A further address has moved an adapter's RoCE v2 GID from where jobs look for it",
    .applies = ON_ETHERNET,
    .found_as = "wrong-gid-index",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_ADAPTER,
    .repaired_by = BY_DEVICE_SETTINGS,
    .shows_if = IF_REACHABLE,
    .apply = set_gid,
};
