/* Which of the built-in subnet managers are running, and telling them of a change. */
#pragma once

#include "models/fabric/wire.h"
#include "twin/hardware/links.h"

static inline bool manager_is_running(const TwinState *state, const TwinManager *manager)
{
    const TwinNode *node = state_owner(state, manager->port);
    return !manager->stopped && !node->off && !node->mute &&
           (node->kind == NODE_SWITCH || links_peer(state, manager->port) != NO_ID);
}

/* The running manager on this node, or NULL. */
static inline const TwinManager *manager_on(const TwinState *state, NodeId node)
{
    const TwinManager *managers = state->subnet.managers;
    for (const TwinManager *manager = managers; manager < managers + state->subnet.manager_count;
         manager++)
        if (state_port(state, manager->port)->node == node && manager_is_running(state, manager))
            return manager;
    return NULL;
}

/* As SMInfo gives it. */
static inline unsigned manager_state(const TwinState *state, const TwinManager *manager)
{
    return manager - state->subnet.managers == state->subnet.master ? SM_MASTER : SM_STANDBY;
}

/* A switch's LID, or the port's own. */
static inline unsigned manager_lid(const TwinState *state, const TwinManager *manager)
{
    const TwinNode *node = state_owner(state, manager->port);
    return node->kind == NODE_SWITCH ? node->lid : state_port(state, manager->port)->lid;
}

/* The master, if it is running; else NULL. */
static inline const TwinManager *manager_leading(const TwinState *state)
{
    const TwinSubnet *subnet = &state->subnet;
    const TwinManager *master = subnet->master >= 0 ? &subnet->managers[subnet->master] : NULL;
    return master && manager_is_running(state, master) ? master : NULL;
}

/* Whether a link that trains will carry data. Ethernet needs no manager for that. */
static inline bool manager_brings_links_up(const TwinState *state)
{
    return state_is_ethernet(state) || manager_leading(state);
}

/* Whether the last sweep found a master, or none is needed. */
static inline bool manager_was_found(const TwinState *state)
{
    return state_is_ethernet(state) || state->subnet.master >= 0;
}

/* Assumed: from a trap to the end of the sweep that it causes. */
enum { SWEEP_S = 2 };

static inline void manager_log(TwinState *state, LogKind kind, unsigned about)
{
    state->log.entries[state->log.count++ % LOG_ENTRIES] =
        (LogEntry){(int32_t)state->now_s, kind, about};
}

/* Only a switch tells of a port that has gone up or down, and only a master hears. */
static inline void manager_log_trap(TwinState *state, NodeId id)
{
    const TwinNode *node = state_node(state, id);
    if (node->kind == NODE_SWITCH && !node->off && !node->mute && manager_leading(state))
        manager_log(state, LOG_TRAP, node->lid);
}

/* Tells the managers that the hardware or their configuration has changed. */
void manager_notice(TwinState *state);

/* The same for a change made by a tool. The clock stands still for tools, so the sweep is due now;
 * only a failover must wait. */
void manager_notice_at_once(TwinState *state);

/* If a sweep is due and the SM daemon runs, wakes it and waits for the sweep. Call it without the
 * lock. */
void manager_await_sweep(TwinState *state);

/* Whether all traffic follows the forwarding tables. Debian's OpenSM has no adaptive routing. */
static inline bool manager_routes_statically(const TwinState *state)
{
    return state->subnet.tables_by_sets || state->subnet.active != ROUTING_ADAPTIVE;
}
