/* Running other programs on a twin. On failure a function returns NULL or false, and sets `error`.
 */
#pragma once

#include "twin/twin.h"

/* Runs the command with the preload library attached to the twin, and waits for it. The twin's
 * clock runs at `speed` times the wall's. `status` gets its exit status as a shell would report it.
 * False if it could not be started. The signals that end a program are passed on to the command,
 * and stay blocked afterwards. */
bool exec_on_twin(Twin *twin, double speed, char **command, int *status, GError **error);

/* The time of the twin that this process was started in by exec_on_twin, or MOMENT_UNKNOWN. */
Moment exec_twin_time(void);
