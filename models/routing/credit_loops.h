/* Credit loops in forwarding tables. A packet holds a place beyond one link while it waits for the
 * next. If such pairs of links close a ring, traffic around it can deadlock (Dally and Seitz,
 * 1987).
 */
#pragma once

#include "models/routing/tables.h"

/* One link of a loop, and a route between two adapters that crosses it and then the next. */
typedef struct {
    PortId sender;
    PortId source, destination;
} LoopLink;

/* One shortest loop through a link of each group of links that depend on each other: an array of
 * arrays of LoopLink, which the caller unrefs. All routes are taken to be on one virtual lane, and
 * those that lead to a switch, or nowhere, do not count. */
GPtrArray *credit_loops(const Snapshot *fabric, const Tables *tables);
