#include "twin/assembly/racks.h"

enum { USUAL_RACK_HOSTS = 4, RACK_SWITCHES = 16 };

typedef struct {
    uint32_t row, rack;
    unsigned room; /* left in that rack */
} Floor;

static void take_room(Floor *floor, unsigned rack_size)
{
    if (floor->room == 0) {
        floor->rack++;
        floor->room = rack_size;
    }
    floor->room--;
}

static void put(const Twin *twin, NodeId node, const Floor *floor)
{
    state_node(twin->state, node)->rack = floor->rack;
    state_node(twin->state, node)->row = floor->row;
}

static void fill_row(const Twin *twin, unsigned unit, unsigned rack_hosts, Floor *floor,
                     Floor *host_places)
{
    const Layout *layout = twin->layout;
    *floor = (Floor){floor->row + 1, floor->rack, 0};
    for (uint32_t host = 0; host < layout->host_count; host++)
        if (layout->hosts[host].unit == unit) {
            const Host *tray = &layout->hosts[host];
            bool planned = twin->nvlink_racks && tray->rack;
            if (host > 0 && tray[-1].rack != tray->rack && twin->nvlink_racks)
                floor->room = 0;
            take_room(floor, planned ? G_MAXUINT : rack_hosts);
            host_places[host] = *floor;
        }
    floor->room = 0;
    for (NodeId node = 0; node < twin->state->size.nodes; node++)
        if (layout->positions[node].tier > 0 && layout->positions[node].unit == unit) {
            take_room(floor, RACK_SWITCHES);
            put(twin, node, floor);
        }
}

void racks_assign(const Twin *twin, unsigned rack_hosts)
{
    const Layout *layout = twin->layout;
    g_autofree Floor *host_places = g_new0(Floor, layout->host_count + 1);
    Floor floor = {0};
    for (unsigned row = 1; row <= layout->units + 1; row++)
        fill_row(twin, row % (layout->units + 1), rack_hosts ? rack_hosts : USUAL_RACK_HOSTS,
                 &floor, host_places);
    for (NodeId node = 0; node < twin->state->size.nodes; node++)
        if (layout->positions[node].host != NO_ID)
            put(twin, node, &host_places[layout->positions[node].host]);
}
