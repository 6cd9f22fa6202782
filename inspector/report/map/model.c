#include "inspector/report/map/model.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

uint32_t map_add_device(MapModel *model, MapDevice device)
{
    device.links = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(model->devices, device);
    return model->devices->len - 1;
}

uint32_t map_add_link(MapModel *model, MapEnd a, MapEnd b, Presence presence)
{
    uint32_t index = model->links->len;
    bool reversed = b.device != NO_ID && map_device(model, a.device)->position.tier >
                                             map_device(model, b.device)->position.tier;
    MapLink link = {.ends = {reversed ? b : a, reversed ? a : b}, .presence = presence};
    g_array_append_val(model->links, link);
    g_array_append_val(map_device(model, a.device)->links, index);
    if (b.device != NO_ID && b.device != a.device)
        g_array_append_val(map_device(model, b.device)->links, index);
    return index;
}

uint32_t map_link_at(const MapModel *model, uint32_t device, unsigned number)
{
    const GArray *links = map_device(model, device)->links;
    FOR_EACH_VALUE (uint32_t, index, links) {
        const MapEnd *ends = map_link(model, index)->ends;
        for (const MapEnd *end = ends; end < ends + 2; end++)
            if (end->device == device && end->number == number)
                return index;
    }
    return NO_ID;
}

uint32_t map_device_of(const MapModel *model, const Topology *topology, NodeId node)
{
    return node == NO_ID || topology == model->inspection->survey->topology ? node
                                                                            : model->planned[node];
}

static MapEnd planned_end(const MapModel *model, PortId planned)
{
    const Match *match = model->inspection->survey->comparison->match;
    const Port *port = &match->from->ports[planned];
    return (MapEnd){model->planned[port->node], port->number, match_port(match, planned)};
}

uint32_t map_add_planned_link(MapModel *model, PortId planned, Presence presence)
{
    const Topology *plan = model->inspection->survey->comparison->design->topology;
    return map_add_link(model, planned_end(model, planned),
                        planned_end(model, plan->ports[planned].peer), presence);
}

void map_free(MapModel *model)
{
    FOR_EACH (const MapDevice, device, model->devices)
        g_array_unref(device->links);
    FOR_EACH (const MapItem, item, model->items)
        g_array_unref(item->links);
    g_array_unref(model->devices);
    g_array_unref(model->order);
    g_array_unref(model->links);
    g_array_unref(model->items);
    g_free(model->planned);
    g_free(model);
}

const char *map_end_label(const MapModel *model, MapEnd end)
{
    const MapDevice *device = map_device(model, end.device);
    if (end.port != NO_ID)
        return topology_port_label(model->inspection->survey->topology, end.port);
    bool numbered = end.number > (device->kind == NODE_ADAPTER);
    return numbered ? words_intern("%s port %u", device->name, end.number) : device->name;
}

const char *map_title(const MapModel *model)
{
    return model->inspection->survey->evidence->simulated ? "Map of a simulated fabric"
                                                          : "Fabric map";
}

const char *tier_name(unsigned tier)
{
    static const char *const NAMES[] = {"hosts", "leaves", "spines", "cores"};
    return tier < G_N_ELEMENTS(NAMES) ? NAMES[tier] : words_intern("tier %u switches", tier);
}
