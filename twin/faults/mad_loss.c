#include "twin/faults/fault.h"

static void set_loss(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->mad_loss =
        event->repairs ? 0 : (float)event->arguments[0];
}

const FaultKind FAULT_MAD_LOSS = {
    .name = "mad-loss",
    .summary = "A device lets some management requests go unanswered",
    .applies = ON_INFINIBAND,
    .found_as = "unreadable",
    .needs = SEEN_SILENCES,
    .target = TARGET_DEVICE,
    .parameters = {{"share", PARAMETER_NUMBER, 0.4, 0, 1, .help = "of the requests that are lost"}},
    .silences = true,
    .repaired_by = BY_RESTORING_SWITCH,
    .shows_if = IF_A_NEIGHBOUR_ANSWERS,
    /* The limit is 2 of an adapter's 15 requests. */
    .range = {.key = "share", 0.6, 0.7, .weight = DRAWN_SELDOM},
    .apply = set_loss,
};
