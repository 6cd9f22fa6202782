/* Whether anything has changed that a job's path or pace depends on. */
#pragma once

#include "twin/hardware/state.h"

/* The same for two states only if jobs would find them the same. A drop is no change. */
uint64_t digest_of_fabric(const TwinState *state);
