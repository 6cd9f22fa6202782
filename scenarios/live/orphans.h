/* Processes that are still on a twin when its `exec` ends, such as an OpenSM in the background. */
#pragma once

#include "twin/twin.h"

#include <sys/stat.h>

/* Ends every other process that has the twin mapped, in good order if it will. Whatever else the
 * command has left running, such as an editor, is no business of the twin's. */
void orphans_end(const Twin *twin);

/* Whether the text of a /proc/PID/maps lists the twin's state, whose fstat is given. */
bool orphans_maps_have(const char *maps, const struct stat *state);
