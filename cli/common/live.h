/* What the commands that act on the twin from inside `exec` share. */
#pragma once

#include "cli/common/command.h"

/* Prints `before` and the twin's time, once the command has done its work. Returns the exit status.
 */
int live_conclude(const Options *options, const char *before, Moment now, GError **error);
