#include "twin/faults/fault.h"

static void set_length(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->cable_m = event->repairs ? 0 : (float)event->arguments[0];
}

const FaultKind FAULT_LONG_CABLE = {
    .name = "long-cable",
    .summary = "A cable is so long that its link runs out of credits, or of headroom",
    .fails_gate = "point-to-point",
    .target = TARGET_LINK,
    .parameters = {{"metres", PARAMETER_NUMBER, 1000, 1, 100000,
                    .help = "its length; NDR has credits for 235"}},
    .repaired_by = BY_NO_ACT,
    .repair_clears_link = true,
    /* EDR has credits for 990 m. */
    .range = {.key = "metres", 2000, 4000, .weight = DRAWN_SELDOM},
    .apply = set_length,
};
