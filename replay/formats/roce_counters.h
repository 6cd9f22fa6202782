/* A RoCE adapter's pause and congestion counters, which the congestion gate reads. */
#pragma once

#include "replay/formats/recording.h"

/* Adds a probe of the output's congestion counters, if it has any. */
void roce_counters_add(const TextFile *file, Recording *recording);
