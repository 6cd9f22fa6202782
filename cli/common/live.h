/* What the commands that act on the twin from inside `exec` share. */
#pragma once

#include "cli/common/command.h"

/* Reports that the command has done its work: `before`, the twin's time, and the jobs that stand
 * still. `reply` is the twin's, or NULL if there is an error. Returns the exit status. */
int live_report(const Options *options, const char *before, json_t *reply, Output *output);

/* Checks the option --speed. */
bool live_speed_is_valid(double speed, GError **error);
