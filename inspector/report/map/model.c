#include "inspector/report/map/model.h"

#include "models/base/words.h"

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
    for (unsigned i = 0; i < links->len; i++) {
        uint32_t index = g_array_index(links, uint32_t, i);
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

static void add_node(MapModel *model, const Layout *layout, NodeId node, Presence presence)
{
    const Node *described = &layout->topology->nodes[node];
    Position position = {.tier = layout->positions[node].tier, .rail = NO_RAIL, .host = NO_ID};
    map_add_device(model, (MapDevice){.name = topology_node_label(layout->topology, node),
                                        .kind = described->kind,
                                        .node = described,
                                        .presence = presence,
                                        .position = position});
}

static void add_devices(MapModel *model, const Survey *survey)
{
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        add_node(model, survey->layout, node, PRESENCE_SEEN);
    const Comparison *comparison = survey->comparison;
    uint32_t planned = comparison ? comparison->design->topology->node_count : 0;
    model->planned = g_new0(uint32_t, planned);
    for (NodeId node = 0; node < planned; node++) {
        model->planned[node] = comparison->match->forward[node];
        if (model->planned[node] != NO_ID)
            continue;
        model->planned[node] = model->devices->len;
        add_node(model, comparison->layout, node,
                 comparison->switch_fates[node] == FATE_UNREAD ? PRESENCE_UNREAD : PRESENCE_ABSENT);
    }
    const Topology *arranged = model->layout->topology;
    for (NodeId node = 0; node < arranged->node_count; node++)
        map_device(model, map_device_of(model, arranged, node))->position =
            model->layout->positions[node];
}

static MapEnd seen_end(const Topology *fabric, PortId port)
{
    return port == NO_ID ? (MapEnd){NO_ID, 0, NO_ID}
                         : (MapEnd){fabric->ports[port].node, fabric->ports[port].number, port};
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

/* A planned cable that another has displaced is left out: that one stands in its place. */
static void add_links(MapModel *model, const Survey *survey)
{
    const Topology *fabric = survey->topology;
    for (PortId port = 0; port < fabric->port_count; port++)
        if (topology_starts_cable(fabric, port))
            map_add_link(model, seen_end(fabric, port),
                           seen_end(fabric, fabric->ports[port].peer), PRESENCE_SEEN);
    const Comparison *comparison = survey->comparison;
    for (PortId port = 0; comparison && port < comparison->design->topology->port_count; port++) {
        Fate fate = comparison->cable_fates[port];
        if (topology_starts_cable(comparison->design->topology, port) && fate != FATE_PRESENT &&
            fate != FATE_DISPLACED)
            map_add_planned_link(model, port,
                                   fate == FATE_UNREAD ? PRESENCE_UNREAD : PRESENCE_ABSENT);
    }
    for (PortId port = 0; port < fabric->port_count; port++) {
        MapEnd end = seen_end(fabric, port);
        if (fabric->ports[port].peer == NO_ID && survey_stands_for_link(survey, port) &&
            map_link_at(model, end.device, end.number) == NO_ID)
            map_add_link(model, end, seen_end(fabric, NO_ID), PRESENCE_UNREAD);
    }
}

/* Adapters go by name and not by rail, which keeps a host's together. */
static int compare_devices(gconstpointer a, gconstpointer b, gpointer model)
{
    const MapDevice *x = map_device(model, *(const uint32_t *)a);
    const MapDevice *y = map_device(model, *(const uint32_t *)b);
    if (x->position.tier != y->position.tier)
        return x->position.tier < y->position.tier ? -1 : 1;
    if (x->position.unit != y->position.unit) /* less one, so that no unit comes last */
        return x->position.unit - 1 < y->position.unit - 1 ? -1 : 1;
    if (x->position.tier > 0 && x->position.rail != y->position.rail)
        return x->position.rail - y->position.rail;
    return words_compare(x->name, y->name);
}

MapModel *map_new(const Inspection *inspection)
{
    const Survey *survey = inspection->survey;
    bool covered =
        survey->comparison && 10 * survey->comparison->uncovered_cables <= survey->census.links;
    MapModel *model = g_new(MapModel, 1);
    *model = (MapModel){.inspection = inspection,
                     .layout = covered ? survey->comparison->layout : survey->layout,
                     .devices = g_array_new(FALSE, FALSE, sizeof(MapDevice)),
                     .links = g_array_new(FALSE, FALSE, sizeof(MapLink)),
                     .items = g_array_new(FALSE, FALSE, sizeof(MapItem))};
    add_devices(model, survey);
    add_links(model, survey);
    map_place_findings(model);
    model->order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t device = 0; device < model->devices->len; device++)
        g_array_append_val(model->order, device);
    g_array_sort_with_data(model->order, compare_devices, model);
    return model;
}

void map_free(MapModel *model)
{
    for (unsigned i = 0; i < model->devices->len; i++)
        g_array_unref(map_device(model, i)->links);
    for (unsigned i = 0; i < model->items->len; i++)
        g_array_unref(g_array_index(model->items, MapItem, i).links);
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
