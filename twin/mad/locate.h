/* Finds the port that holds a LID. */
#pragma once

#include "twin/hardware/planes.h"

/* The port by which a packet for this LID arrives. False if none can. */
bool agent_locate(const TwinState *state, unsigned lid, PlanePort *arrival);
