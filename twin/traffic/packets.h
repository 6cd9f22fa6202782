/* The packet engine on a twin. The fabric may be the twin's own or a reading of it, since devices
 * are found by GUID. */
#pragma once

#include "models/packet/sim.h"
#include "twin/hardware/state.h"

/* The fabric of the snapshot, with the settings, cables and hosts that the twin really has. Free it
 * with packet_fabric_free. */
PacketFabric *packets_fabric(const TwinState *state, const Snapshot *snapshot,
                             const Tables *tables);

/* Adds what the run has sent, waited, discarded, paused and marked to the twin's counters. */
void packets_count(TwinState *state, const PacketFabric *fabric, const PacketSim *sim);
