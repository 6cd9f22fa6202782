/* Reads a scenario from its file, or from the library. docs/scenarios.md is the reference. Free a
 * Scenario with scenario_free. On failure a function returns NULL, and sets `error`. */
#pragma once

#include "scenarios/scenario/scenario.h"

/* A file, or else a library scenario's name. */
Scenario *scenario_load(const char *name, GError **error);
TextFile *scenario_open_text(const char *name, GError **error);
Scenario *scenario_parse(const TextFile *file, GError **error);
Scenario *scenario_parse_text(const char *path, const char *text, GError **error);

/* A scenario that plants nothing in a twin of what the files hold. Takes the evidence over. */
Scenario *scenario_of_recording(const char *name, Evidence *recorded, GError **error);

bool scenario_recognise(const TextFile *file);
