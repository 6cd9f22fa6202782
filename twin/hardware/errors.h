/* From a port's lanes to the rates at which its errors grow and its link drops. */
#pragma once

#include "twin/hardware/state.h"

/* Sets the port's `growth` for the present physics step. True if that has changed what its link can
 * carry by enough for a job to notice. */
bool errors_update(const TwinState *state, TwinPort *port, double warming_c);

/* How often the port's link drops, for causes at either end. The link must be up. */
double errors_drops_per_s(const TwinState *state, const TwinPort *port);
