/* What `grep -H .` shows of a device's files in /proc and /sys, and of nccl.conf. */
#pragma once

#include "replay/formats/recording.h"

/* Adds a record of those that tell of Ethernet, if there are any, and passes over other lines. */
void kernel_files_add(const TextFile *file, Recording *recording);
