/* Links that drop and come back: Down, Polling, Initialize, and Active once a manager has swept. */
#pragma once

#include "twin/twin.h"

/* Gives a link the rate of drops that its hardware has now, up to the end of the physics step. Call
 * it for either port, or for one that has lost its link. True if it may drop, now or in a later
 * step. */
bool drops_plan(TwinState *state, PortId id);

/* Moves a link on to its next state, when its timer is due. */
void drops_step(Twin *twin, PortId id);
