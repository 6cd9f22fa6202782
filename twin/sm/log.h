/* The built-in subnet managers' log, which reads as OpenSM's does. */
#pragma once

#include "twin/twin.h"

/* Appends the entries from number `first` on that are still kept, and returns the next number. From
 * the start, the takeovers that are older than those come first. */
uint64_t manager_log_write(const TwinState *state, uint64_t first, GString *out);

/* Sets FIELD_MASTER_CHANGES, as a reader of the log would. */
void manager_log_takeovers(const TwinState *state, Snapshot *snapshot);
