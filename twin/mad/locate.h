/* Finds the port that holds a LID. */
#pragma once

#include "twin/hardware/planes.h"

/* The port by which a packet for this LID arrives. False if none can. */
bool agent_locate(const TwinState *state, unsigned lid, PlanePort *arrival);

/* The same for a request, which follows the forwarding tables there and back. Tables that nobody
 * has asked for yet are left uncomputed only while they would lead everywhere. */
bool agent_deliver(const TwinState *state, unsigned lid, PlanePort *arrival);
