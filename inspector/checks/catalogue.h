/* The checks as a list, and by the names that users give them. */
#pragma once

#include "inspector/checks/all.h"

/* NULL-terminated. */
extern const Check *const CHECKS[];

/* A new array of the checks that the rules define, and then the shipped ones. `rules` may be NULL.
 */
GPtrArray *checks_known(const Rules *rules);

/* One of those, whatever the case of `id`. NULL, with an error that suggests the nearest, if there
 * is none. */
const Check *check_find(const char *id, const Rules *rules, GError **error);
