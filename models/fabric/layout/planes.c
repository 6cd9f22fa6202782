/* On Ethernet an adapter may be split into two ports, each a device of its own with the next name.
 * The fabric has two planes if the first and the second ports have their own switches. */
#include "models/base/words.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

/* The plane of the port's far end, if that is a GPU node's adapter or a lower switch; or 0. */
static unsigned plane_below(const Layout *layout, PortId port)
{
    NodeId far = topology_neighbour(layout->topology, port);
    unsigned tier = layout->positions[layout->topology->ports[port].node].tier;
    return far != NO_ID && layout->positions[far].tier < tier ? layout->positions[far].plane : 0;
}

/* Puts each switch of a tier in the plane of most of its cables from below. False if over a quarter
 * of them are then astray: on switches that serve both, half are. */
static bool place_tier(Layout *layout, unsigned tier)
{
    unsigned cables = 0;
    unsigned astray = 0;
    for (NodeId node = 0; node < layout->topology->node_count; node++) {
        /* One stray cable does not put a leaf for storage in a plane. */
        if (layout->positions[node].tier != tier || (tier == 1 && !layout->positions[node].unit))
            continue;
        unsigned votes[3] = {0};
        FOR_EACH_PORT (port, layout->topology, node)
            votes[plane_below(layout, port)]++;
        layout->positions[node].plane = votes[1] > votes[2] ? 1 : votes[2] > votes[1] ? 2 : 0;
        cables += votes[1] + votes[2];
        astray += MIN(votes[1], votes[2]);
    }
    return 4 * astray <= cables;
}

/* A host's rails may have been read from its cables, which would hide two that are swapped. Its
 * names still alternate between the planes, however it counts its adapters. */
static unsigned plane_of_port(const Host *host, unsigned rail)
{
    unsigned place = 0;
    for (unsigned other = 0; other < SPLIT_RAILS; other++) {
        if (!host->devices[other] || !host->devices[rail])
            return 1 + rail % 2;
        place += words_compare(host->devices[other], host->devices[rail]) < 0;
    }
    return 1 + (host->numbering == NUMBERING_USUAL ? rail : place) % 2;
}

void layout_find_planes(Layout *layout)
{
    if (!topology_is_ethernet(layout->topology) || layout->rails != SPLIT_RAILS)
        return;
    layout->gpu_rails = 2;
    Position *const end = layout->positions + layout->topology->node_count;
    for (Position *position = layout->positions; position < end; position++)
        if (position->tier == 0 && position->rail != NO_RAIL)
            position->plane = plane_of_port(&layout->hosts[position->host], position->rail);
    bool apart = true;
    for (unsigned tier = 1; apart && tier <= layout->tiers; tier++)
        apart = place_tier(layout, tier);
    layout->planes = apart ? 2 : 1;
    for (Position *position = layout->positions; !apart && position < end; position++)
        position->plane = 0;
}
