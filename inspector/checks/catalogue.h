/* The checks as a list, and by the names that users give them. */
#pragma once

#include "inspector/checks/all.h"

/* NULL-terminated. */
extern const Check *const CHECKS[];

/* NULL, with an error that suggests the nearest id, for an unknown check. */
const Check *check_find(const char *id, GError **error);
