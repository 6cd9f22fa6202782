/* How much of the hosts' traffic had to leave its leaf. Within a unit, on its rails, none does. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

/* What the leaves sent up over what the adapters sent, given by PortId. NaN if they sent nothing.
 */
double locality_spine_share(const Layout *layout, const double *sent);

/* The same, from the data counters of two snapshots; `layout` is the later one's. NaN also if a
 * counter was not read, is full or was cleared. */
double locality_between(const Snapshot *earlier, const Snapshot *later, const Layout *layout);
