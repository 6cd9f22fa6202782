/* Works out a layout from a snapshot, stage by stage. Free it with layout_free. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

/* Keeps a reference to the topology. `declared` holds HostDeclarations, and may be NULL. Costs
 * about one pass over the ports. */
Layout *layout_infer(const Snapshot *snapshot, const GArray *declared);

/* A layout with tiers, and no hosts. */
Layout *layout_of_tiers(Topology *topology);
