/* The built-in subnet manager of a live twin. Routing needs libraries that the preload library does
 * without, so a child process makes the sweeps that tools' Sets call for. */
#pragma once

#include "twin/twin.h"

/* Programs the tables, and keeps them so until twin_free or the end of this process. False, with
 * `error` set, if the daemon cannot be forked. */
bool sm_daemon_start(Twin *twin, GError **error);
void sm_daemon_stop(Twin *twin);
