/* Steps as a technician's punch list. docs/repairs.md explains the columns. */
#pragma once

#include "inspector/repair/steps/steps.h"

/* Appends CSV: a heading, then a row for each Step in the order given. */
void punch_list_write(const GPtrArray *steps, GString *out);

/* The rack that a device's name gives away, as in "dc1-rack12-leaf3"; or NULL. Interned. */
const char *punch_list_rack(const char *device);
