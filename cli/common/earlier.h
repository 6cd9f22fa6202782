/* The EARLIER of `inspect --since`: any source, or the JSON of an inspection. */
#pragma once

#include "cli/common/command.h"
#include "inspector/reverify/since.h"

/* Compares `later` with it. The caller owns the result, which `later->since` borrows. NULL, with an
 * error, if it cannot be read. */
Since *earlier_compare(char *path, const Options *options, Inspection *later, GError **error);
