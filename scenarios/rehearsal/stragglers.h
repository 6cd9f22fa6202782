/* Processes that are still on a twin when its `exec` ends, such as an OpenSM in the background. */
#pragma once

#include "twin/twin.h"

/* Ends every other process that has the twin mapped, in good order if it will. Whatever else the
 * command has left running, such as an editor, is no business of the twin's. */
void stragglers_end(const Twin *twin);
