/* Which hosts can take part in a job, and what keeps the others out. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

typedef enum {
    OBSTACLE_NOT_ACTIVE,
    OBSTACLE_NO_LID,
    OBSTACLE_SERVICE_LEVEL,
    OBSTACLE_PARTITION,
    OBSTACLE_NO_GID,
    OBSTACLE_MTU,
    OBSTACLE_WRONG_PLANE,
    OBSTACLE_ONE_PLANE,
    OBSTACLE_STORM,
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
 * appended to it. `number` is that of the job's partition, or 0 for the one that most adapters
 * share. The caller unrefs the array. */
GArray *job_available_hosts(const Snapshot *snapshot, const Layout *layout, unsigned number,
                            GArray *left_out);

/* What keeps a cabled adapter port out of a job in this partition, or OBSTACLE_COUNT. */
Obstacle job_obstacle_at(const Snapshot *snapshot, PortId port, unsigned number);

/* The number of the partition that jobs are taken to run in. */
unsigned job_partition(const Snapshot *snapshot, const Layout *layout);

/* Why no new job can start on any host, or NULL. Static. */
const char *job_start_refusal(const Snapshot *snapshot);
