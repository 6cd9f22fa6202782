/* What is really so at one port, for judging the inspector. It never sees any of this. */
#pragma once

#include "twin/hardware/links.h"
#include "twin/mad/locate.h"
#include "twin/twin.h"

typedef bool (*PortTest)(const TwinState *state, PortId port);

static inline bool truth_is_withdrawn(const TwinState *state, PortId port)
{
    return state_port(state, port)->withdrawn;
}

static inline bool truth_is_reachable(const TwinState *state, PortId port)
{
    return state_owner(state, port)->reachable;
}

static inline bool truth_is_out_of_reach(const TwinState *state, PortId port)
{
    return !state_owner(state, port)->reachable;
}

/* Its switch has no link to any device that can be reached. */
static inline bool truth_is_on_lost_switch(const TwinState *state, PortId port)
{
    const TwinNode *node = state_owner(state, port);
    for (unsigned number = 1; number <= node->port_count; number++) {
        PortId far =
            links_peer(state, state_find_port(state, state_port(state, port)->node, number));
        if (far != NO_ID && truth_is_reachable(state, far))
            return false;
    }
    return node->kind == NODE_SWITCH && !node->reachable;
}

/* Discovery finds its device, but the forwarding tables lead no request there and back. */
static inline bool truth_is_unrouted(const TwinState *state, PortId port)
{
    const TwinNode *node = state_owner(state, port);
    unsigned lid = node->kind == NODE_SWITCH ? node->lid : state_port(state, port)->lid;
    PlanePort arrival;
    return !state_is_ethernet(state) && agent_locate(state, lid, &arrival) &&
           !agent_deliver(state, lid, &arrival);
}

static inline bool truth_is_lossy(const TwinState *state, PortId port)
{
    return state_owner(state, port)->mad_loss > 0 || truth_is_unrouted(state, port);
}

/* Its link is up, and waits for a subnet manager. */
static inline bool truth_is_idle(const TwinState *state, PortId port)
{
    return !state_is_ethernet(state) && links_width_now(state_port(state, port)) &&
           !links_active_now(state_port(state, port));
}

static inline bool truth_is_in_a_drop(const TwinState *state, PortId port)
{
    return state_port(state, port)->drop != DROP_NONE;
}

/* Worn, or half as bright as the one next to it. */
static inline bool truth_has_weak_laser(const TwinState *state, PortId port)
{
    const TwinPort *self = state_port(state, port);
    bool weak = self->laser_wear.to > 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        weak |= self->lanes[(lane + 1) % LANES].launch_dbm - self->lanes[lane].launch_dbm > 3;
    return weak;
}

static inline bool truth_has_weaker_fec(const TwinState *state, PortId port)
{
    const TwinPort *self = state_port(state, port);
    return self->width && self->fec != links_usual_fec(state, self->speed);
}

static inline bool truth_has_fec_off(const TwinState *state, PortId port)
{
    return state_is_ethernet(state) && state_port(state, port)->best_fec == FEC_NONE;
}

static inline bool truth_is_blind(const TwinState *state, PortId port)
{
    return state_module(state, state_port(state, port))->blind;
}

static inline bool truth_is_dirty(const TwinState *state, PortId port)
{
    return state_port(state, port)->dirt_db > 0;
}

static inline bool truth_is_fading(const TwinState *state, PortId port)
{
    return state_port(state, port)->attenuation_db.to > 0;
}

static inline bool truth_is_hot(const TwinState *state, PortId port)
{
    return state_owner(state, port)->heat_c > 0;
}

static inline bool truth_has_closed_eye(const TwinState *state, PortId port)
{
    return state_port(state, port)->penalty_db.lanes != 0;
}

static inline bool truth_has_lost_lock(const TwinState *state, PortId port)
{
    return state_port(state, port)->noisy_lanes != 0;
}

static inline bool truth_is_edr(const TwinState *state, PortId port)
{
    return state_port(state, port)->best_speed == SPEED_EDR;
}

static inline bool truth_answers_well(const TwinState *state, PortId port)
{
    return truth_is_reachable(state, port) && !truth_is_lossy(state, port);
}

/* Whether a job that started now would send through this port of an adapter. */
bool truth_is_in_a_job(const Twin *twin, PortId port);

/* Whether the switch or module with this serial is where no request can read it. With NULL, any. */
bool truth_is_out_of_sight(const TwinState *state, const char *serial);
