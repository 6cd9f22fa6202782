/* The nccl-tests logs in one file that a user names. docs/bandwidth.md says what is read. */
#pragma once

#include "replay/io/text_file.h"

/* The file's tests of modelled collectives, as an array that owns its Measurements. Adds an
 * interned "path:line: ..." to `notes` for whatever is passed over, cut off or unsure. If no test
 * is left it adds nothing, and gives NULL with an error that says why. */
GPtrArray *nccl_log_read(TextFile *file, GPtrArray *notes, GError **error);
