/* What a command reads is often the only copy, and is easily named as its output by mistake. */
#pragma once

#include "cli/command.h"

/* An error if `output`, which may be NULL, is a file or folder that the options name as input. */
bool output_spares_inputs(const Options *options, const char *output, GError **error);
