/* Which ports wait for credits behind a bottleneck, without following any packet. */
#pragma once

#include "models/routing/network.h"

/* The ports by which any of the `legs` (of Leg) goes on to one of the `roots`. Both `roots` and the
 * result are by PortId. Free it with g_free. */
bool *back_pressure(const Network *network, const Snapshot *snapshot, GArray *legs,
                    const bool *roots);
