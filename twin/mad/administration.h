/* The built-in manager's subnet administrator (InfiniBand Architecture Specification, volume 1,
 * chapter 15). Its records are read from the devices when they are asked for. */
#pragma once

#include "twin/hardware/state.h"
#include "twin/mad/message.h"

/* The caller frees `bytes`, which is NULL if the request is lost, as when no running master has
 * that LID. */
Message administration_answer(TwinState *state, const uint8_t *mad, unsigned destination_lid);
