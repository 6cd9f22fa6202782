#include "twin/faults/fault.h"

static void list_phantom_optics(TwinState *state, const TwinEvent *event)
{
    state->phantom_optics +=
        event->repairs ? -(unsigned)event->arguments[0] : (unsigned)event->arguments[0];
}

const FaultKind FAULT_SERIAL_NOWHERE = {
    .name = "serial-nowhere",
    .summary = "The collateral schedule lists optics that do not exist",
    .found_as = "missing-asset",
    .needs = SEEN_SERIALS | SEEN_SCHEDULE,
    .target = TARGET_SITE,
    .parameters = {{"optics", PARAMETER_WHOLE, 1, 1, 10000, .help = "how many"}},
    .adds_up = true,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_ALL_READ,
    .range = {.weight = DRAWN_SELDOM},
    .apply = list_phantom_optics,
};
