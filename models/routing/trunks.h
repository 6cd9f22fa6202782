/* The cables between switches, and what adaptive routing can send over their shortest paths. */
#pragma once

#include "models/fabric/topology.h"

typedef struct Trunks Trunks;

/* Borrows both. `capacities` is what each port can send, by PortId. Free it with trunks_free. */
Trunks *trunks_new(const Topology *topology, const double *capacities);
void trunks_free(Trunks *trunks);

/* What one switch can send to another. 0 if no path joins them, or either is no switch. */
double trunks_capacity(Trunks *trunks, NodeId source, NodeId destination);

/* Carries the bytes that wait at each switch (`at`, by NodeId, which is overwritten) to
 * `destination`, and adds what each port sends on the way to `sent`. */
void trunks_spread(Trunks *trunks, NodeId destination, double *at, double *sent);

/* The cables on a shortest path between two switches. 0 if no path joins them. */
unsigned trunks_hops(Trunks *trunks, NodeId source, NodeId destination);

typedef struct {
    const PortId *ports;
    unsigned count;
} Ways;

/* The ports by which a switch is on a shortest path to another, in the order of their numbers. They
 * are borrowed until that switch is asked of again. */
Ways trunks_ways(Trunks *trunks, NodeId source, NodeId destination);

/* Whether one of the shortest paths between two switches leaves by this port of a trunk. */
bool trunks_may_use(Trunks *trunks, NodeId source, NodeId destination, PortId port);

/* Back-pressure on what the switches in `at` (by NodeId) send to `destination`. A port waits if its
 * traffic goes on to one of the `roots` (by PortId), or, with `held_there`, wherever it goes. Sets
 * `waits` for those, and leaves `at` true for each switch that holds up what feeds it. */
void trunks_hold_back(Trunks *trunks, NodeId destination, bool held_there, const bool *roots,
                      bool *at, bool *waits);
