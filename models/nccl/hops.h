/* What the distance between a job's nodes adds to its latency. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/terms.h"
#include "models/routing/network.h"

/* The switches on the longest chain of messages in one operation, beyond one for each message. It
 * follows each node's first adapter. The job's flows must have a way. */
unsigned hops_beyond_leaves(const Job *job, Network *network, Collective collective,
                            Algorithm algorithm);
