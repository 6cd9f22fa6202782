/* The two ends of a RoCE queue pair: go-back-N, and the CNPs and pacing of DCQCN. Private to this
 * folder.
 *
 * Acknowledgements are not packets. A NAK or a CNP takes the time of an idle path, and is never
 * lost. */
#pragma once

#include "models/packet/parts.h"

/* Gives a packet that is leaving its sequence number. */
void roce_send(PacketSim *sim, Packet *packet, Picos now);

/* When the flow may send again, or should ask again. */
Picos roce_ready_at(PacketSim *sim, uint32_t flow, Picos now);

/* The packet is out of the receiving adapter's buffer at `at`. */
void roce_receive(PacketSim *sim, const Packet *packet, Picos at);

/* For an EVENT_CNP, an EVENT_NAK and an EVENT_TIMEOUT. */
void roce_slow_down(PacketSim *sim, uint32_t flow, Picos now);
void roce_go_back(PacketSim *sim, uint32_t flow, uint32_t sequence);
void roce_time_out(PacketSim *sim, uint32_t flow, Picos now);
