#include "twin/mad/locate.h"

#include "models/fabric/devices.h"

#include <infiniband/mad.h>

/* Forwarding tables are not walked. */
bool agent_locate(const TwinState *state, unsigned lid, PlanePort *arrival)
{
    unsigned plane = state->planar ? lid / state->size.table_lids : 0;
    lid -= plane * state->size.table_lids;
    NodeId node = plane < PLANES && lid <= MAX_UNICAST_LID ? state->node_of_lid[lid] : NO_ID;
    if (node == NO_ID || !state_node(state, node)->reachable ||
        (plane > 0 && planes_are_ports(state, node)))
        return false;
    NodeKind kind = state_node(state, node)->kind;
    for (unsigned number = 1; number <= state_node(state, node)->port_count; number++) {
        PortId port = state_find_port(state, node, number);
        const TwinPort *self = state_port(state, port);
        bool open = self->active || port == state->management_port;
        bool holds = lid - self->lid < 1U << self->lmc && plane < MAX(self->width, 1);
        *arrival = planes_port_on(state, port, plane);
        if (open && (kind == NODE_SWITCH || holds))
            return true;
    }
    return false;
}
