/* How much of what the hosts can send the tiers above them can carry. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

typedef struct {
    /* What the hosts can send over what the uplinks can carry: at the median leaf, or in a whole
     * tier above if that is tighter. NaN if no leaf has both hosts and uplinks, or all hosts are on
     * one. */
    double overall;
    double worst; /* of any one leaf */
    NodeId worst_leaf;
    double worst_unit; /* at the median leaf of any one unit, or `overall` if that is more */
} Oversubscription;

/* A link of unknown rate counts as the mean of its switch's other uplinks, or host links. */
Oversubscription oversubscription_measure(const Snapshot *snapshot, const Layout *layout);

/* "32:1", "1.06:1". Interned. */
const char *oversubscription_words(double ratio);
