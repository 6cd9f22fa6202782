/* How hard and for how long a campaign's faults strike: at least twice past the shipped limits, so
 * that a miss is never a matter of noise. Other rules are held to the same doses. */
#pragma once

#include "scenarios/campaign/dice.h"
#include "scenarios/campaign/draft.h"

/* The fewest days in which the kind gets there. */
unsigned dose_days(const FaultKind *kind);

/* The fault's arguments, for a start `days` before the inspection. `node` is its target, if that is
 * a device. Interned; NULL if that device cannot be brought so far. */
const char *dose_draw(const FaultKind *kind, Dice *dice, unsigned days, const Twin *twin,
                      NodeId node);
