#include "inspector/findings/recheck.h"

#include "models/base/words.h"

PortId recheck_port(const Recheck *recheck, const Item *item, unsigned index)
{
    return index < item->place_count ? places_port(recheck->places, &item->places[index]) : NO_ID;
}

const char *recheck_seen(const Recheck *recheck, const Item *item)
{
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        if (places_node(recheck->places, place) == NO_ID)
            return words_intern("%s is not in the later evidence", place->device);
        if (place->port && places_port(recheck->places, place) == NO_ID)
            return words_intern("%s was not read", place->label);
    }
    return NULL;
}

const char *recheck_alive(const Recheck *recheck, const Item *item)
{
    const Topology *topology = recheck->survey->topology;
    const char *doubt = recheck_seen(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        if (port != NO_ID && topology->ports[port].state == LINK_DOWN)
            doubt = words_intern("the link at %s is down", item->places[i].label);
    }
    return doubt;
}

bool recheck_was_read(const Recheck *recheck, const Place *place, Field field)
{
    const Survey *survey = recheck->survey;
    NodeId node = places_node(recheck->places, place);
    if (FIELDS[field].scope == SCOPE_NODE)
        return snapshot_known(survey->snapshot, field, node);
    FOR_EACH_PORT (port, survey->topology, node)
        if ((!place->port || survey->topology->ports[port].number == place->port) &&
            snapshot_known(survey->snapshot, field,
                           FIELDS[field].scope == SCOPE_LANE ? lane_row(port, 0) : port))
            return true;
    return false;
}

const char *recheck_reading(const Recheck *recheck, const Item *item, Field field)
{
    const char *doubt = recheck_alive(recheck, item);
    return doubt || !item->place_count || recheck_was_read(recheck, item->places, field)
               ? doubt
               : RECHECK_NOT_READ;
}
