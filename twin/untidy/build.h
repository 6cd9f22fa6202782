/* A preset as a real site would build it: with other hosts, gaps, spares and older parts. */
#pragma once

#include "models/fabric/fat_tree.h"
#include "twin/untidy/kinds.h"

/* As fat_tree_build. Every device has a plain name: see names.h. A kind for which the fabric has no
 * room is left out. */
Snapshot *untidy_build(const FatTree *shape, Untidiness kinds, uint64_t seed, GError **error);

/* The roles that those names stand for: a new array of HostDeclaration. */
GArray *untidy_host_roles(void);
