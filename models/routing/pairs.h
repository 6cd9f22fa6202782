/* Pairs of adapters whose routes cover a fabric's links, for point-to-point tests. */
#pragma once

#include "models/fabric/layout/layout.h"
#include "models/routing/tables.h"

typedef struct {
    PortId from, to;
    /* From 1. The flows of a round share no link, so each should get its full rate. */
    unsigned round;
} Pair;

/* An array of Pair, by round, which the caller unrefs. Each link that the tables use is crossed
 * each way by two pairs where that is possible, so that a slow one can be told from its
 * neighbours. Without tables, as on Ethernet, that holds for the hosts' links, and one more pair
 * leaves each leaf. */
GArray *pairs_plan(const Snapshot *fabric, const Layout *layout, const Tables *tables);
