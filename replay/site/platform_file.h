/* The platform file: a kind of server, or a calibration of one. See docs/nccl-model.md. A function
 * that takes `error` sets it when it returns false. */
#pragma once

#include "models/nccl/platform.h"
#include "replay/io/text_file.h"

enum { PLATFORM_FORMAT = 1 };

bool platform_read(const TextFile *file, Platform *platform, GError **error);

/* A shipped platform by its name, or else the platform file at that path. */
bool platform_load(const char *name_or_path, Platform *platform, GError **error);

/* A whole platform file, which platform_read reads back. Save it with file_write. */
void platform_write(const Platform *platform, GString *out);
