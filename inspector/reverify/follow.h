/* Follows each item of an earlier report into a later inspection. */
#pragma once

#include "inspector/reverify/since.h"

/* `report` is the earlier inspection's JSON. Gives the later findings their earlier numbers. NULL,
 * with an error, if it is no such report, is the more recent of the two, or is of another fabric.
 * Free the result with since_free. */
Since *since_new(json_t *report, Inspection *later, GError **error);
