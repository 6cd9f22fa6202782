/* One entry under `rules`. Errors stay in the YAML file. */
#pragma once

#include "inspector/findings/check.h"
#include "replay/io/yaml.h"

/* yaml_require in a file that stands alone, and yaml_get in one that extends. Either way, what the
 * file leaves out keeps the value that it has. */
typedef Yaml (*Getter)(Yaml mapping, const char *key);

/* The rule must have its check. The store takes what is allocated. */
void entry_read(Yaml mapping, Getter get, Rule *rule, RulesStore *store);

/* Whether it defines a rule, and does not only give a shipped one its values. */
bool entry_is_own(Yaml entry);

/* Its `check` is NULL if the entry is of no use. */
Rule entry_read_own(Yaml entry, RulesStore *store);
