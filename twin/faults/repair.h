/* Physical acts on a running twin, in the vocabulary of repair plans. An act repairs the faults
 * that it would repair on site, and says nothing of whether there were any. */
#pragma once

#include "twin/twin.h"

/* NULL-terminated. */
extern const char *const REPAIR_ACTS[];

/* Does the act called `name`. `targets` is NULL-terminated, and names the ports or the device that
 * it takes. False, with `error` set and nothing changed, if the act or a target is wrong. */
bool twin_repair(Twin *twin, const char *name, const char *const *targets, GError **error);
