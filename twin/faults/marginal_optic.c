#include "twin/faults/fault.h"
#include "twin/faults/select.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"

static const float EYE_CLOSURE_DB_PER_C = 0.1F;

/* An eye that a drift is closing further does not open again. */
static void strike(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    port->penalty_db_per_c = EYE_CLOSURE_DB_PER_C;
    ramp_start(&port->penalty_db, state->now_s,
               fmax(lanes_penalty_for(state, port, ALL_LANES, event->arguments[0], 1),
                    port->penalty_db.to),
               0, ALL_LANES);
}

static void repair(TwinState *state, const TwinEvent *event)
{
    TwinPort *port = state_port(state, event->targets[0]);
    port->penalty_db_per_c = 0;
    port->penalty_db = (Ramp){0};
    counters_clear_link(state, event->targets[0]);
}

const FaultKind FAULT_MARGINAL_OPTIC = {
    .name = "marginal-optic",
    .summary = "A receiver passes when the cluster is idle, and fails when load has warmed it",
    .found_as = "high-ber",
    .target = TARGET_LINK,
    .parameters = {{"ber", PARAMETER_NUMBER, 1.5e-4, 1e-12, 1e-2,
                    .help = "its raw error ratio under full load"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .shows_if = IF_LIVE_LINK | IF_SOURCE_REACHABLE,
    /* A fifth of that at the usual load. */
    .range = {.days = 2, "ber", 2e-4, 4e-4},
    .aim = select_optical,
    .strike = strike,
    .repair = repair,
};
