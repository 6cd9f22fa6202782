/* The script for a site where nothing may be installed. */
#pragma once

#include "scenarios/rehearsal/visit.h"

/* Writes it into `folder`, which is made if need be. Returns its path, interned; or NULL, with
 * `error` set. */
const char *kit_write(const Visit *visit, const char *folder, GError **error);

#define KIT_SCRIPT "collect.sh"
