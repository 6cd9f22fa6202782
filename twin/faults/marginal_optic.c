#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/lanes.h"

static const float EYE_CLOSURE_DB_PER_C = 0.1F;

/* An eye that a drift is closing further does not open again. */
static void set_penalty(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    port->penalty_db_per_c = event->repairs ? 0 : EYE_CLOSURE_DB_PER_C;
    if (event->repairs)
        port->penalty_db = (Ramp){0};
    else
        ramp_start(
            &port->penalty_db, state->now_s,
            fmax(lanes_penalty_for(state, port, event->arguments[0], 1), port->penalty_db.to), 0,
            ALL_LANES);
}

const FaultKind FAULT_MARGINAL_OPTIC = {
    .name = "marginal-optic",
    .summary = "A receiver passes when the cluster is idle, and fails when load has warmed it",
    .found_as = "high-ber",
    .needs = SEEN_BER,
    .target = TARGET_LINK,
    .parameters = {{"ber", PARAMETER_NUMBER, 1.5e-4, 1e-12, 1e-2,
                    .help = "its raw error ratio under full load"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_SOURCE_REACHABLE,
    /* A fifth of that at the usual load. */
    .range = {.days = 2, "ber", 2e-4, 4e-4},
    .aim = select_optical,
    .apply = set_penalty,
};
