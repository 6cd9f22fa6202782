/* Fitting modules into cages, each with the small differences that real ones have. */
#pragma once

#include "models/fabric/layout/layout.h"
#include "twin/hardware/state.h"

/* Fits one into each cage that has a cable, and draws the properties of every lane. Two
 * adapters of a host share one where `rail_mates` (see TwinOptions) or their recorded serials say
 * so. */
void optics_fit(TwinState *state, const Snapshot *as_built, const Layout *layout,
                const uint8_t *rail_mates);

/* Fits a module into the empty cage of this port. */
void optics_fit_spare(TwinState *state, const Snapshot *as_built, PortId port);
