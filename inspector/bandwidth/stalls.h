/* The share of the time that a job runs, given how often its links were seen to drop. */
#pragma once

#include "inspector/checks/drops.h"
#include "models/nccl/job_fabric.h"

/* The drops of a survey's links, each worked out on first use. */
typedef struct Stalls Stalls;

/* Borrows the survey, and the platform of its jobs. Free the result with stalls_free. */
Stalls *stalls_new(const Survey *survey, const Platform *platform, unsigned gpus_per_node);
void stalls_free(Stalls *stalls);

typedef struct {
    double share; /* 0 to 1; NaN if no link's drops were counted */
    bool at_most; /* some link's drops could not be timed */
} Availability;

/* For a job on the first `nodes` of `hosts`. The job fabric is the survey's, or a repaired copy of
 * it, in which a link whose counter was renewed no longer drops. */
Availability stalls_availability(Stalls *stalls, const JobFabric *fabric, const GArray *hosts,
                                 unsigned nodes);

/* What is left of a bandwidth. A share that is not known takes nothing off. */
static inline double availability_apply(Availability availability, double GBps)
{
    return isnan(availability.share) ? GBps : availability.share * GBps;
}
