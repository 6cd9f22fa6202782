/* Jobs on the twin's clock. Each repeats one collective. NCCL plans once, when a job starts, so the
 * job keeps its adapters and its algorithm until it dies or is started afresh. */
#pragma once

#include "models/nccl/timeline.h"
#include "twin/traffic/job_order.h"
#include "twin/twin.h"

/* Copies the order, and returns the job's index. */
unsigned jobs_submit(Twin *twin, const JobOrder *order);

/* Ends every job now. */
void jobs_end_all(Twin *twin);
/* Each running job gives way to a new one, which NCCL plans for the fabric as it now is. */
void jobs_renew_all(Twin *twin);

/* The job's record up to now. The phases are borrowed, until the twin advances. */
JobTimeline jobs_timeline(const Twin *twin, unsigned index);

/* Starts, ends and re-plans jobs, lays their flows on the fabric as it is, and shares the links.
 * For TIMER_JOBS. False, with `error` set, if the simulation fails. */
bool jobs_solve(Twin *twin, GError **error);

/* A link has begun a drop; or is Active again after it. Each costs next to nothing. */
void jobs_feel_drop(Twin *twin, PortId port);
void jobs_feel_return(Twin *twin, PortId port);

void jobs_free(TwinJobs *jobs);
