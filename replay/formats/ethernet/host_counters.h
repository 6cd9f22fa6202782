/* An mlx5 adapter's counters, by the names that `ethtool -S`, `rdma statistic` and hw_counters
 * give them. */
#pragma once

#include "replay/formats/ethernet/record.h"

/* A counter that is of no use adds nothing. */
void host_counter_add(PortRecord *port, const char *name, uint64_t value);
