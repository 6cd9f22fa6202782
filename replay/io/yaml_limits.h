/* Holds YAML to its limits before a document is built from it. A function that takes `error` sets
 * it when it returns false. */
#pragma once

#include "replay/io/text_file.h"

#include <libfyaml.h>

/* Also refuses what would be misread: a second document, and an anchor that is repeated or comes
 * after its alias. Bad syntax is left to whoever builds the document. */
bool yaml_check_limits(const TextFile *file, GError **error);

/* For a parser that prints nothing, and collects its errors in `diag`. fy_diag_destroy frees that;
 * fy_diag_unref would leave the errors. */
struct fy_parse_cfg yaml_quiet_config(void);
