/* The engines behind tables_compute. Each fills in tables that start with no routes. */
#pragma once

#include "models/routing/subnet.h"

/* Routes the managed switches, or else the rest. The other engines route only the managed ones. */
void minhop_route(const Subnet *subnet, bool managed, Tables *tables);

/* minhop's balancing, over the paths that never go up after going down. */
void updn_route(const Subnet *subnet, Tables *tables);

/* False, with nothing routed, if ftree refuses the subnet. */
bool ftree_route(const Subnet *subnet, bool roots_given, Tables *tables);
