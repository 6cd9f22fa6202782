#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/lanes.h"

static void set_loss(TwinState *state, const TwinEvent *event)
{
    const PortId ends[] = {event->targets[0], state_port(state, event->targets[0])->cable};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++)
        state_port(state, ends[i])->dirt_db = event->repairs ? 0 : (float)event->arguments[0];
}

const FaultKind FAULT_DIRTY_CONNECTOR = {
    .name = "dirty-connector",
    .summary = "Dirt on a connector dims the light both ways",
    .found_as = "light-loss",
    .needs = SEEN_LIGHT,
    .target = TARGET_LINK,
    .parameters = {{"loss_db", PARAMETER_NUMBER, 4, 0, 30, .help = "the light that is lost"}},
    .repaired_by = BY_CLEANING | BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_BOTH_REACHABLE,
    /* The limit is 3.5 dB. */
    .range = {.key = "loss_db", 7, 7.5},
    .aim = select_optical,
    .apply = set_loss,
};
