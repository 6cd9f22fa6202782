/* Draws a campaign's arguments for a fault, from the range that its kind states. */
#pragma once

#include "models/base/dice.h"
#include "scenarios/campaign/draft.h"

/* The fault's arguments, for a start `days` before the inspection. `node` is its target, if that is
 * a device. Interned; NULL if that device cannot be brought so far. */
const char *fault_range_draw(const FaultKind *kind, Dice *dice, unsigned days, const Twin *twin,
                             NodeId node);
