/* Reads a list of the site file, entry by entry. */
#pragma once

#include "replay/io/yaml.h"

/* Replaces *into, if the list is present, with what `read` makes of each entry. */
void site_read_list(Yaml list, GArray **into, size_t size, void (*read)(Yaml, GArray *));
