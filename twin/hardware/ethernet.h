/* An Ethernet port's counters. Its settings are in TwinEthernet, and need no code. */
#pragma once

#include "twin/hardware/state.h"

/* Fills `counts` with the port's counters as of now, from FIELD_PAUSES_SENT on. */
void ethernet_counters(const TwinState *state, PortId id, double counts[ETHERNET_COUNTERS]);

/* Brings the counters of both ends of a link up to now. Call it before a storm on it can start or
 * end, or meet another watchdog. */
void ethernet_settle(TwinState *state, PortId port);

static inline double *ethernet_counter(const TwinState *state, PortId port, Field field)
{
    return &state_ethernet(state, port)->counters[field - FIELD_PAUSES_SENT];
}

/* Whether the two ends of the port's cable are set to different codes, and so cannot train. */
static inline bool ethernet_fec_differs(const TwinState *state, const TwinPort *port)
{
    return state_is_ethernet(state) && port->best_fec != state_port(state, port->cable)->best_fec &&
           (port->best_fec == FEC_NONE || state_port(state, port->cable)->best_fec == FEC_NONE);
}

/* Leaves share a seed, as under SONiC. A path can cross two spines, so each has its own. */
static inline uint32_t ethernet_usual_seed(const TwinNode *node, NodeId id)
{
    return node->tier < 2 ? 0 : id + 1;
}
