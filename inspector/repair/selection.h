/* From what a user calls repairs to the steps. The steps stay the planner's. Each function returns
 * false, with an error, for a name that means nothing here or a file that cannot be read. */
#pragma once

#include "inspector/repair/planner.h"

/* Adds to `chosen`, in the planner's order, the steps that `name` stands for: a rule, a finding's
 * number, a severity, "closing", "all", a port, a device or a host. */
bool selection_add(const Planner *planner, const char *name, GPtrArray *chosen, GError **error);

/* The same for names with commas between them. */
bool selection_add_names(const Planner *planner, const char *list, GPtrArray *chosen,
                         GError **error);

/* The same for a file of such lists, or else for such a list. */
bool selection_add_list(const Planner *planner, const char *list_or_path, GPtrArray *chosen,
                        GError **error);
