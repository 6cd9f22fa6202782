/* What the passing of time does to the counters. */
#pragma once

#include "twin/hardware/state.h"

/* Moves the clock to `until_s`, which must lie within the current physics step, and counts what
 * happens on the way. Steady ports, which are nearly all, are left to catch up later unless
 * `every_port`. */
void counters_advance(TwinState *state, int64_t until_s, bool every_port);

/* Clears the counters at both ends, as whoever repairs a link does to see whether that helped. */
void counters_clear_link(TwinState *state, PortId port);

/* Clears those of every port of a device. */
void counters_clear_node(TwinState *state, NodeId node);
