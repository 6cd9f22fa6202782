/* The EARLIER of `inspect --since`: any source, or the JSON of an inspection. */
#pragma once

#include "cli/common/command.h"
#include "inspector/reverify/since.h"

/* Sets `later` against it, and leaves `later->since` pointing to the result. */
Since *earlier_compare(char *path, const Options *options, Inspection *later, GError **error);
