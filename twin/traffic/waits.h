/* The wait counters of jobs: on the ports where the packet engine would find them. */
#pragma once

#include "models/routing/network.h"
#include "twin/traffic/running_job.h"

/* How full each port is while all the jobs communicate, by PortId. Free it with g_free. */
double *waits_loads(const Twin *twin, const Network *network);

/* `share` is what the job loses to a bottleneck in the fabric; it may be 0. */
bool waits_are_possible(const Twin *twin, const RunningJob *job, double share);

/* Makes the ports behind the job's bottleneck wait while it communicates. */
void waits_add(const Twin *twin, RunningJob *job, Network *network, const double *loads, bool warm,
               double share);
