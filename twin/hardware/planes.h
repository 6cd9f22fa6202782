/* How tools see a fabric of Q3400s. The state has one switch for a chassis and one link for a
 * cable; this view shows a chip for each lane, with its own GUID, LID and 1x links. In any other
 * fabric there is one plane, and the view is the state. */
#pragma once

#include "twin/hardware/state.h"

/* A port of one chip or adapter, as a tool numbers it. */
typedef struct {
    NodeId node;
    unsigned plane;
    unsigned number;
    PortId port; /* NO_ID for the two ports that join a chassis's chips in a ring */
} PlanePort;

/* An adapter has a port for each plane, and these share its LID and GUID. A switch has a chip and
 * an aggregation node for each. */
bool planes_are_ports(const TwinState *state, NodeId node);

PlanePort planes_port_on(const TwinState *state, PortId port, unsigned plane);

/* The port with this number on the same chip or adapter as `beside`. False if there is none. */
bool planes_find(const TwinState *state, PlanePort beside, unsigned number, PlanePort *plane_port);

/* Moves to the far end of the port's link. False if that is down. */
bool planes_cross(const TwinState *state, PlanePort *plane_port);

unsigned planes_port_count(const TwinState *state, NodeId node);

/* The port as it is at this moment, with its counters read. */
TwinPort planes_whole_port(const TwinState *state, PortId port);

/* The same as it reports itself: its number, addresses, width and its share of the counters. */
TwinPort planes_port(const TwinState *state, PlanePort plane_port);

/* The GUID of the chip, aggregation node or adapter that the port is on. */
uint64_t planes_node_guid(const TwinState *state, PlanePort plane_port);

/* Each plane's chips have a block of LIDs as long as the first's. */
static inline unsigned planes_lid(const TwinState *state, unsigned lid, unsigned plane)
{
    return lid ? lid + plane * state->size.table_lids : 0;
}

/* The port by which a chip forwards a LID: it knows the adapters and its own plane's chips. */
unsigned planes_route(const TwinState *state, PlanePort chip, unsigned lid);

/* How many planes the port's link shows as up. A link that is not split into planes is one. */
unsigned planes_up(const TwinState *state, const TwinPort *port);
