/* Runs the real tools of infiniband-diags on a twin, alone or through the kit. A function that
 * takes `error` sets it when it returns false or NULL. */
#pragma once

#include "models/base/embedded.h"
#include "scenarios/paths/handover.h"

/* Holds the kit's script, as "collect". */
extern const EmbeddedFile KIT_SCRIPTS[];

/* What a terminal would show of a shell command, errors and all. Free it with g_string_free. */
GString *tools_run(const Twin *twin, const char *command, GError **error);

/* Adds the archive that the kit packs. */
bool tools_run_kit(const Handover *handover, GError **error);
