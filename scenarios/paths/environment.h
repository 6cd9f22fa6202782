/* The environment in which another program's MADs go to a twin. */
#pragma once

#include "twin/twin.h"

/* Names the socket by which a program inside `exec` asks the twin to change. */
#define CONTROL_VARIABLE "IBTWIN_CONTROL"

/* `control` is that socket's name, or "" for a program that only reads the twin. Free the result
 * with g_strfreev. NULL, with `error` set, if the preload library could not be loaded. */
GStrv environment_for_twin(const Twin *twin, const char *control, GError **error);
