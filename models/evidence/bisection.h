/* What one half of the GPU nodes' links can send to the other half. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

typedef struct {
    double Tbps;         /* each way; NaN if there are no hosts, or a link's rate is not known */
    const char *halving; /* the one that gave it: "unit" or "rail" */
} Bisection;

/* The smaller minimum cut of two halvings: the leaves in the order of their units, and of their
 * rails. The least over every halving is NP-hard to find, and could be lower. A link without a
 * rate counts as `assumed_gbps`, if that is not 0. Costs two maximum flows over the switches. */
Bisection bisection_measure(const Snapshot *snapshot, const Layout *layout, double assumed_gbps);

/* "102.4 Tb/s". Interned. */
const char *bisection_words(double Tbps);
