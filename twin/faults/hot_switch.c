#include "twin/sim/counters.h"
#include "twin/faults/fault.h"

static void set_heat(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->heat_c = event->repairs ? 0 : (float)event->arguments[0];
    for (unsigned number = 1;
         event->repairs && number <= state_node(state, event->targets[0])->port_count; number++)
        counters_clear_link(state, state_find_port(state, event->targets[0], number));
}

const FaultKind FAULT_HOT_SWITCH = {
    .name = "hot-switch",
    .summary = "A switch breathes hot air, and its modules run over their rating",
    .found_as = "overheating",
    .target = TARGET_SWITCH,
    .parameters = {{"rise_c", PARAMETER_NUMBER, 22, 0, 50, .help = "how much hotter it runs"}},
    .strike = set_heat,
    .repair = set_heat,
};
