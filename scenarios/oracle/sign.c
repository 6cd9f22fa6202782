#include "scenarios/oracle/sign.h"

#include "twin/mad/managers.h"

bool sign_either_end(const Twin *twin, const FaultSign *sign, PortTest test)
{
    PortId far = sign->port == NO_ID ? NO_ID : state_port(twin->state, sign->port)->cable;
    return sign->port != NO_ID &&
           (test(twin->state, sign->port) || (far != NO_ID && test(twin->state, far)));
}

bool sign_lacks_witness(const Twin *twin, const FaultSign *sign, PortTest is_witness)
{
    if (sign->port != NO_ID)
        return !sign_either_end(twin, sign, is_witness);
    bool needs_link = !state_node(twin->state, sign->node)->off;
    FOR_EACH_PORT (port, twin->as_built->topology, sign->node) {
        PortId far =
            needs_link ? links_peer(twin->state, port) : state_port(twin->state, port)->cable;
        if (far != NO_ID && is_witness(twin->state, far) &&
            state_owner(twin->state, far)->kind != NODE_AGGREGATION)
            return false;
    }
    return true;
}

bool sign_is_down(const Twin *twin, const FaultSign *sign)
{
    return sign->port != NO_ID && links_width_now(state_port(twin->state, sign->port)) == 0;
}

bool sign_is_out_of_reach(const Twin *twin, const FaultSign *sign)
{
    return sign->node != NO_ID && !state_node(twin->state, sign->node)->reachable;
}

bool sign_has_weak_laser(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_has_weak_laser);
}

bool sign_is_dim_or_hot(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_is_dirty) || sign_either_end(twin, sign, truth_is_hot);
}

bool sign_is_noisy(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_has_closed_eye) ||
           sign_either_end(twin, sign, truth_is_fading);
}

unsigned count_managers_in_reach(const Twin *twin)
{
    const TwinState *state = twin->state;
    unsigned count = 0;
    for (unsigned i = 0; i < state->subnet.manager_count; i++)
        count += manager_is_running(state, &state->subnet.managers[i]) &&
                 truth_is_reachable(state, state->subnet.managers[i].port);
    return count;
}

bool sign_is_recabled(const Twin *twin, const FaultSign *sign)
{
    const Topology *plan = twin->as_built->topology;
    if (sign->node == NO_ID)
        return false;
    FOR_EACH_PORT (port, plan, sign->node)
        if ((sign->port == NO_ID || sign->port == port) &&
            state_port(twin->state, port)->cable != plan->ports[port].peer)
            return true;
    return false;
}

bool sign_is_on_a_listed_host(const Twin *twin, const FaultSign *sign)
{
    const PortId ends[] = {sign->port, twin->as_built->topology->ports[sign->port].peer};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++) {
        NodeId node = state_port(twin->state, ends[i])->node;
        const Position *position = &twin->layout->positions[node];
        if (position->tier == 0 && position->rail != NO_RAIL && !state_node(twin->state, node)->off)
            return state_port(twin->state, ends[i])->width == 0;
    }
    return false;
}

bool fault_touches(const Twin *twin, const Planted *planted, PortId port)
{
    if (port == NO_ID)
        return false;
    const Topology *topology = twin->as_built->topology;
    bool struck =
        planted->nodes[0] != NO_ID && (planted->nodes[0] == topology->ports[port].node ||
                                       planted->nodes[0] == topology_neighbour(topology, port));
    for (unsigned i = 0; i < planted->port_count; i++)
        struck |= planted->ports[i] == port;
    return struck;
}

bool sign_may_have_been_busy(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return twin->state->busy_share > 0 && twin->unseen & SEEN_BUSY_DEVICES;
}
