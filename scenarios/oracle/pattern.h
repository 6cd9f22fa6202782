/* What a fabric's own pattern shows of a fault in its cabling, where no design covers the place. */
#pragma once

#include "scenarios/oracle/sign.h"
#include "scenarios/oracle/statements.h"

/* Whether the design that was handed over says what should be at the sign's place. */
bool sign_is_planned(const Twin *twin, const FaultSign *sign);

/* The finding that stands for the sign when the evidence lacks what its own rule takes, as a leaf
 * that is short of uplinks does for a dark uplink. Its rule is NULL if there is none. */
Statement sign_by_other_means(const Twin *twin, const FaultSign *sign);

/* Whether the pattern leaves no doubt, so that the fault must be found without a design. */
bool sign_breaks_a_clear_pattern(const Twin *twin, const FaultSign *sign);

/* Whether enough links like the sign's run as they should, to show that it does not. */
bool sign_has_sound_peers(const Twin *twin, const FaultSign *sign);

/* Whether a design was handed over that has every cable as it was meant to be. */
bool design_is_whole(const Twin *twin);

/* Whether neither its name nor its host's other links can tell which of the design's it is. */
bool is_known_by_place_alone(const Twin *twin, NodeId node);
