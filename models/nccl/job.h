/* A job as NCCL sees it when it starts: nodes in rank order, and the adapters that each finds. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"
#include "models/nccl/terms.h"

enum { MOST_GPUS_PER_NODE = 8 };

typedef struct {
    const char *name;
    const char *domain; /* interned: its rack, which NVLink joins on some platforms; or NULL */
    float nvlink_loss;  /* as in Host */
    unsigned adapter_count;
    PortId adapters[MOST_CHANNELS]; /* the active ones, in GPU order: a dark one leaves no gap */
    uint8_t rails[MOST_CHANNELS];
    float gbps[MOST_CHANNELS]; /* the rate that each reports; 0 if unknown */
} JobNode;

typedef struct {
    JobNode *nodes;
    unsigned node_count;
    unsigned gpus_per_node;
} Job;

/* Hosts are indices into the layout's, as uint32_t. This puts them in an order that depends on
 * `key` and on their names alone. */
void job_shuffle_hosts(const Layout *layout, GArray *hosts, uint64_t key);

/* A job on the first `node_count` of `hosts`, which must be available. Free it with job_clear. */
Job job_on_hosts(const Snapshot *snapshot, const Layout *layout, const GArray *hosts,
                 unsigned node_count, unsigned gpus_per_node);

/* If one GPU has joined no domain, NCCL quietly does without NVLink between all of a job's hosts.
 */
void job_leave_domains(Job *job);

void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static inline unsigned job_ranks(const Job *job)
{
    return job->node_count * job->gpus_per_node;
}
