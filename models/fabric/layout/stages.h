/* The stages of layout_infer, each of which fills in its part of the layout. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

void layout_find_tiers(Layout *layout);
void layout_find_hosts(Layout *layout, const Snapshot *snapshot, const GArray *declared);
void layout_find_other_roles(Layout *layout, const Snapshot *snapshot, const GArray *declared);
void layout_find_units(Layout *layout);
void layout_settle_numbering(Layout *layout);
void layout_find_stripped_hosts(Layout *layout);
void layout_find_planes(Layout *layout);
