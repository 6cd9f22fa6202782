#include "twin/mad/locate.h"

#include "models/fabric/devices.h"
#include "twin/hardware/links.h"

#include <infiniband/mad.h>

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

/* Whether a packet for `lid` that starts at this port's device ends at `target`. */
static bool is_routed(const TwinState *state, PortId from, unsigned lid, NodeId target)
{
    NodeId node = state_port(state, from)->node;
    for (unsigned hops = 0; node != target && hops <= MAX_PATH_SWITCHES; hops++) {
        bool forwards = state_node(state, node)->kind == NODE_SWITCH;
        PortId leaving = forwards    ? state_find_port(state, node, state_route(state, node, lid))
                         : hops == 0 ? from
                                     : NO_ID;
        if (leaving == NO_ID || !links_active_now(state_port(state, leaving)))
            return false;
        node = state_port(state, state_port(state, leaving)->cable)->node;
    }
    return node == target;
}

bool agent_deliver(const TwinState *state, unsigned lid, PlanePort *arrival)
{
    if (!agent_locate(state, lid, arrival))
        return false;
    const TwinPort *here = state_port(state, state->management_port);
    const TwinPort *there = state_port(state, arrival->port);
    const TwinNode *owner = state_node(state, there->node);
    return !state->subnet.tables_programmed ||
           (is_routed(state, state->management_port,
                      owner->kind == NODE_SWITCH ? owner->lid : there->lid, there->node) &&
            is_routed(state, arrival->port, here->lid, here->node));
}
