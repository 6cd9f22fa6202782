/* Which hosts can take part in a job, and what keeps the others out. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

typedef enum {
    OBSTACLE_NOT_ACTIVE,
    OBSTACLE_NO_LID,
    OBSTACLE_SERVICE_LEVEL,
    OBSTACLE_PARTITION,
    OBSTACLE_COUNT
} Obstacle;

/* Each completes "3 hosts, for ...". */
extern const char *const OBSTACLE_WORDS[OBSTACLE_COUNT];

typedef struct {
    uint32_t host;
    Obstacle obstacle;
} LeftOut;

/* The compute hosts that can, in topology order, as uint32_t indices into the layout's. A host with
 * a dark link can, since NCCL does without that adapter. If `left_out` is not NULL, the others are
 * appended to it. The caller unrefs the array. */
GArray *job_available_hosts(const Snapshot *snapshot, const Layout *layout, GArray *left_out);

/* Why no new job can start on any host, or NULL. Static. */
const char *job_start_refusal(const Snapshot *snapshot);
