/* From findings to the physical acts that close them, and from those to the evidence that the
 * fabric would then give. Any subset of the steps can be taken, in any order. */
#pragma once

#include "inspector/findings/check.h"
#include "inspector/repair/costs.h"
#include "inspector/score/inspection.h"

typedef struct {
    const Finding *finding;
    const Item *item;
} FindingItem;

/* Strings are interned; `from`, `to` and `serial` may be NULL. */
typedef struct {
    const char *act;    /* an Act's id */
    const char *action; /* "Swap the cables of gpu-168 mlx5_5 and gpu-168 mlx5_6" */
    const char *verify;
    Place place; /* where the technician goes; its device is NULL for paperwork */
    const char *serial;
    const char *from, *to;
    unsigned times;            /* that the act is done, as for two fans */
    double hours, parts;       /* of all those, if each works at once */
    double first_time;         /* the chance that one does */
    GArray *closes;            /* of FindingItem; never empty */
    bool moves_data;           /* it can change what the network carries */
    struct StepEffect *effect; /* private: what it changes in the evidence */
} Step;

/* Every step that the findings call for, by finding number; the array owns them, and they borrow
 * from the inspection. Adds to `notes` a sentence for each finding that no step can close. */
GPtrArray *steps_for(const Inspection *inspection, const Costs *costs, GPtrArray *notes);

/* A copy of the inspection's evidence, after these steps. */
Evidence *steps_apply(const Inspection *inspection, const GPtrArray *steps);

/* Only the wiring and the readings that a JobFabric needs, after these steps. Much quicker. Nodes
 * and ports keep their indices, and the topology is the inspected one itself if no cable moves. */
Snapshot *steps_apply_to_network(const Inspection *inspection, const GPtrArray *steps);

/* Whether there is code that makes steps of this kind. */
bool steps_know(RepairKind kind);
