#include "twin/faults/schedule.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "twin/hardware/optics.h"

void papers_schedule_optic(const Twin *twin, PortId port)
{
    const TwinPort *end = state_port(twin->state, port);
    const TwinModule *module = state_module(twin->state, end);
    Asset asset = {ASSET_OPTIC, words_keep(module->serial), words_keep(module->label.part),
                   .device = topology_node_label(twin->as_built->topology, end->node), end->number};
    if (module->medium != MEDIUM_EMPTY)
        g_array_append_val(twin->schedule, asset);
}

void papers_fit_spare(const Twin *twin, PortId port)
{
    if (state_port(twin->state, port)->module != NO_ID)
        return;
    optics_fit_spare(twin->state, twin->as_built, port);
    papers_schedule_optic(twin, port);
}
