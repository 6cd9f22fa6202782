/* From findings to the physical acts that close them, and from those to the evidence that the
 * fabric would then give. Any subset of the steps can be taken, in any order. */
#pragma once

#include "inspector/repair/costs.h"
#include "inspector/score/inspection.h"

/* Every step that the findings call for, by finding number; the new array owns them, and they
 * borrow from the inspection. Adds to `notes` a sentence for each finding that no step can close.
 */
GPtrArray *steps_for(const Inspection *inspection, const Costs *costs, GPtrArray *notes);

/* A copy of the inspection's evidence, after these steps. Free it with evidence_free. */
Evidence *steps_apply(const Inspection *inspection, const GPtrArray *steps);

/* Only the wiring and the readings that a JobFabric needs, after these steps. Much quicker. Nodes
 * and ports keep their indices, and the topology is the inspected one itself if no cable moves.
 * Release it with snapshot_unref. */
Snapshot *steps_apply_to_network(const Inspection *inspection, const GPtrArray *steps);

/* Whether there is code that makes steps of this kind. */
bool steps_know(RepairKind kind);
