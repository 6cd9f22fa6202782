/* Priority flow control (IEEE 802.1Qbb): the buffer at the far end of an Ethernet link, the pauses
 * that it sends back, and the watchdog at the near end. Private to this folder.
 *
 * A pause holds until its resume. The frames that would refresh it are counted, and need no event,
 * so the clock can jump while a fabric is stalled. */
#pragma once

#include "models/packet/parts.h"

/* `index` is that of a link. For one that carries data, once the queues are built. */
void pfc_open(PacketSim *sim, uint32_t index);

/* Finds room for a packet at the far end of the link that it came over, in its `lane`, and pauses
 * the link if it must. False if there is none. */
bool pfc_admit(PacketSim *sim, const Packet *packet, Picos now);
void pfc_release(PacketSim *sim, const Packet *packet, Picos now);

/* For an EVENT_PAUSE. The link may be able to send again. */
void pfc_hear(PacketSim *sim, const Packet *signal, Picos now);

/* For an EVENT_WATCHDOG. True if it has found a storm, and the lane's queue is to be dropped. */
bool pfc_watch(PacketSim *sim, uint32_t index, unsigned lane, Picos now);

/* The pause frames that the link's far end has sent, and how long they have held it. */
uint64_t pfc_frames(const PacketSim *sim, uint32_t index);
Picos pfc_paused_ps(const PacketSim *sim, uint32_t index);
