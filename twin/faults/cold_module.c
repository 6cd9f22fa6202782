#include "twin/faults/fault.h"
#include "twin/faults/select.h"

static void set_sensor(TwinState *state, const TwinEvent *event)
{
    TwinModule *module = state_module(state, state_port(state, event->targets[0]));
    module->idle_temperature_c += (float)event->arguments[0] * (event->repairs ? 1.0F : -1.0F);
}

const FaultKind FAULT_COLD_MODULE = {
    .name = "cold-module",
    .summary = "A module reports a temperature below its low alarm level",
    .found_as = "temperature-alarm",
    .target = TARGET_OPTIC,
    .parameters = {{"drop_c", PARAMETER_NUMBER, 120, 0, 150, .help = "how much colder it reads"}},
    .repaired_by = BY_OWN_NEW_MODULE,
    .shows_if = IF_CABLED | IF_MODULE_ALIVE | IF_REACHABLE,
    .aim = select_optical,
    .apply = set_sensor,
};
