/* A site's own names for a preset's devices. The twin works out its layout from the plain names
 * first, so that the truth rests on none of the inspector's guesses. */
#pragma once

#include "twin/twin.h"

/* Renames the devices of `as_built`, and the hosts of the layout. */
void untidy_rename(const Twin *twin);

/* What its host's driver calls a GPU host's adapter. Interned. */
const char *untidy_driver_name(const Twin *twin, NodeId adapter);
