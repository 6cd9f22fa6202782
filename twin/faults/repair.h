/* Physical acts on a running twin, in the vocabulary of repair plans. An act repairs the faults
 * that it would repair on site, and says nothing of whether there were any. */
#pragma once

#include "twin/twin.h"

/* NULL-terminated. */
extern const char *const REPAIR_ACTS[];

/* `targets` is NULL-terminated, and names the ports or the device that the act takes. */
bool twin_repair(Twin *twin, const char *act, const char *const *targets, GError **error);
