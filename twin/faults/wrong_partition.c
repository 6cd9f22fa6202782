#include "models/fabric/wire.h"
#include "twin/faults/fault.h"

static void toggle_membership(TwinState *state, const TwinEvent *event)
{
    for (unsigned number = 1; number <= state_node(state, event->targets[0])->port_count;
         number++) {
        uint16_t *keys = state_port_at(state, event->targets[0], number)->pkeys;
        keys[keys[1] != 0] ^= PKEY_FULL;
        for (unsigned slot = 2; state->subnet.own_partitions && slot < TWIN_PKEYS && keys[slot];
             slot++)
            keys[slot] ^= PKEY_FULL;
    }
}

const FaultKind FAULT_WRONG_PARTITION = {
    .name = "wrong-partition",
    .summary = "An adapter is only a limited member of the partition that jobs run in",
    .applies = ON_INFINIBAND,
    .found_as = "partition-membership",
    .needs = SEEN_PKEYS,
    .target = TARGET_ADAPTER,
    .adds_up = true,
    .repaired_by = BY_MANAGER_SETTINGS,
    .shows_if = IF_REACHABLE,
    .apply = toggle_membership,
};
