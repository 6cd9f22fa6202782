#include "twin/faults/fault.h"
#include "twin/hardware/identity.h"
#include "twin/hardware/sensors.h"

/* Spares come from another production line, so their serials meet none on the schedule. */
static void set_serial(TwinState *state, const TwinEvent *event)
{
    const TwinPort *port = state_port(state, event->targets[0]);
    TwinModule *module = state_module(state, port);
    identity_serial(module->serial, sizeof module->serial, state->seed, event->repairs ? 'F' : 'R',
                    port->module);
}

static bool aim(const Twin *twin, TwinEvent *event)
{
    return sensors_module_in(twin->state, event->targets[0]) != NULL;
}

const FaultKind FAULT_OPTIC_SWAPPED = {
    .name = "optic-swapped",
    .summary = "An optic is replaced, and nobody updates the collateral schedule",
    .found_as = "unscheduled-optic",
    .needs = SEEN_SERIALS | SEEN_SCHEDULE | SEEN_LISTED_OPTICS,
    .target = TARGET_OPTIC,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_CABLED | IF_MODULE_ALIVE | IF_REACHABLE,
    .aim = aim,
    .apply = set_serial,
};
