/* What NCCL's graph search makes of a job's hosts: which it plans as one node, and which of their
 * adapters it uses. docs/nccl-model.md says how this was checked against the search itself. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/predictor.h"

/* The job's NVLink domains, in the order of their first hosts. */
typedef struct {
    unsigned count;
    uint32_t *of;    /* by the job's host */
    unsigned *hosts; /* by domain: how many it has */
    unsigned most_hosts, fewest_hosts;
} Domains;

Domains domains_of(const Job *job, const Platform *platform);
void domains_clear(Domains *domains);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Domains, domains_clear)

/* The job as the algorithm's search leaves it, for job_clear. It has a node for each domain, with
 * the adapters that get a channel. For sends and receives it has the hosts, since each GPU sends
 * its own. */
Job search_plan(const Job *job, const Domains *domains, const Platform *platform,
                const Settings *settings, Algorithm algorithm);
