/* What the commands that act on the twin from inside `exec` share. */
#pragma once

#include "cli/common/command.h"

/* Reports that the command has done its work: `before`, and then the twin's time. */
void live_report(const Options *options, const char *before, Moment now, Output *output);
