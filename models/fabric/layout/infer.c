#include "models/fabric/layout/infer.h"

#include "models/fabric/layout/stages.h"

Layout *layout_of_tiers(Topology *topology)
{
    Layout *layout = g_new0(Layout, 1);
    layout->topology = topology_ref(topology);
    layout->gpu_rails = layout->planes = 1;
    layout->positions = g_new(Position, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++)
        layout->positions[node] = (Position){.rail = NO_RAIL, .host = NO_ID};
    layout_find_tiers(layout);
    return layout;
}

static void place_adapters(Layout *layout)
{
    for (uint32_t index = 0; index < layout->host_count; index++) {
        const Host *host = &layout->hosts[index];
        for (unsigned rail = 0; rail < layout->rails; rail++)
            if (host->adapters[rail] != NO_ID)
                layout->positions[host->adapters[rail]] =
                    (Position){.unit = host->compute ? host->unit : 0,
                               .rail = host->compute ? (int)rail : NO_RAIL,
                               .host = index};
    }
}

Layout *layout_infer(const Snapshot *snapshot, const GArray *declared)
{
    Layout *layout = layout_of_tiers(snapshot->topology);
    layout_find_hosts(layout, snapshot, declared);
    layout_find_units(layout);
    layout_settle_numbering(layout);
    layout_find_stripped_hosts(layout);
    place_adapters(layout);
    layout_find_planes(layout);
    return layout;
}
