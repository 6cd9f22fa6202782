/* The queue settings that each device holds: what a Set has left there, or else the site's own. */
#pragma once

#include "twin/hardware/state.h"

#include <infiniband/mad.h>

static inline unsigned qos_switch_life(const TwinState *state, const TwinNode *node)
{
    return node->as_switch.life_time ? node->as_switch.life_time - 1U : state->queues.switch_life;
}

static inline const ArbitrationEntry *qos_table(const TwinState *state,
                                                const TwinSettings *settings, unsigned priority)
{
    return settings->has_arbitration[priority] ? settings->arbitration[priority]
                                               : state->queues.arbitration.tables[priority];
}

static inline unsigned qos_high_limit(const TwinState *state, const TwinSettings *settings)
{
    return settings->has_info ? mad_get_field((void *)settings->info, 0, IB_PORT_VL_HIGH_LIMIT_F)
                              : state->queues.arbitration.high_limit;
}

/* Of a switch's port. */
static inline unsigned qos_head_life(const TwinState *state, const TwinPort *port)
{
    if (port->settings.has_info)
        return mad_get_field((void *)port->settings.info, 0, IB_PORT_HOQ_LIFE_F);
    bool to_host = port->cable != NO_ID && state_owner(state, port->cable)->kind != NODE_SWITCH;
    return to_host ? state->queues.host_head_life : state->queues.head_life;
}
