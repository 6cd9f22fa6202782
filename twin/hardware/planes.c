#include "twin/hardware/planes.h"

#include "models/fabric/devices.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/links.h"

/* Far above the blocks in which GUIDs are handed out, so that no chip meets another device's. */
enum { PLANE_GUID_SHIFT = 28, RING_PORTS = 2 };

/* Shares in whole blocks add up exactly, even past the 53 bits of a double. */
static const double TRAFFIC_BLOCK_WORDS = 4096;

bool planes_are_ports(const TwinState *state, NodeId node)
{
    NodeKind kind = state_node(state, node)->kind;
    return state->planar && kind != NODE_SWITCH && kind != NODE_AGGREGATION;
}

static bool is_chassis(const TwinState *state, NodeId node)
{
    return state->planar && state_node(state, node)->kind == NODE_SWITCH;
}

static bool is_split(const TwinState *state, const TwinPort *port)
{
    return state->planar && state_node(state, port->node)->kind != NODE_AGGREGATION &&
           (port->cable == NO_ID || state_owner(state, port->cable)->kind != NODE_AGGREGATION);
}

unsigned planes_up(const TwinState *state, const TwinPort *port)
{
    return MIN(links_width_now(port), is_split(state, port) ? PLANES : 1);
}

PlanePort planes_port_on(const TwinState *state, PortId port, unsigned plane)
{
    const TwinPort *self = state_port(state, port);
    unsigned number = planes_are_ports(state, self->node) ? (self->number - 1) * PLANES + plane + 1
                                                          : self->number;
    return (PlanePort){self->node, plane, number, port};
}

unsigned planes_port_count(const TwinState *state, NodeId node)
{
    unsigned count = state_node(state, node)->port_count;
    return is_chassis(state, node)         ? count + RING_PORTS
           : planes_are_ports(state, node) ? count * PLANES
                                           : count;
}

bool planes_find(const TwinState *state, PlanePort beside, unsigned number, PlanePort *plane_port)
{
    if (number < 1 || number > planes_port_count(state, beside.node))
        return false;
    bool grouped = planes_are_ports(state, beside.node);
    *plane_port = (PlanePort){
        beside.node, grouped ? (number - 1) % PLANES : beside.plane, number,
        state_find_port(state, beside.node, grouped ? (number - 1) / PLANES + 1 : number)};
    return true;
}

bool planes_cross(const TwinState *state, PlanePort *plane_port)
{
    if (plane_port->port == NO_ID) {
        bool onward = plane_port->number == planes_port_count(state, plane_port->node);
        plane_port->plane = (plane_port->plane + (onward ? 1 : PLANES - 1)) % PLANES;
        plane_port->number = onward ? plane_port->number - 1 : plane_port->number + 1;
        return true;
    }
    const TwinPort *self = state_port(state, plane_port->port);
    if (!links_width_now(self) || (is_split(state, self) && plane_port->plane >= self->width))
        return false;
    *plane_port = planes_port_on(state, self->cable, plane_port->plane);
    return true;
}

static uint64_t plane_guid(uint64_t guid, unsigned plane)
{
    return guid ? guid + ((uint64_t)plane << PLANE_GUID_SHIFT) : 0;
}

uint64_t planes_node_guid(const TwinState *state, PlanePort plane_port)
{
    return plane_guid(state_node(state, plane_port.node)->guid,
                      planes_are_ports(state, plane_port.node) ? 0 : plane_port.plane);
}

static double traffic_share(double words, unsigned plane, unsigned width)
{
    double share = floor(words / width / TRAFFIC_BLOCK_WORDS) * TRAFFIC_BLOCK_WORDS;
    return plane == 0 ? words - share * (width - 1) : plane < width ? share : 0;
}

/* What FEC cannot correct rises so steeply with the raw errors that the noisiest plane has it all.
 * Every plane counts the times that the cable went down. */
static TwinCounters plane_counters(const TwinState *state, const TwinPort *port,
                                   const TwinCounters *whole, unsigned plane)
{
    unsigned width = MAX(planes_up(state, port), 1);
    unsigned noisiest = 0;
    for (unsigned lane = 1; lane < width; lane++)
        noisiest = whole->raw_errors[lane] > whole->raw_errors[noisiest] ? lane : noisiest;
    TwinCounters own = *whole;
    if (plane != noisiest)
        own.effective_errors = own.symbol_errors = own.symbol_errors_reset = own.rcv_errors = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        own.raw_errors[lane] = lane == 0 ? whole->raw_errors[plane] : 0;
    for (unsigned bin = 0; bin < FEC_BINS; bin++)
        own.histogram[bin] /= width;
    own.bits = lanes_bits_each(state, port, whole, width);
    own.xmit_words = traffic_share(whole->xmit_words, plane, width);
    own.rcv_words = traffic_share(whole->rcv_words, plane, width);
    return own;
}

TwinPort planes_whole_port(const TwinState *state, PortId port)
{
    const TwinPort *whole = state_port(state, port);
    TwinPort shown = *whole;
    shown.counters = counters_read(state, whole);
    shown.width = links_width_now(whole);
    shown.active = links_active_now(whole);
    return shown;
}

TwinPort planes_port(const TwinState *state, PlanePort plane_port)
{
    if (plane_port.port == NO_ID)
        return (TwinPort){.node = plane_port.node,
                          .number = plane_port.number,
                          .cable = NO_ID,
                          .module = NO_ID,
                          .best_width = 1,
                          .best_speed = SPEED_XDR,
                          .mtu_bytes = FULL_MTU_BYTES,
                          .width = 1,
                          .speed = SPEED_XDR,
                          .active = true};
    const TwinPort *whole = state_port(state, plane_port.port);
    TwinPort shown = planes_whole_port(state, plane_port.port);
    shown.number = plane_port.number;
    if (!planes_are_ports(state, plane_port.node)) {
        shown.guid = plane_guid(whole->guid, plane_port.plane);
        shown.lid = planes_lid(state, whole->lid, plane_port.plane);
    }
    if (!is_split(state, whole))
        return shown;
    shown.best_width = 1;
    shown.width = plane_port.plane < shown.width;
    shown.active = shown.active && shown.width;
    shown.armed = whole->armed && shown.width;
    shown.counters = plane_counters(state, whole, &shown.counters, plane_port.plane);
    return shown;
}

unsigned planes_route(const TwinState *state, PlanePort chip, unsigned lid)
{
    unsigned plane = state->planar ? lid / state->size.table_lids : 0;
    lid -= plane * state->size.table_lids;
    NodeId owner = state->planar ? state->node_of_lid[lid] : NO_ID;
    bool shared = owner != NO_ID && planes_are_ports(state, owner);
    return plane == (shared ? 0 : chip.plane) ? state_route(state, chip.node, lid) : NO_ROUTE;
}
