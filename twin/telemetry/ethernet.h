/* What only an Ethernet twin's devices report. `row` is the snapshot's, and `id` the state's. */
#pragma once

#include "twin/hardware/state.h"

void ethernet_read_device(Snapshot *snapshot, NodeId row, const TwinState *state, NodeId id);
void ethernet_read_settings(Snapshot *snapshot, PortId row, const TwinState *state, PortId id);
void ethernet_read_counters(Snapshot *snapshot, PortId row, const TwinState *state, PortId id);
