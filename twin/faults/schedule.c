#include "twin/faults/schedule.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

void papers_schedule_optic(const Twin *twin, PortId port)
{
    const TwinPort *end = state_port(twin->state, port);
    const TwinModule *module = state_module(twin->state, end);
    Asset asset = {ASSET_OPTIC, words_keep(module->serial), words_keep(module->part),
                   .device = topology_node_label(twin->as_built->topology, end->node), end->number};
    g_array_append_val(twin->schedule, asset);
}
