#include "inspector/report/map/build.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

static void add_node(MapModel *model, const Layout *layout, NodeId node, Presence presence)
{
    const Node *described = &layout->topology->nodes[node];
    Position position = {.tier = layout->positions[node].tier, .rail = NO_RAIL, .host = NO_ID};
    uint32_t host = layout->positions[node].host;
    map_add_device(model, (MapDevice){.name = topology_node_label(layout->topology, node),
                                      .kind = described->kind,
                                      .node = described,
                                      .presence = presence,
                                      .position = position,
                                      .rack = host == NO_ID ? NULL : layout->hosts[host].rack});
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

/* A planned cable that another has displaced is left out: that one stands in its place. */
static void add_links(MapModel *model, const Survey *survey)
{
    const Topology *fabric = survey->topology;
    for (PortId port = 0; port < fabric->port_count; port++)
        if (topology_starts_cable(fabric, port))
            map_add_link(model, seen_end(fabric, port), seen_end(fabric, fabric->ports[port].peer),
                         PRESENCE_SEEN);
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
