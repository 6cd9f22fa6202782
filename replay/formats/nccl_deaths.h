/* What NCCL and nccl-tests print when a job dies. */
#pragma once

#include "models/evidence/probe.h"
#include "replay/io/text_file.h"

/* Whether the file has any such line. */
bool nccl_deaths_recognise(const TextFile *file);

/* An array of Probe, for the caller to unref: one for each adapter on which a transfer failed. If
 * the log names none, one for the first host that gave up, since the others only follow it. */
GArray *nccl_deaths_read(const TextFile *file, Moment taken);
