/* Compares two snapshots: devices and cables here, and readings in readings.c. */
#pragma once

#include "inspector/diff/diff.h"

/* Borrows both; free the result with diff_free. NULL, with an error, if the two have no device in
 * common. */
Diff *diff_new(const Snapshot *before, const Snapshot *after, GError **error);
