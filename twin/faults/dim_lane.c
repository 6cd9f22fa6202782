#include "twin/faults/fault.h"
#include "twin/faults/select.h"

static void shift(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    port->lanes[(unsigned)event->arguments[0]].launch_dbm +=
        (float)(event->repairs ? event->arguments[1] : -event->arguments[1]);
}

const FaultKind FAULT_DIM_LANE = {
    .name = "dim-lane",
    .summary = "One laser's lens shifts, and it sends less light at its usual bias",
    .found_as = "weak-lane",
    .needs = SEEN_LIGHT,
    .target = TARGET_LINK,
    .parameters = {{"lane", PARAMETER_WHOLE, LANES - 1, 0, LANES - 1, .help = "which one"},
                   {"loss_db", PARAMETER_NUMBER, 4.5, 0, 30, .help = "the light that is lost"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .repair_clears_link = true,
    .shows_if = IF_CABLED | IF_MODULE_ALIVE | IF_SOURCE_REACHABLE,
    /* The limit is 3 dB, and lanes differ by 0.8. */
    .range = {.key = "loss_db", 6.8, 7.5},
    .aim = select_optical,
    .apply = shift,
};
