/* The stages of layout_infer, one file each. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

/* The stages of layout_infer. Each has its own file, and the two on roles share one. */
void layout_find_tiers(Layout *layout);
void layout_find_hosts(Layout *layout, const Snapshot *snapshot, const GArray *declared);
void layout_find_other_roles(Layout *layout, const Snapshot *snapshot, const GArray *declared);
void layout_find_units(Layout *layout);
void layout_settle_numbering(Layout *layout);
void layout_find_stripped_hosts(Layout *layout);
