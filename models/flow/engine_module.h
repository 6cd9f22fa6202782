/* Loading SimGrid's module. With the libraries that it brings it holds 26 MB and takes 20 ms, which
 * a command that shares no links need not pay. */
#pragma once

#include "models/flow/engine.h"

#include <glib.h>

typedef __typeof__(&engine_share) EngineShare;

/* Loads it, the first time. NULL, with `error` set, if it is not installed beside the program. */
EngineShare engine_module_open(GError **error);
