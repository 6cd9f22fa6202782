/* Cables, and the links that train over them. */
#pragma once

#include "models/fabric/wire.h"
#include "twin/hardware/state.h"

/* Plugs a cable into two ports. Any cable that was in either is taken away. */
void links_plug(TwinState *state, PortId a, PortId b);
void links_unplug(TwinState *state, PortId port);

/* Takes a link down, for links_train to bring up afresh. */
void links_bounce(TwinState *state, PortId port);

/* Exchanges the cables of two ports. */
void links_swap(TwinState *state, PortId a, PortId b);

/* Brings every link to the state that its hardware allows, counts those that went down, and works
 * out what the management port can reach. Call it after changing any hardware. */
void links_train(TwinState *state);

/* For when no manager will make the tools' link Active: an inspector would try another host. */
void links_move_tools_to_active_port(TwinState *state);

/* Looks at a port that is not steady. True if a lane has become too noisy to lock, or clean again,
 * so that links_train has work to do. */
bool links_watch(const TwinState *state, TwinPort *port, double warming_c);

/* One bit for each Speed. */
unsigned links_supported_speeds(const TwinPort *port);
unsigned links_enabled_speeds(const TwinPort *port);

/* The code that links of this generation agree on. */
Fec links_usual_fec(const TwinState *state, Speed speed);

/* The port at the far end of a link that is up, or in a drop. Otherwise NO_ID. */
static inline PortId links_peer(const TwinState *state, PortId port)
{
    return state_port(state, port)->width ? state_port(state, port)->cable : NO_ID;
}

/* Whether the manager would leave the port's link in Initialize, or its BGP session stay down. */
static inline bool links_is_stuck(const TwinState *state, const TwinPort *port)
{
    const TwinPort *far = port->cable == NO_ID ? port : state_port(state, port->cable);
    if (state_is_ethernet(state) && (state_node(state, port->node)->kind != NODE_SWITCH ||
                                     state_node(state, far->node)->kind != NODE_SWITCH))
        return false;
    return port->stuck || port->unaddressed || far->stuck || far->unaddressed;
}

/* The width that a tool would see at this moment. */
static inline unsigned links_width_now(const TwinPort *port)
{
    return port->drop == DROP_POLLING ? 0 : port->width;
}

static inline bool links_active_now(const TwinPort *port)
{
    return port->active && port->drop == DROP_NONE;
}

/* As PortInfo gives it. */
static inline unsigned links_logical_state(const TwinPort *port)
{
    return port->drop == DROP_POLLING ? PORT_STATE_DOWN
           : links_active_now(port)   ? PORT_STATE_ACTIVE
           : port->armed              ? PORT_STATE_ARMED
           : port->width              ? PORT_STATE_INIT
                                      : PORT_STATE_DOWN;
}
