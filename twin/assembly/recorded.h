/* Making a twin read as the fabric that it was recorded from did, faults and all. */
#pragma once

#include "twin/hardware/state.h"

/* Puts the readings that `as_built` has into the hardware, over what was invented for it. */
void recorded_adopt(TwinState *state, const Snapshot *as_built);

/* Adds to `notes` what a twin of this recording or plan has to assume. */
void recorded_assumptions(const Snapshot *recording, GPtrArray *notes);
