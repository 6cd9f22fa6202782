#include "twin/faults/fault.h"
#include "twin/faults/select.h"

static bool is_alike(const Twin *twin, NodeId node, NodeId other)
{
    return state_node(twin->state, other)->kind == state_node(twin->state, node)->kind &&
           state_node(twin->state, other)->tier == state_node(twin->state, node)->tier;
}

static bool aim(const Twin *twin, TwinEvent *event)
{
    return select_partner(twin, event, twin->state->size.nodes, is_alike);
}

static void set_guid(TwinState *state, const TwinEvent *event)
{
    TwinNode *node = state_node(state, event->targets[0]);
    uint64_t guid = state_node(state, event->targets[!event->repairs])->factory_guid;
    for (unsigned number = 1; node->kind != NODE_SWITCH && number <= node->port_count; number++)
        state_port_at(state, event->targets[0], number)->guid += guid - node->guid;
    node->guid = guid;
    state->wiring_epoch++;
}

const FaultKind FAULT_DUPLICATE_GUID = {
    .name = "duplicate-guid",
    .summary = "A device is flashed with another's GUID",
    .applies = ON_INFINIBAND,
    .found_as = "duplicate-guid",
    .needs = SEEN_COPIES,
    .target = TARGET_DEVICE,
    .paired = true,
    .silences = true,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_BOTH_REACHABLE,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = set_guid,
};
