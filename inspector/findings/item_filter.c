#include "inspector/findings/item_filter.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/lookup.h"

ItemFilter item_filter_of(const Survey *survey, const char *text)
{
    ItemFilter filter = {.text = words_keep(text)};
    const Topology *topologies[] = {
        survey->topology, survey->comparison ? survey->comparison->design->topology : NULL};
    for (size_t i = 0; i < 2 && topologies[i]; i++) {
        PortId port = NO_ID;
        NodeId node = NO_ID;
        if (topology_lookup_port(topologies[i], text, &port, NULL)) {
            filter.ports[i] = topology_port_label(topologies[i], port);
            node = topologies[i]->ports[port].node;
        } else if (!topology_lookup_node(topologies[i], text, &node, NULL)) {
            continue;
        }
        filter.devices[i] = topology_node_label(topologies[i], node);
    }
    return filter;
}

bool item_filter_fits(const ItemFilter *filter, const Item *item)
{
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        const char *const *labels = place->port ? filter->ports : filter->devices;
        if (place->label && (place->label == labels[0] || place->label == labels[1] ||
                             g_ascii_strcasecmp(filter->text, place->label) == 0))
            return true;
    }
    return g_ascii_strcasecmp(filter->text, item->subject) == 0;
}
