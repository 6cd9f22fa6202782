/* A sheet of flows for the packet engine: from, to and bytes, and optionally start_us and class. */
#pragma once

#include "models/packet/sim.h"

/* An array of FlowOrder with at least one, which the caller unrefs. NULL, with an error that names
 * the line, if any row is wrong. */
GArray *flow_list_read(const char *path, const Topology *topology, Sender sender, GError **error);
