/* The Check of a rule that a file defines. */
#pragma once

#include "inspector/findings/check.h"
#include "replay/io/yaml.h"

#define OWN_CHECK_KEYS "for", "only", "where", "summary", "message", "needs", "repair"

/* The store owns the result. NULL, with the error in the YAML file, if it has no table. Its
 * conditions are not yet known to be sound. */
const Check *own_check_read(Yaml entry, RulesStore *store);
