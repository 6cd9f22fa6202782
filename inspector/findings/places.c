#include "inspector/findings/places.h"

#include "models/base/words.h"

static const char *name_key(const char *device)
{
    const char *key = name_parse(device, false).exact;
    return key ? key : device;
}

Places places_of(const Survey *survey)
{
    return (Places){
        survey, name_index_of_labels(survey->topology),
        name_index_of_labels(survey->comparison ? survey->comparison->match->from : NULL),
        survey_serials(survey)};
}

void places_clear(Places *places)
{
    name_index_free(places->seen);
    name_index_free(places->planned);
    g_hash_table_unref(places->serials);
}

/* The name comes first: a replacement has a new GUID, and the part that it replaced may be in use
 * somewhere else. */
NodeId places_node(const Places *places, const Place *place)
{
    NodeId node = name_index_find(places->seen, place->device);
    if (node == NO_ID && place->guid)
        node = topology_find_guid(places->survey->topology, place->guid);
    NodeId planned = name_index_find(places->planned, place->device);
    return node == NO_ID && planned != NO_ID ? places->survey->comparison->match->forward[planned]
                                             : node;
}

PortId places_port(const Places *places, const Place *place)
{
    NodeId node = places_node(places, place);
    return node == NO_ID ? NO_ID : topology_find_port(places->survey->topology, node, place->port);
}

bool places_has_serial(const Places *places, const char *serial)
{
    return g_hash_table_contains(places->serials, serial_in_upper_case(serial));
}

static gpointer key_of(const Places *places, const Place *place)
{
    NodeId node = places_node(places, place);
    return (gpointer)(node == NO_ID
                          ? words_intern("named %s:%u", name_key(place->device), place->port)
                          : words_intern("node %u:%u", node, place->port));
}

void places_index(const Places *places, GHashTable *index, const Item *item, const void *value)
{
    if (item->place_count == 0)
        g_hash_table_insert(index, (gpointer)words_keep(item->subject), (gpointer)value);
    for (unsigned i = 0; i < item->place_count; i++)
        g_hash_table_insert(index, key_of(places, &item->places[i]), (gpointer)value);
}

const void *places_find(const Places *places, GHashTable *index, const Item *item)
{
    const void *value =
        item->place_count ? NULL : g_hash_table_lookup(index, words_keep(item->subject));
    for (unsigned i = 0; !value && i < item->place_count; i++)
        value = g_hash_table_lookup(index, key_of(places, &item->places[i]));
    return value;
}

void places_index_gap(const Places *places, GHashTable *index, const Gap *gap)
{
    Item item = {.subject = gap->name};
    if (!gap->name && gap->port == NO_ID) {
        item_add_node(&item, gap->layout, gap->node);
    } else if (!gap->name) {
        PortId peer = gap->layout->topology->ports[gap->port].peer;
        item_add_place(&item, gap->layout, gap->port);
        if (peer != NO_ID)
            item_add_place(&item, gap->layout, peer);
    }
    places_index(places, index, &item, gap);
}
